import { ChainWatcherError, type ErrorCode } from "../support/errors.ts";
import type { Span } from "../support/spans.ts";

/** What a first read found, in place of the events themselves. */
export interface Tally {
  /** A second read must find at least this many. */
  count: number;
  /** Of their ids, in any order. */
  digest: number;
  /** Where the store keeps no record of them: a few characters for each event, of its id and content. */
  prints?: string;
}

/** Narrows a read to the addresses that joined the book after this version. */
interface Narrowed {
  addedAfter?: number;
}

/**
 * Work behind the cursor. `from` and `to` are the blocks that are left, and `verifiedBlock` stays below them.
 *
 * - `reread`: the second read. `shallow` blocks were first read while a reorg could still replace them.
 * - `backfill`: the first read for new addresses or settings.
 * - `rescan`: one more read, on request.
 * - `retry`: a parked event.
 * - `rewind`: an operator's. `from` is the first block to replay.
 * - `reconfigure`: waits for a watcher with these settings to lead. `cursor` is as it stood at the request.
 */
export type JobRequest = Span & {
  /** It dates from before a reconfiguration, and is read with this one of the `formerFilters`. */
  former?: number;
  /** It is left with records whose ids are lost. Each try reads all of it, so that the rest are read twice. */
  unnamed?: true;
} & (
    | ({ kind: "reread"; tally?: Tally; shallow?: true } & Narrowed)
    | ({ kind: "backfill" } & Narrowed)
    | { kind: "rescan" }
    | { kind: "retry"; eventId: string }
    | { kind: "rewind" }
    | { kind: "reconfigure"; identity: Record<string, string>; cursor: number }
  );

/** A job on the stored list. */
export type Job = JobRequest & {
  id: number;
  /** Failures in a row, and the last of them. */
  failures?: number;
  error?: { code: ErrorCode; message: string };
};

export type JobOf<Kind extends Job["kind"]> = Extract<Job, { kind: Kind }>;

/** The stored list. Ids are never used again. */
export interface JobList {
  jobs: Job[];
  nextJobId: number;
}

export const jobsOf = <Kind extends Job["kind"]>({ jobs }: JobList, kind: Kind) =>
  jobs.filter((job): job is JobOf<Kind> => job.kind === kind);

export const narrowingOf = (job: Job): number | undefined => ("addedAfter" in job ? job.addedAfter : undefined);

/** The job's error, if a caller who waits for it should give up. */
export function lastingError({ error, failures = 0 }: Job, maxFailures: number): ChainWatcherError | undefined {
  const failure = error && new ChainWatcherError(error.code, error.message);
  return failure?.retryable && failures < maxFailures ? undefined : failure;
}

/** The first block that any job is about, or infinity. */
export const firstOpenBlock = ({ jobs }: JobList): number => Math.min(...jobs.map(({ from }) => from));
