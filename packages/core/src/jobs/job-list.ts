import { RECORDS_PER_COMMIT } from "../adapters/range-sizer.ts";
import { lengthOf, removeSpan, type Span } from "../support/spans.ts";
import { type Job, type JobList, type JobOf, type JobRequest, jobsOf } from "./job.ts";
import { joinTallies } from "./tally.ts";

// Pure changes to the list. Each takes and returns whatever holds it, which is the checkpoint.

/** Above this, new backfills join the last one. */
const MAX_BACKFILLS = 8;
/** About a million and a half events, in 50 kB. */
const MAX_TALLIES = 512;

export function addJob<List extends JobList>(list: List, request: JobRequest): List {
  return { ...list, jobs: [...list.jobs, { ...request, id: list.nextJobId }], nextJobId: list.nextJobId + 1 };
}

/** Replaces a job by what `replace` returns: by nothing, to drop it. */
export function replaceJob<List extends JobList>(list: List, id: number, replace: (job: Job) => Job[]): List {
  return { ...list, jobs: list.jobs.flatMap((job) => (job.id === id ? replace(job) : [job])) };
}

export const dropJob = <List extends JobList>(list: List, id: number): List => replaceJob(list, id, () => []);

/** Takes finished blocks off a job. Its failures stay with the blocks before them, which were passed over. */
export function finishBlocks<List extends JobList>(list: List, id: number, done: Span): List {
  const job = list.jobs.find((candidate) => candidate.id === id);
  if (!job) return list;
  const { failures: _failures, error: _error, unnamed: _unnamed, ...untroubled } = job;
  const [before, after] = [
    { ...job, to: done.from - 1 },
    { ...untroubled, from: done.to + 1 },
  ];
  if (lengthOf(before) <= 0) return replaceJob(list, id, () => (lengthOf(after) > 0 ? [after] : []));
  const rest = replaceJob(list, id, () => [before]);
  return lengthOf(after) > 0 ? addJob(rest, after) : rest;
}

/** A tally is of all of a job's blocks, so it goes before any are taken off. */
export const dropTally = <List extends JobList>(list: List, id: number): List =>
  replaceJob(list, id, (job) => {
    const { tally: _tally, ...untallied } = job as JobOf<"reread">;
    return [untallied];
  });

/** Ends a job at the last record that it cannot name. The blocks after that become a job of their own. */
export function endAtUnnamed<List extends JobList>(list: List, id: number, last: number): List {
  const split = finishBlocks(dropTally(list, id), id, { from: last + 1, to: last });
  return replaceJob(split, id, (job) => [{ ...job, unnamed: true }]);
}

/** After a rewind, the replay covers what lies past the cursor, but only under the present filter. */
export function cutJobs<List extends JobList>(list: List, cursor: number): List {
  const jobs = list.jobs.flatMap((job) => {
    if (job.to <= cursor || job.kind === "rewind" || job.kind === "reconfigure") return [job];
    if (job.former && job.kind === "reread") return [withoutMinimum(job)];
    const [left] = removeSpan([job], { from: cursor + 1, to: job.to });
    return left ? [{ ...withoutMinimum(job), ...left }] : [];
  });
  return { ...list, jobs };
}

/** Under another filter, a second read may rightly find fewer events than the first. */
export const relaxTallies = <List extends JobList>(list: List): List => ({
  ...list,
  jobs: list.jobs.map(withoutMinimum),
});

const withoutMinimum = (job: Job): Job =>
  job.kind === "reread" && job.tally ? { ...job, tally: { ...job.tally, count: 0 } } : job;

export function addBackfill<List extends JobList>(list: List, backfill: Omit<JobOf<"backfill">, "id" | "kind">): List {
  const last = jobsOf(list, "backfill")
    .slice(MAX_BACKFILLS - 1)
    .at(-1);
  if (!last || last.failures || last.former) return addJob(list, { kind: "backfill", ...backfill });
  // Under a new id, so that a read that began without the new addresses finishes none of it.
  return addJob(dropJob(list, last.id), { ...last, from: Math.min(last.from, backfill.from), to: backfill.to });
}

type Reread = Omit<JobOf<"reread">, "id" | "kind">;

/** Notes that blocks were read for the first time. Untallied neighbours become one job. */
export function addReread<List extends JobList>(list: List, reread: Reread): List {
  if (reread.tally) return withFewTallies(addJob(list, { kind: "reread", ...reread }));
  const neighbour = jobsOf(list, "reread").findLast((job) => !job.tally && touches(job, reread));
  if (!neighbour) return addJob(list, { kind: "reread", ...reread });
  return replaceJob(list, neighbour.id, () => [{ ...neighbour, ...hull(neighbour, reread) }]);
}

const touches = (a: Reread, b: Reread) =>
  a.addedAfter === b.addedAfter &&
  a.former === b.former &&
  a.shallow === b.shallow &&
  a.from <= b.to + 1 &&
  b.from <= a.to + 1;

const hull = (a: Span, b: Span): Span => ({ from: Math.min(a.from, b.from), to: Math.max(a.to, b.to) });

/**
 * A tally's span is read in one go, so two are joined only if that stays small. Otherwise the oldest gives up
 * its tally, and all of its events will be handed over again. Prints are never given up: the queue keeps them few.
 */
function withFewTallies<List extends JobList>(list: List): List {
  const tallied = jobsOf(list, "reread").flatMap(({ tally, ...job }) => (tally ? [{ ...job, ...tally }] : []));
  if (tallied.length <= MAX_TALLIES) return list;
  for (const [index, newer] of tallied.entries()) {
    const older = tallied[index - 1];
    if (!older || !touches(older, newer) || older.count + newer.count > RECORDS_PER_COMMIT) continue;
    const tally = joinTallies(older, newer);
    // Under a new id, so that a read of either part, if one is under way, does not finish the whole.
    const joined = (job: Job) => [{ ...job, ...hull(older, newer), tally, id: list.nextJobId }];
    return { ...replaceJob(dropJob(list, older.id), newer.id, joined), nextJobId: list.nextJobId + 1 };
  }
  const oldest = tallied.find(({ prints }) => !prints);
  if (!oldest) return list;
  const { id, from, to, addedAfter, former } = oldest;
  return addReread(dropJob(list, id), { from, to, addedAfter, former });
}
