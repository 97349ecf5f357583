import { Mutex } from "async-mutex";
import type { Ledger } from "../memory/ledger.ts";
import type { Leadership } from "../run/leadership.ts";
import type { Preparer } from "../run/preparer.ts";
import type { Monitor } from "../status/monitor.ts";
import { wrapError } from "../support/errors.ts";
import type { ChainView } from "../tip/chain-view.ts";
import type { BookIntake } from "./book-intake.ts";
import { replaceJob } from "./job-list.ts";
import type { JobQueue, Round } from "./job-queue.ts";
import { type Finish, isReading, type Step } from "./step.ts";

/** While jobs keep coming, their results still show this often. */
const SETTLE_EVERY_MS = 1_000;

interface Parts {
  ledger: Ledger<unknown>;
  leadership: Leadership;
  queue: JobQueue;
  monitor: Monitor;
  intake: Pick<BookIntake, "hasNewBook">;
  preparer: Pick<Preparer, "takeInBook">;
  read(step: Step): Promise<Finish>;
  settle(view: ChainView, signal: AbortSignal): Promise<void>;
}

interface Outcome {
  /** Whether there was a job to take a step in. */
  more: boolean;
  unstored?: Error;
}

/**
 * Does the work behind the cursor. Jobs take turns, one range each. They read beside the tip and wait for it only
 * to commit, so a slow or failing one holds nothing up. A failure is reported and stored, never thrown.
 */
export class JobRunner {
  readonly #parts: Parts;
  readonly #oneAtATime = new Mutex();
  #settledView: ChainView | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Works until no job is ready, or `latest` has nothing to go by: the last poll failed, or found another leader. */
  async work(latest: () => { view: ChainView; round: Round } | undefined, signal: AbortSignal): Promise<void> {
    const { ledger, queue } = this.#parts;
    let [settledAt, stepped] = [performance.now(), false];
    for (let poll = latest(); poll && !signal.aborted; poll = latest()) {
      const { view, round } = poll;
      const { more } = await this.#step(() => queue.next(ledger.checkpoint, view, round), view, signal);
      stepped ||= more;
      if (more && performance.now() - settledAt < SETTLE_EVERY_MS) continue;
      if (stepped || view !== this.#settledView) await this.#settle(view, signal);
      if (!more) return;
      [settledAt, stepped] = [performance.now(), false];
    }
  }

  /** Gives one job its turn now, for a caller who is waiting for it. A failure that cannot be stored is thrown. */
  async hasten(id: number, view: ChainView, signal: AbortSignal): Promise<void> {
    const { ledger, queue } = this.#parts;
    const pick = () => {
      const job = ledger.checkpoint.jobs.filter(isReading).find((candidate) => candidate.id === id);
      return job && { job, span: queue.spanOf(job, view) };
    };
    const { unstored } = await this.#step(pick, view, signal);
    if (unstored) throw unstored;
  }

  #step(pick: () => Pick<Step, "job" | "span"> | undefined, view: ChainView, signal: AbortSignal): Promise<Outcome> {
    const { ledger, leadership, queue, intake, preparer, read } = this.#parts;
    return this.#oneAtATime.runExclusive(async () => {
      const next = pick();
      if (!next) return { more: false };
      const { epoch } = ledger;
      try {
        const finish = await read({ ...next, view, signal });
        await leadership.asLeader(signal, async () => {
          if (intake.hasNewBook) await preparer.takeInBook(view, signal);
          else if (ledger.epoch === epoch) await finish();
        });
        queue.succeeded(next.job);
      } catch (error) {
        if (!signal.aborted) return this.#failed(next.job, error, signal);
      }
      return { more: true };
    });
  }

  async #failed(job: Step["job"], cause: unknown, signal: AbortSignal): Promise<Outcome> {
    const { ledger, leadership, queue, monitor } = this.#parts;
    const error = wrapError(cause, "SCAN_FAILED", "Reading behind the cursor failed");
    queue.failed(job);
    const noted = { failures: (job.failures ?? 0) + 1, error: { code: error.code, message: error.message } };
    const note = () =>
      ledger.commit({ checkpoint: replaceJob(ledger.checkpoint, job.id, (left) => [{ ...left, ...noted }]) });
    // If the store fails too, the next poll says so.
    const isStored = await leadership.asLeader(signal, note).then(
      () => true,
      () => false,
    );
    monitor.failed(error);
    return isStored ? { more: true } : { more: true, unstored: error };
  }

  async #settle(view: ChainView, signal: AbortSignal): Promise<void> {
    const { leadership, monitor, settle } = this.#parts;
    this.#settledView = view;
    try {
      await leadership.asLeader(signal, () => settle(view, signal));
      monitor.settleFailures = 0;
    } catch (error) {
      if (signal.aborted) return;
      monitor.settleFailures++;
      monitor.failed(wrapError(error, "HANDLER_FAILED", "Finalizing failed"));
    }
  }
}
