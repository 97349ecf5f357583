import type { Auditor } from "../jobs/auditor.ts";
import { lastingError } from "../jobs/job.ts";
import { newRound, type Round } from "../jobs/job-queue.ts";
import type { JobRunner } from "../jobs/job-runner.ts";
import type { Ledger } from "../memory/ledger.ts";
import { ChainWatcherError } from "../support/errors.ts";
import { pause } from "../support/timing.ts";
import type { Poll, Poller, PollOptions } from "./poller.ts";
import type { Preparer } from "./preparer.ts";

/** A long catch-up breaks off this often, to see the new head and let jobs commit. */
export const RANGES_PER_POLL = 64;
export const STANDBY_POLL_MS = 1_000;

/** A gateway may refuse a good key for a while. */
const outlasts = ["PROVIDER_UNAUTHORIZED"] as const;

export interface Loop {
  ledger: Pick<Ledger<unknown>, "stored">;
  poller: Poller;
  preparer: Preparer;
  jobs: JobRunner;
  auditor: Auditor;
  retryDelayMs(failures: number): number;
}

/** Polls once, and makes room if the poll asks for it. A passing failure has been reported, and is returned. */
export async function tryPoll({ poller, jobs }: Loop, options: PollOptions): Promise<Poll | ChainWatcherError> {
  try {
    const poll = await poller.poll(options);
    if (poll.result === "crowded") await jobs.work(() => ({ view: poll.view, round: newRound() }), options.signal);
    return poll;
  } catch (error) {
    if (error instanceof ChainWatcherError && error.retryable) return error;
    throw error;
  }
}

/** The jobs and the balance check that are due, for blocks that an earlier call read. */
async function workBehind(
  { ledger, jobs, auditor }: Loop,
  poll: Poll,
  round: Round,
  signal: AbortSignal,
): Promise<void> {
  if (poll.result === "standby") return;
  await jobs.work(() => ({ view: poll.view, round }), signal);
  if (poll.result === "caught-up" && round.blockNumber >= (ledger.stored?.startBlock ?? 0))
    await auditor.runIfDue(signal);
  signal.throwIfAborted();
}

/** Commits at most one new range, then does what is due behind the cursor. Any failure at the tip is thrown. */
export async function runOnce(loop: Loop, signal: AbortSignal): Promise<{ caughtUp: boolean }> {
  const round = newRound();
  const poll = await loop.poller.poll({ maxRanges: 1, fresh: true, round, outlasts, signal });
  await workBehind(loop, poll, round, signal);
  return { caughtUp: poll.result === "caught-up" };
}

/** Polls until the cursor is at the confirmed head and no backfill is left. */
export async function catchUp(loop: Loop, maxFailures: number, signal: AbortSignal): Promise<void> {
  const { ledger, poller, preparer } = loop;
  const round = newRound();
  let goal: number | undefined;

  /** A standby is done once the leader has reached the head as it was at first. */
  async function leaderIsThere(): Promise<boolean> {
    goal ??= (await preparer.glance(signal).catch(() => undefined))?.confirmed;
    return (ledger.stored?.blockNumber ?? -1) >= (goal ?? Number.POSITIVE_INFINITY);
  }

  for (let fresh = true; ; fresh = false) {
    const poll = await tryPoll(loop, { maxRanges: RANGES_PER_POLL, fresh, round, outlasts, signal });
    if (poll instanceof ChainWatcherError) {
      if (poller.failures >= maxFailures) throw poll;
      await pause(loop.retryDelayMs(poller.failures), signal);
    } else if (poll.result === "standby") {
      if (await leaderIsThere()) return;
      await pause(STANDBY_POLL_MS, signal);
    } else if (poll.result === "caught-up") {
      await workBehind(loop, poll, round, signal);
      if (!backfillsRemain(loop, maxFailures)) return;
      await pause(loop.retryDelayMs(1), signal);
    }
  }
}

/** In the background an impossible backfill is retried, as another endpoint may come up. A caller who waits is told. */
function backfillsRemain({ ledger }: Loop, maxFailures: number): boolean {
  const backfills = ledger.stored?.jobs.filter(({ kind }) => kind === "backfill") ?? [];
  for (const job of backfills) {
    const error = lastingError(job, maxFailures);
    if (error) throw error;
  }
  return backfills.length > 0;
}
