import { z } from "zod";
import { childSignal } from "./cancellation.ts";
import type { Subscribe } from "./emitter.ts";
import { ChainWatcherError } from "./errors.ts";
import { Ledger } from "./ledger.ts";
import { Monitor, type WatcherEvents, type WatcherStatus } from "./monitor.ts";
import { parseOptions, wholeNumber } from "./parse-options.ts";
import { plainSession } from "./plain-session.ts";
import { createChainReader } from "./provider.ts";
import { Runner } from "./runner.ts";
import { catchUp, follow, runOnce } from "./schedule.ts";
import { type ChainWatcherOptions, parseSettings } from "./settings.ts";
import type { StoreSession } from "./store.ts";
import { createBreather } from "./timing.ts";

/** A running or runnable watcher. Calls may overlap freely; the work they start never does. */
export interface ChainWatcher {
  /**
   * Scans one range at once and resolves, then follows the chain in the background. Rejects only on a fatal error.
   * With no checkpoint and no start block, it waits until the start has been saved.
   */
  start(): Promise<void>;
  /** Resolves when a started watcher is stopped, and rejects with the fatal error if one stops it. */
  finished(): Promise<void>;
  /** Lets the current commit finish, and releases the store. A stopped watcher can be started again. In a handler, do not await it. */
  stop(): Promise<void>;
  /** Commits at most one new range, and any rereads and backfills that are due. Rejects if that range fails. */
  runOnce(): Promise<{ caughtUp: boolean }>;
  /** Resolves at the confirmed head, with backfills done. Passing failures are retried; `stop()` makes it reject. */
  catchUp(): Promise<void>;
  /** Reads blocks behind the cursor again, and hands what it finds to `handle`. Needs a repeatable scan. */
  rescan(range: { fromBlock: number | bigint; toBlock: number | bigint }): Promise<void>;
  /** Moves the cursor back to `block` or the anchor before it, even below finality, and lifts a halt. The next run replays and corrects. */
  rewind(block: number | bigint): Promise<void>;
  status(): WatcherStatus;
  on: Subscribe<WatcherEvents>;
}

const rangeSchema = z.object({ fromBlock: wholeNumber(0), toBlock: wholeNumber(0) });

/**
 * Creates the confirmed-range loop. Each record of each confirmed block reaches `handle` at least once, and the
 * checkpoint advances only after all records of a range have succeeded.
 *
 * @throws {ChainWatcherError} `INVALID_OPTIONS`, listing every problem.
 * @example
 * const watcher = createChainWatcher({
 *   id: "merchant-payments.ethereum",
 *   provider,
 *   checkpointStore,
 *   scan: ({ fromBlock, toBlock }) => findPayments(fromBlock, toBlock),
 *   handle: (payment, { eventId }) => applyOnce(eventId, payment),
 * });
 * await watcher.start();
 */
export function createChainWatcher<Record, Tx = undefined>(adapters: ChainWatcherOptions<Record, Tx>): ChainWatcher {
  const settings = parseSettings(adapters);
  const { id, logger, pollIntervalMs } = settings;
  const { checkpointStore: store, provider, scan } = adapters;
  if (adapters.onRevert && !scan.repeatable) {
    logger.warn?.({ watcher: id }, "onRevert will never be called: wrap the scan in repeatable(), or use onReorg.");
  }

  const ledger = new Ledger(
    store.session?.(id) ?? (plainSession(store, id) as StoreSession<unknown> as StoreSession<Tx>),
  );
  const monitor: Monitor = new Monitor(settings, () => ({
    checkpoint: ledger.stored,
    backfillFrom: lookBack.backfillFrom,
  }));
  const reader = createChainReader(scan.repeatable?.wrapProvider?.(provider) ?? provider);
  const runner = new Runner({ adapters, settings, reader, ledger, monitor, breathe: createBreather() });
  const { lookBack } = runner;

  const runs = new Set<Promise<unknown>>();
  let stopper = new AbortController();
  let following: { started: Promise<void>; finished: Promise<void>; active: boolean } | undefined;

  function run<T>(task: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const { signal, close } = childSignal(stopper.signal);
    const result = runner.holding(() => task(signal).finally(close));
    const settled = result.catch(() => {}).finally(() => runs.delete(settled));
    runs.add(settled);
    return result;
  }

  function startFollowing() {
    let onPolled = () => {};
    const polled = new Promise<void>((resolve) => {
      onPolled = resolve;
    });
    const finished = run(async (signal) => {
      await follow(runner, pollIntervalMs, signal, onPolled).catch((error) => {
        if (!signal.aborted) throw error;
      });
    });
    const state = { started: Promise.race([polled, finished]), finished, active: true };
    finished.catch(() => {}).then(() => Object.assign(state, { active: false }));
    return state;
  }

  return {
    start() {
      if (!following?.active) following = startFollowing();
      return following.started;
    },
    finished: async () => following?.finished,
    async stop() {
      if (following) following.active = false;
      stopper.abort(new ChainWatcherError("STOPPED", "The watcher was stopped."));
      stopper = new AbortController();
      await Promise.all(runs);
    },
    runOnce: () => run(async (signal) => ({ caughtUp: (await runOnce(runner, signal)) === "caught-up" })),
    catchUp: () => run((signal) => catchUp(runner, signal)),
    rescan: (range) =>
      run(async (signal) => {
        const { fromBlock, toBlock } = parseOptions("rescan", rangeSchema, range);
        if (!scan.repeatable) throw new ChainWatcherError("INVALID_OPTIONS", "rescan needs a repeatable scan.");
        await runner.prepareAsLeader(signal);
        await lookBack.rescan({ from: fromBlock, to: toBlock }, signal);
      }),
    rewind: (block) => run(async (signal) => runner.rewind(parseOptions("rewind", wholeNumber(0), block), signal)),
    status: () => monitor.status(),
    on: monitor.events.on,
  };
}
