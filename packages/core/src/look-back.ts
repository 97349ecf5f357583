import { type ChainWatcherError, guarded, hasCode, wrapError } from "./errors.ts";
import { backfill, type Finish, reread } from "./look-back-reads.ts";
import type { Loop } from "./loop.ts";
import { createMutex } from "./mutex.ts";
import { createRangeSizer, type RangeSizer } from "./range-sizer.ts";
import type { Scan } from "./scan.ts";
import { lengthOf, type Span } from "./spans.ts";

/** Additions beyond these wait, and are then read together. */
const MAX_BACKFILLS = 4;
const FAILURES_BEFORE_TURNING = 3;
const FIRST_RANGE = 2_000;

type Exclusively = (task: () => Promise<void>, signal: AbortSignal) => Promise<void>;

interface Job {
  sizer: RangeSizer;
  failures: number;
  retryAt: number;
  /** A job that is stuck at one end works from the other, so that blocks it cannot read hold up no others. */
  newestFirst: boolean;
  /** The last failure, unless the job has succeeded since. */
  error?: ChainWatcherError | undefined;
  /** What is left to read, or nothing if the job has to wait. */
  remaining(): Span | undefined;
  read(span: Span, settledBlock: number, signal: AbortSignal): Promise<Finish>;
}

const UNTRIED = { failures: 0, retryAt: 0, newestFirst: false };

/**
 * The work behind the cursor: rereads, backfills and rescans. Jobs take turns, one range each. They read beside
 * the tip and take the commit lock only to commit, so a slow or failing one holds nothing up.
 */
export class LookBack<Record, Tx> {
  readonly #loop: Loop<Record, Tx>;
  readonly #exclusively: Exclusively;
  readonly #retryDelayMs: (failures: number) => number;
  readonly #oneAtATime = createMutex();
  readonly #jobs: Job[] = [];
  readonly #backfills = new Map<Span, Job>();

  constructor(loop: Loop<Record, Tx>, exclusively: Exclusively, retryDelayMs: (failures: number) => number) {
    this.#loop = loop;
    this.#exclusively = exclusively;
    this.#retryDelayMs = retryDelayMs;
    if (loop.adapters.scan.repeatable) this.#jobs.push(this.#rereadJob());
  }

  /** The earliest block that a backfill has yet to read, or infinity. */
  get backfillFrom(): number {
    return Math.min(...[...this.#backfills.keys()].map(({ from }) => from));
  }

  /** In the background such a backfill is retried, as another endpoint may come up. A caller who waits is told. */
  throwIfImpossible(): void {
    for (const { error } of this.#backfills.values()) if (error?.retryable === false) throw error;
  }

  /** Takes over the backfill that the scan asks for. Call it between commits, after the scan has synced. */
  adoptBackfills(): void {
    const { adapters, ledger } = this.#loop;
    const healthy = [...this.#backfills.values()].filter(({ failures }) => failures < FAILURES_BEFORE_TURNING);
    const wanted = healthy.length < MAX_BACKFILLS ? adapters.scan.repeatable?.takeBackfill?.() : undefined;
    if (!wanted) return;
    const left = { from: wanted.fromBlock, to: ledger.checkpoint.blockNumber };
    const job = this.#spanJob(wanted.scan, left, 0, async () => {
      await guarded("STORE_FAILED", "Recording a finished backfill failed", wanted.done);
      this.#backfills.delete(left);
      this.#jobs.splice(this.#jobs.indexOf(job), 1);
    });
    this.#backfills.set(left, job);
    this.#jobs.push(job);
  }

  /** Reads a span again, now. Unlike the jobs it is not retried: the caller is waiting for the outcome. */
  async rescan(span: Span, signal: AbortSignal): Promise<void> {
    let done = false;
    const job = this.#spanJob(this.#loop.adapters.scan, { ...span }, 1, async () => {
      done = true;
    });
    while (!done) await this.#oneAtATime(() => this.#run(job, signal));
  }

  /** Gives the next job that is ready its turn, and says whether there was one. A failure is reported and retried. */
  step(signal: AbortSignal): Promise<boolean> {
    return this.#oneAtATime(async () => {
      const job = this.#jobs.find((candidate) => candidate.retryAt <= Date.now() && candidate.remaining());
      if (!job) return false;
      this.#jobs.push(...this.#jobs.splice(this.#jobs.indexOf(job), 1));
      try {
        await this.#run(job, signal);
        job.failures = 0;
        job.error = undefined;
      } catch (error) {
        if (signal.aborted) return false;
        job.retryAt = Date.now() + this.#retryDelayMs(++job.failures);
        if (job.failures >= FAILURES_BEFORE_TURNING) job.newestFirst = !job.newestFirst;
        job.error = wrapError(error, "SCAN_FAILED", "Reading behind the cursor failed");
        this.#loop.monitor.failed(job.error, false);
      }
      return true;
    });
  }

  async #run(job: Job, signal: AbortSignal): Promise<void> {
    const { ledger, monitor } = this.#loop;
    const { epoch } = ledger;
    const left = job.remaining();
    if (!left || !monitor.view) return;
    // Each failure halves the next try, in case the provider silently cuts long answers short.
    const blocks = Math.ceil(Math.min(lengthOf(left), job.sizer.next()) / 2 ** Math.min(job.failures, 20));
    const span = job.newestFirst
      ? { from: Math.max(left.from, left.to - blocks + 1), to: left.to }
      : { from: left.from, to: Math.min(left.to, left.from + blocks - 1) };
    try {
      const finish = await job.read(span, monitor.view.settled, signal);
      await this.#exclusively(async () => {
        if (ledger.epoch === epoch) await finish();
      }, signal);
    } catch (error) {
      if (!hasCode(error, "RANGE_TOO_LARGE")) throw error; // the sizer has already shrunk
    }
  }

  #rereadJob(): Job {
    const { adapters, ledger, monitor } = this.#loop;
    const { scan } = adapters;
    const sizer = createRangeSizer(this.#loop.settings.blockRange, scan.repeatable, FIRST_RANGE);
    const job: Job = {
      sizer,
      ...UNTRIED,
      remaining() {
        const settled = monitor.view?.settled ?? -1;
        const due = ledger.checkpoint.unverified.filter(({ from }) => from <= settled).at(job.newestFirst ? -1 : 0);
        return due && { from: due.from, to: Math.min(due.to, settled) };
      },
      read: (span, settledBlock, signal) =>
        reread(this.#loop, { span, scan, sizer, reread: job.failures + 1, settledBlock, signal }),
    };
    return job;
  }

  /** A job that works through `left`. `reread` is 0 if these blocks were never read with this filter. */
  #spanJob(scan: Scan<Record>, left: Span, reread: number, onDone: () => Promise<void>): Job {
    const { ledger, settings } = this.#loop;
    const sizer = createRangeSizer(settings.blockRange, scan.repeatable, FIRST_RANGE);
    // After a rewind, the replay covers what lies past the cursor.
    const remaining = () => ({ from: left.from, to: Math.min(left.to, ledger.checkpoint.blockNumber) });
    const read: Job["read"] = async (span, settledBlock, signal) => {
      const request = { span, scan, sizer, reread, settledBlock, signal };
      // Even with nothing to read there is a commit: it proves that the cursor relied on is still ours.
      const finish = span.from > span.to ? () => ledger.commit(() => ({})) : await backfill(this.#loop, request);
      return async () => {
        await finish();
        if (span.from === left.from) left.from = Math.max(left.from, span.to + 1);
        else left.to = span.from - 1;
        if (left.from > remaining().to) await onDone();
      };
    };
    return { sizer, ...UNTRIED, remaining, read };
  }
}
