import type { Source } from "../adapters/source.ts";
import type { Checkpoint } from "../memory/checkpoint.ts";
import { lengthOf, type Span } from "../support/spans.ts";
import type { ChainView } from "../tip/chain-view.ts";
import { jobsOf, narrowingOf } from "./job.ts";
import { hasManyPrints } from "./prints.ts";
import { isReading, type ReadingJob, type Step } from "./step.ts";

const FAILURES_BEFORE_TURNING = 3;

/** Where a poll or a call began. What it has read since then gets its second read from a later one. */
export type Round = Pick<Checkpoint, "blockNumber" | "nextJobId">;

export const newRound = (): Round => ({ blockNumber: Number.POSITIVE_INFINITY, nextJobId: Number.POSITIVE_INFINITY });

/** Call it before each read at the tip, since a rewind moves the beginning back. */
export function beginRound(round: Round, checkpoint: Round): void {
  round.blockNumber = Math.min(round.blockNumber, checkpoint.blockNumber);
  round.nextJobId = Math.min(round.nextJobId, checkpoint.nextJobId);
}

type Turn = Pick<Step, "job" | "span">;

/** A history of second reads, or a crowd of parked events, takes one turn in all. */
const laneOf = (job: ReadingJob): string =>
  job.kind === "reread" ? `reread ${job.addedAfter}` : job.kind === "retry" ? "retry" : `job ${job.id}`;

/** Decides which job is next, and which of its blocks. It holds nothing that a restart would miss. */
export class JobQueue {
  readonly #source: Pick<Source<unknown>, "reach">;
  readonly #retryDelayMs: (failures: number) => number;
  readonly #lanes = new Map<string, { turn: number; restsUntil: number }>();
  /** Failures since a job's last success. One that is stuck at one end works from the other. */
  readonly #setbacks = new Map<number, { count: number; newestFirst: boolean }>();
  #turns = 0;
  /** What the source could take when the last step began. */
  #reach = 0;

  constructor(source: Pick<Source<unknown>, "reach">, retryDelayMs: (failures: number) => number) {
    this.#source = source;
    this.#retryDelayMs = retryDelayMs;
  }

  /** Where prints pile up, the second reads that free them go before all else, whichever call made the first. */
  next(checkpoint: Checkpoint, view: ChainView, round: Round): Turn | undefined {
    const reading = checkpoint.jobs.filter(isReading);
    this.#forgetFinished(reading);
    const urgent = hasManyPrints(checkpoint) ? jobsOf(checkpoint, "reread").filter(({ tally }) => tally?.prints) : [];
    const cursor = checkpoint.blockNumber;
    return this.#pick(urgent, view, newRound(), cursor) ?? this.#pick(reading, view, round, cursor);
  }

  /** The lane that has waited longest goes first, and in it the job that has failed least. */
  #pick(jobs: ReadingJob[], view: ChainView, round: Round, cursor: number): Turn | undefined {
    const laneState = (job: ReadingJob) => this.#lanes.get(laneOf(job)) ?? { turn: 0, restsUntil: 0 };
    const ready = jobs.filter(
      (job) => laneState(job).restsUntil <= performance.now() && dueBlocks(job, view, round, cursor),
    );
    const [job] = ready.sort((a, b) => laneState(a).turn - laneState(b).turn || (a.failures ?? 0) - (b.failures ?? 0));
    if (!job) return undefined;
    this.#lanes.set(laneOf(job), { turn: ++this.#turns, restsUntil: 0 });
    return { job, span: this.spanOf(job, view, dueBlocks(job, view, round, cursor)) };
  }

  /** The blocks for a job's next step, out of those that are due. */
  spanOf(job: ReadingJob, view: ChainView, due: Span = job): Span {
    this.#reach = this.#reachFor(job);
    if (isIndivisible(job)) return { from: job.from, to: job.to };
    const { count = 0, newestFirst = false } = this.#setbacks.get(job.id) ?? {};
    // Each failure halves the next try, in case the provider silently cuts long answers short.
    const blocks = Math.ceil(Math.min(lengthOf(due), this.#reach) / 2 ** Math.min(count, 20));
    const from = newestFirst ? due.to - blocks + 1 : due.from;
    // A read is either all history or all not.
    return { from, to: Math.min(from + blocks - 1, from <= view.history ? view.history : due.to) };
  }

  succeeded({ id }: ReadingJob): void {
    const setback = this.#setbacks.get(id);
    if (setback?.newestFirst) setback.count = 0;
    else this.#setbacks.delete(id);
  }

  failed(job: ReadingJob): void {
    const failures = (job.failures ?? 0) + 1;
    const { count = 0, newestFirst = false } = this.#setbacks.get(job.id) ?? {};
    // Turning may split a job, and whoever asked for a rescan waits for this one alone.
    const turns = failures >= FAILURES_BEFORE_TURNING && job.kind !== "rescan";
    this.#setbacks.set(job.id, { count: count + 1, newestFirst: turns && !newestFirst });
    // A range that was too long is tried shorter at once: a scheduled run would end before any rest did.
    const restMs = this.#reachFor(job) < this.#reach ? 0 : this.#retryDelayMs(failures);
    this.#lanes.set(laneOf(job), { turn: this.#turns, restsUntil: performance.now() + restMs });
  }

  #reachFor(job: ReadingJob): number {
    return this.#source.reach({ addedAfter: narrowingOf(job) });
  }

  #forgetFinished(jobs: ReadingJob[]): void {
    const [ids, lanes] = [new Set(jobs.map(({ id }) => id)), new Set(jobs.map(laneOf))];
    for (const id of this.#setbacks.keys()) if (!ids.has(id)) this.#setbacks.delete(id);
    for (const lane of this.#lanes.keys()) if (!lanes.has(lane)) this.#lanes.delete(lane);
  }
}

const isIndivisible = (job: ReadingJob) =>
  job.unnamed || job.kind === "retry" || (job.kind === "reread" && job.tally !== undefined);

function dueBlocks(job: ReadingJob, view: ChainView, round: Round, cursor: number): Span | undefined {
  if (job.kind === "retry" && job.to > cursor) return undefined;
  if (job.kind !== "reread") return job;
  const to = Math.min(job.to, view.settled, round.blockNumber, cursor);
  return job.id < round.nextJobId && to >= (isIndivisible(job) ? job.to : job.from)
    ? { from: job.from, to }
    : undefined;
}
