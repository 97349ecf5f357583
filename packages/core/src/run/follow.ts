import type { BookIntake } from "../jobs/book-intake.ts";
import { newRound, type Round } from "../jobs/job-queue.ts";
import type { Ledger } from "../memory/ledger.ts";
import type { Hints } from "../stages/hints.ts";
import type { PollTimer } from "../stages/poll-timer.ts";
import { ChainWatcherError } from "../support/errors.ts";
import { runTogether } from "../support/service.ts";
import { Alarm, pause } from "../support/timing.ts";
import type { ChainView } from "../tip/chain-view.ts";
import type { Leadership } from "./leadership.ts";
import { type Loop, RANGES_PER_POLL, STANDBY_POLL_MS, tryPoll } from "./schedule.ts";

/** How soon the leader notices what other processes have asked for. */
const TEND_MS = 1_000;
/** While it is behind, the tip has the provider to itself, but for backfills. */
const NO_SECOND_READS: Round = { blockNumber: -1, nextJobId: 0 };
/** It goes on serving its health check and its webhooks, and the endpoint may be mended meanwhile. */
const outlasts = ["PROVIDER_UNAUTHORIZED", "HISTORY_UNAVAILABLE"] as const;

export interface Following extends Loop {
  ledger: Ledger<unknown>;
  leadership: Leadership;
  intake: BookIntake;
  hints: Pick<Hints<never>, "subscribe" | "unsubscribe" | "peek">;
  timer: PollTimer;
  /** Rung when this process adds an address. */
  bookChanged: Alarm;
  knowsStart(): boolean;
}

/** Follows the chain until `signal` aborts or a fatal error is thrown. `ready` is called after the first poll. */
export async function follow(loop: Following, signal: AbortSignal, ready: () => void): Promise<void> {
  const { ledger, poller, hints, timer } = loop;
  const jobsDue = new Alarm();
  /** The last poll, if it succeeded and this process led. */
  let latest: { view: ChainView; round: Round; caughtUp: boolean; epoch: number } | undefined;

  async function followTip(signal: AbortSignal): Promise<void> {
    for (let fresh = true; !signal.aborted; fresh = false) {
      const [startedAt, round] = [performance.now(), newRound()];
      const poll = await tryPoll(loop, { maxRanges: fresh ? 1 : RANGES_PER_POLL, fresh, round, outlasts, signal });
      latest = undefined;
      // Until the start block is saved, a payment made now could fall before it.
      if (loop.knowsStart()) ready();
      if (poll instanceof ChainWatcherError) await pause(loop.retryDelayMs(poller.failures), signal);
      else if (poll.result === "standby") {
        hints.unsubscribe();
        await pause(STANDBY_POLL_MS, signal);
      } else {
        const caughtUp = poll.result === "caught-up";
        latest = { view: poll.view, round: caughtUp ? round : NO_SECOND_READS, caughtUp, epoch: ledger.epoch };
        hints.subscribe(signal);
        jobsDue.ring();
        if (caughtUp) await rest(poll.view, startedAt, signal);
      }
    }
  }

  async function rest(view: ChainView, startedAt: number, signal: AbortSignal): Promise<void> {
    // A hint is not worth waiting for, or retrying.
    void hints.peek(view, signal).catch(() => {});
    timer.polled(view, startedAt);
    await timer.wait(startedAt, signal);
  }

  async function workBehind(signal: AbortSignal): Promise<void> {
    for (; !signal.aborted; await jobsDue.sleep(TEND_MS, signal)) await loop.jobs.work(() => latest, signal);
  }

  /** Between polls, takes in new addresses and jobs. If the store fails, the next poll says so. */
  async function tend(signal: AbortSignal): Promise<void> {
    async function takeIn(): Promise<void> {
      await ledger.reload();
      if (latest && ledger.epoch !== latest.epoch) timer.pollNow();
      if (await loop.intake.look(ledger.checkpoint.book)) await loop.preparer.syncFilter(ledger.checkpoint);
    }
    for (; !signal.aborted; await loop.bookChanged.sleep(TEND_MS, signal)) {
      if (latest?.caughtUp) await loop.leadership.inTurn(signal, takeIn).catch(() => {});
    }
  }

  /** Only at the tip: further back, a node without an archive has no balances to compare. */
  async function audit(signal: AbortSignal): Promise<void> {
    for (; !signal.aborted; await pause(TEND_MS, signal)) {
      if (latest?.caughtUp && ledger.stored?.blockHash) await loop.auditor.runIfDue(signal);
    }
  }

  await runTogether(signal, [followTip, workBehind, tend, audit]).finally(() => hints.unsubscribe());
}
