import { jobsOf } from "../jobs/job.ts";
import { beginRound, type Round } from "../jobs/job-queue.ts";
import type { Ledger } from "../memory/ledger.ts";
import type { Handlers } from "../records/handlers.ts";
import type { Monitor } from "../status/monitor.ts";
import { ChainWatcherError, type ErrorCode, wrapError } from "../support/errors.ts";
import type { ChainView } from "../tip/chain-view.ts";
import type { Pass, PassResult } from "../tip/follow-tip.ts";
import type { Rewinder } from "../tip/rewind.ts";
import type { Leadership } from "./leadership.ts";
import type { Preparer } from "./preparer.ts";

export type Poll = { result: "standby" } | { result: "behind" | "crowded" | "caught-up"; view: ChainView };

export interface PollOptions {
  maxRanges: number;
  /** Trust nothing from earlier polls. */
  fresh: boolean;
  round: Round;
  /** Errors that would be fatal, but are waited out by a watcher that has worked before. */
  outlasts: readonly ErrorCode[];
  signal: AbortSignal;
}

interface Parts {
  ledger: Ledger<unknown>;
  leadership: Leadership;
  preparer: Preparer;
  rewinder: Rewinder;
  handlers: Pick<Handlers<unknown>, "completed">;
  monitor: Monitor;
  followTip(pass: Pass): Promise<PassResult>;
}

/** Runs one poll at a time, and reports how it ends. */
export class Poller {
  /** Failed polls in a row, none of which got anything done. */
  failures = 0;

  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Looks at the chain and commits up to `maxRanges` ranges. */
  poll(options: PollOptions): Promise<Poll> {
    const { ledger, leadership, monitor, handlers } = this.#parts;
    return leadership.inTurn(options.signal, async () => {
      const [completed, cursor] = [handlers.completed, ledger.stored?.blockNumber];
      try {
        const poll = await this.#poll(options);
        monitor.phase = poll.result === "standby" ? "standby" : "running";
        this.failures = 0;
        return poll;
      } catch (cause) {
        options.signal.throwIfAborted();
        const error = this.#judge(wrapError(cause, "SCAN_FAILED", "The poll failed"), options);
        monitor.phase = error.retryable ? "retrying" : "halted";
        monitor.failed(error, !error.retryable);
        const gotOn = handlers.completed > completed || (ledger.stored?.blockNumber ?? -1) > (cursor ?? -1);
        this.failures = gotOn ? 1 : this.failures + 1;
        throw error;
      }
    });
  }

  #judge(error: ChainWatcherError, { outlasts }: PollOptions): ChainWatcherError {
    const passing = outlasts.includes(error.code) && this.#parts.ledger.stored?.blockHash;
    return passing ? new ChainWatcherError("PROVIDER_FAILED", error.message) : error;
  }

  async #poll({ maxRanges, fresh: asked, round, signal }: PollOptions): Promise<Poll> {
    const { ledger, preparer, rewinder, monitor, followTip } = this.#parts;
    const fresh = asked || monitor.phase === "standby";
    if (!(await ledger.acquire())) {
      monitor.phase = "standby";
      await preparer.toStandBy(signal);
      return { result: "standby" };
    }
    if (monitor.phase === "standby") monitor.phase = "running";

    const view = await preparer.toLead(fresh, signal);
    for (const job of jobsOf(ledger.checkpoint, "rewind")) if (!job.error) await rewinder.runJob(job, signal);
    const pass = () => {
      beginRound(round, ledger.checkpoint);
      return followTip({ view, maxRanges, wary: fresh || this.failures > 0, signal });
    };
    let outcome = await pass();
    if (outcome === "new-book") outcome = await preparer.takeInBook(view, signal).then(pass);
    // A rewind reads no range, so the replay starts in the same poll.
    if (outcome === "rewound") outcome = await pass();
    const caughtUp = outcome === "read" && ledger.checkpoint.blockNumber >= view.confirmed;
    return { result: caughtUp ? "caught-up" : outcome === "crowded" ? outcome : "behind", view };
  }
}
