import { type ChainWatcher, ChainWatcherError, pause } from "@chain-watcher/core";
import type { WebhookSender } from "@chain-watcher/outbox";

const CHORE_INTERVAL_MS = 1_000;

/** Starts, runs and stops a watcher, its sender and their chores as one. `doChores` must not reject. */
export function runTogether(
  watcher: ChainWatcher,
  sender: WebhookSender,
  doChores: (signal: AbortSignal) => Promise<void>,
) {
  let stopper = new AbortController();
  let current: { starting: Promise<void>; finished: Promise<void>; signal: AbortSignal } | undefined;

  async function stopAll(): Promise<void> {
    stopper.abort(new ChainWatcherError("STOPPED", "The watcher was stopped."));
    stopper = new AbortController();
    await Promise.all([watcher.stop(), sender.stop()]);
  }

  async function repeatChores(signal: AbortSignal): Promise<void> {
    for (; !signal.aborted; await pause(CHORE_INTERVAL_MS, signal)) await doChores(signal);
  }

  async function supervise(starting: Promise<void>, signal: AbortSignal): Promise<void> {
    let chores: Promise<void> | undefined;
    try {
      await starting;
      chores = repeatChores(signal);
      await Promise.race([watcher.finished(), sender.finished()]);
    } finally {
      if (!signal.aborted) await stopAll();
      await chores;
    }
  }

  function launch({ signal } = stopper) {
    // The scan goes first: it may find that the settings are wrong, or that a reorg happened while we were away.
    const starting = watcher.start().then(() => (signal.aborted ? undefined : sender.start()));
    const finished = supervise(starting, signal);
    finished.catch(() => {}); // logged already, and thrown by start() or finished()
    return { starting, finished, signal };
  }

  async function thenSend<T>(scanning: Promise<T>, { signal } = stopper): Promise<T> {
    const [result] = await Promise.allSettled([scanning]);
    if (result.status === "fulfilled") await doChores(signal);
    if (!signal.aborted && (result.status === "fulfilled" || result.reason.retryable)) await sender.runOnce();
    return scanning;
  }

  return {
    /** Aborts at the next stop. */
    signal: (): AbortSignal => stopper.signal,
    async start() {
      if (!current || current.signal.aborted) current = launch();
      const { starting, finished } = current;
      await starting.catch(() => finished);
    },
    finished: async () => current?.finished,
    async stop() {
      await stopAll();
      await current?.finished.catch(() => {});
    },
    runOnce: () => thenSend(watcher.runOnce()),
    catchUp: () => thenSend(watcher.catchUp()),
  };
}
