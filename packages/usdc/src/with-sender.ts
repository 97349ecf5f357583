import { type ChainWatcher, createService, onAbort, type RunOptions } from "@chain-watcher/core";
import type { WebhookSender } from "@chain-watcher/outbox";

type LifeCycle = Pick<ChainWatcher, "start" | "finished" | "stop" | "runOnce" | "catchUp">;

/** Starts, runs and stops a watcher and its sender as one. */
export function withSender(watcher: LifeCycle & Pick<ChainWatcher, "on">, sender: WebhookSender): LifeCycle {
  const stopBoth = () => Promise.all([watcher.stop(), sender.stop()]);
  const service = createService(async (signal, ready) => {
    try {
      // The scan goes first: it may find that the settings are wrong, or that a reorg happened while we were away.
      if (!signal.aborted) await watcher.start();
      if (!signal.aborted) await sender.start();
      ready();
      await Promise.race([watcher.finished(), sender.finished()]);
    } finally {
      await stopBoth();
    }
  });

  async function send(signal: AbortSignal): Promise<void> {
    const detach = onAbort(signal, () => void (service.active || sender.stop()));
    await sender.runOnce().finally(detach);
    signal.throwIfAborted();
  }

  /** What is due is sent even if the scan failed in passing. */
  function thenSend<T>(scan: () => Promise<T>, { signal: deadline }: RunOptions = {}): Promise<T> {
    return service.run(async (signal) => {
      signal.throwIfAborted();
      let sending: Promise<unknown> | undefined;
      // A run that is far behind may meet its deadline before the head, so it sends as soon as the chain has been checked.
      const unsubscribe = watcher.on("progress", () => {
        sending ??= deadline && Promise.allSettled([send(signal)]);
      });
      const scanning = scan();
      const [result] = await Promise.allSettled([scanning.finally(unsubscribe)]);
      await sending;
      if (!signal.aborted && (result.status === "fulfilled" || result.reason.retryable)) await send(signal);
      return scanning;
    }, deadline);
  }

  return {
    start: service.start,
    finished: service.finished,
    stop: async () => void (await Promise.all([service.stop(), stopBoth()])),
    runOnce: (options) => thenSend(() => watcher.runOnce(options), options),
    catchUp: (options) => thenSend(() => watcher.catchUp(options), options),
  };
}
