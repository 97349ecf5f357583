import { ChainWatcherError, hasCode } from "./errors.ts";
import type { LookBack } from "./look-back.ts";
import type { PollResult, Runner } from "./runner.ts";
import { pause } from "./timing.ts";

/** A long catch-up breaks off this often, to see the new head and let rereads and backfills commit. */
const RANGES_PER_POLL = 64;
const STANDBY_POLL_MS = 1_000;

type AnyRunner = Pick<Runner<never, never>, "poll" | "failures" | "retryDelayMs" | "leaderCaughtUp" | "knowsStart"> & {
  lookBack: Pick<LookBack<never, never>, "step" | "backfillFrom" | "throwIfImpossible">;
};

/** Polls once. A passing failure has been reported already, and only sets the delay before the next try. */
async function tryPoll(runner: AnyRunner, maxRanges: number, fresh: boolean, signal: AbortSignal) {
  try {
    const result = await runner.poll(maxRanges, fresh, signal);
    return { result, delayMs: result === "standby" ? STANDBY_POLL_MS : 0 };
  } catch (error) {
    if (!(error instanceof ChainWatcherError && error.retryable)) throw error;
    const delayMs = hasCode(error, "RANGE_TOO_LARGE") ? 0 : runner.retryDelayMs(runner.failures);
    return { result: "failed" as const, delayMs };
  }
}

/** Works behind the cursor until no job is ready. A job that fails has been reported, and waits out its backoff. */
async function lookBackWhileReady({ lookBack }: AnyRunner, signal: AbortSignal): Promise<void> {
  while (!signal.aborted && (await lookBack.step(signal)));
}

/** Polls until `signal` aborts or a fatal error is thrown. `onPolled` is called after each poll that was not fatal. */
export async function follow(runner: AnyRunner, intervalMs: number, signal: AbortSignal, onPolled: () => void) {
  let lookingBack = false;
  async function lookBack(): Promise<void> {
    if (lookingBack) return;
    lookingBack = true;
    await lookBackWhileReady(runner, signal);
    lookingBack = false;
  }

  for (let first = true; !signal.aborted; first = false) {
    const startedAt = Date.now();
    const { result, delayMs } = await tryPoll(runner, first ? 1 : RANGES_PER_POLL, first, signal);
    // Until the start block is settled, a payment made now could fall before it.
    if (runner.knowsStart) onPolled();
    if (result === "behind" || result === "caught-up") void lookBack();
    // Counted from when the head was read, so a long catch-up is followed by a poll at once.
    const waitMs = result === "caught-up" ? Math.min(intervalMs, startedAt + intervalMs - Date.now()) : delayMs;
    if (result !== "behind") await pause(Math.max(0, waitMs), signal);
  }
}

/** Polls until the cursor is at the confirmed head, then does what is due behind it. */
export async function catchUp(runner: AnyRunner, signal: AbortSignal): Promise<void> {
  for (let first = true; ; first = false) {
    const { result, delayMs } = await tryPoll(runner, RANGES_PER_POLL, first, signal);
    if (result === "standby" && (await runner.leaderCaughtUp(first, signal).catch(() => false))) return;
    if (result === "caught-up") {
      await lookBackWhileReady(runner, signal);
      signal.throwIfAborted();
      runner.lookBack.throwIfImpossible();
      if (runner.lookBack.backfillFrom === Number.POSITIVE_INFINITY) return;
      await pause(runner.retryDelayMs(1), signal);
    } else if (result !== "behind") await pause(delayMs, signal);
  }
}

/** Commits at most one new range, then gives the jobs behind the cursor their turn. Any failure at the tip is thrown. */
export async function runOnce(runner: AnyRunner, signal: AbortSignal): Promise<PollResult> {
  try {
    const result = await runner.poll(1, true, signal);
    if (result !== "standby") await lookBackWhileReady(runner, signal);
    return result;
  } catch (error) {
    if (hasCode(error, "RANGE_TOO_LARGE")) return runOnce(runner, signal);
    throw error;
  }
}
