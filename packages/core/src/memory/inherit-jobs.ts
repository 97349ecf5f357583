import type { Job, JobOf } from "../jobs/job.ts";
import { ChainWatcherError } from "../support/errors.ts";
import { removeSpan, type Span } from "../support/spans.ts";
import { type Checkpoint, withForgotten } from "./checkpoint.ts";

// When the settings change, the outstanding jobs must still find what they were for, and nothing twice.

type Request = JobOf<"reconfigure">;

/** What the old settings left half done. */
export interface OpenWork {
  /** The last block with anything handled: the cursor, unless a range failed halfway. */
  handled: number;
  /** Whether an event awaits `handle`, which may have had it already. */
  undecided: boolean;
}

/** Binds the jobs to the filter that they were made under. */
export function keepFormerFilter({ filter, ...checkpoint }: Checkpoint, request: Request): Checkpoint {
  const { id, cursor } = request;
  const unbound = checkpoint.jobs.filter(({ kind, former }) => kind !== "rewind" && !former);
  if (filter?.length) {
    const jobs = checkpoint.jobs.map((job) => (unbound.includes(job) ? { ...job, former: id } : job));
    return { ...checkpoint, jobs, formerFilters: [...(checkpoint.formerFilters ?? []), { id, filter }] };
  }
  if (unbound.every(({ from }) => from > cursor)) return checkpoint;
  throw filter
    ? mustWait(request, "filter is too long to keep in this store")
    : mustWait(request, "filter was not stored by version 0.1.0", "once");
}

/** Another kind of scan names events in its own way, so it takes over only second reads whose events are remembered. */
export function takeOver({ filter: _filter, ...checkpoint }: Checkpoint, request: Request, open: OpenWork): Checkpoint {
  if (open.undecided || !checkpoint.jobs.every(passesToAnyKind)) {
    throw mustWait(request, "scan has work that only it can finish");
  }
  const finished = checkpoint.jobs.reduce<Span[]>(removeSpan, [{ from: 0, to: checkpoint.blockNumber }]);
  const jobs = checkpoint.jobs.map(({ former: _former, ...job }) => job);
  return withForgotten({ ...checkpoint, jobs, otherKindThrough: open.handled }, finished.at(-1)?.to ?? -1);
}

const passesToAnyKind = (job: Job) =>
  job.kind === "reread" && job.addedAfter === undefined && !job.tally?.count && !job.tally?.digest;

function mustWait(
  { id, cursor }: Request,
  problem: string,
  howLong = `until block ${cursor} is final and it has read that again`,
) {
  const message = `The new settings must wait, since the old ${problem}. Run the watcher with the old settings ${howLong}, and then with the new. The change waits as job ${id}: drop that to withdraw it.`;
  return new ChainWatcherError("SETTINGS_CHANGED", message);
}
