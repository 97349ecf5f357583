import type { ChainReader } from "../adapters/chain-reader.ts";
import type { Source } from "../adapters/source.ts";
import type { Checkpoint } from "../memory/checkpoint.ts";
import type { RememberedEvent } from "../memory/event.ts";
import type { Ledger } from "../memory/ledger.ts";
import { wasReadOnThisFork } from "../memory/range-ends.ts";
import type { Found } from "../records/describe-records.ts";
import { BLOCKS_AT_ONCE, findOrphans } from "../records/find-orphans.ts";
import type { Read, RecordReader } from "../records/read-records.ts";
import { recognise } from "../records/recognise.ts";
import type { Monitor } from "../status/monitor.ts";
import { ChainWatcherError } from "../support/errors.ts";
import { contains, type Span } from "../support/spans.ts";
import type { Rewinder } from "../tip/rewind.ts";
import { wasWatched } from "./book-intake.ts";
import { createFinisher, type FinisherParts } from "./finish-step.ts";
import { type JobOf, jobsOf, narrowingOf, type Tally } from "./job.ts";
import { addReread, dropJob, dropTally, finishBlocks } from "./job-list.ts";
import { shiftedEvents } from "./prints.ts";
import { type Finish, formerOf, type Step } from "./step.ts";
import { tallyOf } from "./tally.ts";

interface Parts<Record> extends FinisherParts<Record> {
  ledger: Pick<Ledger<unknown>, "checkpoint" | "find" | "recall" | "commit" | "recallsAll" | "displaced" | "keptIds">;
  chain: ChainReader;
  source: Source<Record>;
  records: RecordReader<Record>;
  rewinder: Rewinder;
  monitor: Pick<Monitor, "differed">;
}

/** Returns the function that reads some of a job's blocks. It commits nothing, so it can run beside the tip. */
export function createJobReader<Record>(parts: Parts<Record>): (step: Step) => Promise<Finish> {
  const { ledger, chain, source, records } = parts;
  const { finishOldBlocks, finishReread } = createFinisher(parts);
  /** The jobs whose last read is to be made once more. */
  const repeating = new Set<number>();

  function read({ job, span, view, signal }: Step, expected: RememberedEvent[] = []): Promise<Read<Record>> {
    const reread = job.kind === "backfill" && !job.unnamed ? 0 : 1 + (job.failures ?? 0);
    const options = { signal, settledBlock: view.settled, reread, expected, addedAfter: narrowingOf(job) };
    return records.read(span, options, job.former);
  }

  /** For a job that cannot be done in parts. */
  async function readWhole(step: Step, expected?: RememberedEvent[]): Promise<Found<Record>[]> {
    let found: Found<Record>[] = [];
    for (let { from } = step.span; from <= step.span.to; ) {
      const to = Math.min(step.span.to, from + source.reach() - 1);
      const part = await read({ ...step, span: { from, to } }, expected);
      found = found.concat(part.found);
      from = part.through + 1;
    }
    return found;
  }

  async function backfill(step: Step<JobOf<"backfill">>): Promise<Finish> {
    const { job, span, view } = step;
    // Blocks that have not settled are still waiting for the tip's second read, which has the whole filter.
    const narrowed = span.from > view.settled || job.addedAfter === undefined ? {} : { addedAfter: job.addedAfter };
    const advance = (checkpoint: Checkpoint, { from, to }: Span, tally: Tally | undefined) =>
      addReread(finishBlocks(checkpoint, job.id, { from, to }), {
        from,
        to,
        ...narrowed,
        ...formerOf(job),
        ...(tally && { tally }),
      });
    return finishOldBlocks(step, await read(step), { advance });
  }

  function wasMissed(job: JobOf<"reread">): (found: Found<Record>) => boolean {
    // Under their former filter, the blocks before a reconfiguration were watched like any other.
    const checkpoint = job.former ? { ...ledger.checkpoint, reconfigured: undefined } : ledger.checkpoint;
    const awaitsBackfill = (found: Found<Record>) =>
      jobsOf(checkpoint, "backfill").some((other) => contains(other, found.blockNumber)) ||
      (source.addedBy?.(found.record) ?? 0) > checkpoint.book.version;
    return (found) => (job.addedAfter === undefined ? wasWatched(checkpoint, source, found) : !awaitsBackfill(found));
  }

  /** The blocks count as verified only if the answer has as many events as the first. If it differs, all are handed over. */
  async function checkTally(step: Step<JobOf<"reread">>, first: Tally): Promise<Finish> {
    const { job, span } = step;
    const known = await ledger.find({ span });
    const found = await readWhole(step, known);
    const { count, digest } = tallyOf(found);
    if (count < first.count) throw incomplete(span, first.count - count);
    if (digest === first.digest) return () => ledger.commit({ checkpoint: dropJob(ledger.checkpoint, job.id) });
    // Without a store's records of transfers, nothing says which of them are new.
    const recalls = ledger.recallsAll;
    const naming = recalls ? { wasMissed: wasMissed(job) } : {};
    const ids = new Set(known.map(({ id }) => id));
    const remember = shiftedEvents(first, found, source).filter(({ id }) => !ids.has(id));
    const advance = (checkpoint: Checkpoint, done: Span) => finishBlocks(dropTally(checkpoint, job.id), job.id, done);
    const finish = await finishReread(step, { found, through: span.to }, known, { remember: true, advance, ...naming });
    return async () => {
      if (remember.length > 0) await ledger.commit({ remember });
      await finish();
      if (!recalls && first.count > 0) parts.monitor.differed(span);
    };
  }

  /** A second read that may really be the first, of blocks that a hidden reorg brought, is made twice. */
  async function readsOnceMore({ id, shallow }: JobOf<"reread">, { span, signal }: Step, foundNews: boolean) {
    if (repeating.delete(id) || !shallow) return false;
    if (!foundNews && (await wasReadOnThisFork(ledger.checkpoint, span, chain, signal))) return false;
    repeating.add(id);
    return true;
  }

  /** The blocks count as verified only if the answer accounts for every known event. */
  async function reread(step: Step<JobOf<"reread" | "retry">>): Promise<Finish> {
    const { job, span, signal } = step;
    const known = await ledger.find({ states: ["undecided", "replaying", "handled", "final"], span });
    const retrying = job.kind === "retry" ? job.eventId : undefined;
    const expected = [...known, ...(await ledger.displaced())];
    const answer = retrying ? { found: await readWhole(step, expected), through: span.to } : await read(step, expected);
    if (parts.derivesIds) recognise(answer.found, known, source);
    const ids = new Set(answer.found.map(({ id }) => id));
    const absent = known.filter(({ id, blockNumber }) => {
      return !ids.has(id) && blockNumber <= answer.through && id === (retrying ?? id);
    });
    const { reconfigured, otherKindThrough = -1 } = ledger.checkpoint;
    const repeats = narrowingOf(job) === undefined ? source.repeats : source.followsExpected === true;
    const required = repeats && span.from > Math.max(reconfigured?.to ?? -1, otherKindThrough);
    const { orphans, lacking } = await explainAbsence(chain, absent, { required, parked: !!retrying }, signal);
    if (orphans.length > 0) return () => parts.rewinder.recoverFrom(orphans, signal);

    const foundNews = answer.found.length > known.length - absent.length;
    const onceMore =
      job.kind === "reread" &&
      (await readsOnceMore(job, { ...step, span: { ...span, to: answer.through } }, foundNews));

    function advance(checkpoint: Checkpoint, done: Span): Checkpoint {
      if (lacking || onceMore) return checkpoint;
      const rest = finishBlocks(checkpoint, job.id, done);
      // The scan may no longer want its parked event. One more read makes sure.
      return retrying && absent.length > 0 ? addReread(rest, { ...done, ...formerOf(job) }) : rest;
    }
    const options = job.kind === "retry" ? { advance, retrying } : { advance, wasMissed: wasMissed(job) };
    const finish = await finishReread(step, answer, expected, options);
    return async () => {
      await finish();
      if (lacking) throw incomplete(span, absent.length);
    };
  }

  return async (step) => {
    const { job } = step;
    if (job.kind === "backfill") return backfill({ ...step, job });
    if (job.kind === "rescan") return finishOldBlocks(step, await read(step), { recall: "replaying" });
    return job.kind === "reread" && job.tally ? checkTally({ ...step, job }, job.tally) : reread({ ...step, job });
  };
}

/** Known events that a read lacks: either some are orphans that nobody has noticed, or the read may be incomplete. */
async function explainAbsence(
  chain: ChainReader,
  absent: readonly RememberedEvent[],
  { required, parked }: { required: boolean; parked: boolean },
  signal: AbortSignal,
): Promise<{ orphans: RememberedEvent[]; lacking: boolean }> {
  const doubtful = absent.filter(({ state, blockHash }) => blockHash !== null && (required || state !== "final"));
  for (let start = 0; start < doubtful.length; start += BLOCKS_AT_ONCE) {
    const some = doubtful.slice(start, start + BLOCKS_AT_ONCE);
    const gone = await findOrphans(chain, some, signal);
    // The tip reverts an undecided one by itself.
    const orphans = gone.filter(({ state }) => parked || state !== "undecided");
    const lacking = required && gone.length < some.length;
    if (orphans.length > 0 || lacking) return { orphans, lacking };
  }
  return { orphans: [], lacking: false };
}

function incomplete({ from, to }: Span, missing: number): ChainWatcherError {
  const message = `A second read of blocks ${from}-${to} lacks ${missing} known event(s): the provider is leaving out logs. It will be repeated.`;
  return new ChainWatcherError("INCONSISTENT_ANSWER", message);
}
