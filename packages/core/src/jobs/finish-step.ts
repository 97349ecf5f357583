import type { Checkpoint } from "../memory/checkpoint.ts";
import type { RememberedEvent } from "../memory/event.ts";
import type { Ledger } from "../memory/ledger.ts";
import type { Found } from "../records/describe-records.ts";
import type { Delivery, HandOver } from "../records/hand-over.ts";
import { type Doubt, findLostIds, findSurplus, type IdMemory } from "../records/lost-ids.ts";
import type { Read } from "../records/read-records.ts";
import { ChainWatcherError } from "../support/errors.ts";
import type { Span } from "../support/spans.ts";
import { narrowingOf } from "./job.ts";
import { endAtUnnamed, finishBlocks } from "./job-list.ts";
import { type Finish, formerOf, type Step } from "./step.ts";

export interface FinisherParts<Record> extends IdMemory<Record> {
  ledger: IdMemory<Record>["ledger"] & Pick<Ledger<unknown>, "commit">;
  handOver: HandOver<Record>;
}

type Options<Record> = Partial<Delivery<Record, { number: number }>>;

/** Returns the functions that hand a job's read over, but for the records whose ids could only be guessed. */
export function createFinisher<Record>(parts: FinisherParts<Record>) {
  const { ledger } = parts;

  function handOver({ job, span, view, signal }: Step, { found, through }: Read<Record>, options: Options<Record>) {
    const advance = (checkpoint: Checkpoint, done: Span) => finishBlocks(checkpoint, job.id, done);
    const delivery = { found, from: span.from, end: { number: through }, history: view.history, advance };
    return parts.handOver({ ...delivery, ...formerOf(job), recall: "handled", ...options }, signal);
  }

  /** The job ends at the last record that cannot be named, and stays there. */
  async function stopAt(doubt: Doubt<Record>, step: Step, answer: Read<Record>, options: Options<Record>) {
    const { job } = step;
    const [lost, through] = [new Set(doubt.lost), (doubt.lost.at(-1) as Found<Record>).blockNumber];
    const found = answer.found.filter((item) => item.blockNumber <= through && !lost.has(item));
    await ledger.commit({ checkpoint: endAtUnnamed(ledger.checkpoint, job.id, through) });
    await handOver(step, { found, through }, { ...options, advance: (checkpoint) => checkpoint, remember: true });
    // A caller who waits out passing failures is told once the other records have had their second read.
    const awaitsSecondRead = job.kind === "backfill" && !job.unnamed;
    throw new ChainWatcherError(awaitsSecondRead ? "SCAN_FAILED" : "INVALID_OPTIONS", doubt.problem);
  }

  /** If more ids are forgotten before the commit, the step is made again. */
  async function finishOldBlocks(step: Step, answer: Read<Record>, options: Options<Record>): Promise<Finish> {
    const forgotten = () => Math.min(ledger.checkpoint.forgottenThrough ?? -1, answer.through);
    const checked = forgotten();
    // Any other backfill only makes sure, as after a revert.
    const otherFilter = step.job.kind === "rescan" || narrowingOf(step.job) !== undefined;
    const doubt = await findLostIds(parts, answer.found, { otherFilter, signal: step.signal });
    return async () => {
      if (forgotten() > Math.max(checked, step.span.from - 1)) return;
      await (doubt ? stopAt(doubt, step, answer, options) : handOver(step, answer, options));
    };
  }

  /** A backfill's second read is of old blocks too, and may be the first to find a record. */
  async function finishReread(step: Step, answer: Read<Record>, known: RememberedEvent[], options: Options<Record>) {
    if (narrowingOf(step.job) !== undefined) return finishOldBlocks(step, answer, options);
    const doubt = findSurplus(parts, answer.found, known);
    return () => (doubt ? stopAt(doubt, step, answer, options) : handOver(step, answer, options));
  }

  return { finishOldBlocks, finishReread };
}
