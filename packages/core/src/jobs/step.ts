import type { Span } from "../support/spans.ts";
import type { ChainView } from "../tip/chain-view.ts";
import type { Job, JobOf } from "./job.ts";

export type ReadingJob = JobOf<"reread" | "backfill" | "rescan" | "retry">;

export const isReading = (job: Job): job is ReadingJob => job.kind !== "rewind" && job.kind !== "reconfigure";

/** One turn of a job: some of its blocks. */
export interface Step<Kind extends ReadingJob = ReadingJob> {
  job: Kind;
  span: Span;
  view: ChainView;
  signal: AbortSignal;
}

/** The second half of a step. It runs while nothing else commits. */
export type Finish = () => Promise<void>;

export const formerOf = ({ former }: Job) => (former ? { former } : {});
