import { jobsOf } from "../jobs/job.ts";
import type { Checkpoint } from "../memory/checkpoint.ts";
import type { Read } from "../records/read-records.ts";
import { LearnedLimit } from "../support/learned-limit.ts";
import { contains, type Span } from "../support/spans.ts";

const MAX_OVERLAP = 500;

/** Starts a poll where the one before started, as far as that costs no extra request. Most holes heal this way. */
export class Overlap {
  /** Some endpoints serve only the newest blocks. */
  readonly #limit = new LearnedLimit();
  #previousFrom: number | undefined;

  /** `longest` is the most blocks that the read may have in all. */
  async read<Record>(span: Span, checkpoint: Checkpoint, longest: number, read: (span: Span) => Promise<Read<Record>>) {
    const from = this.#start(span, checkpoint, longest);
    this.#previousFrom = span.from;
    if (from >= span.from) return read(span);
    const overlapping = await read({ from, to: span.to }).catch(() => undefined);
    if (overlapping && overlapping.through >= span.from) {
      this.#limit.accepted(span.from - from);
      return overlapping;
    }
    const alone = await read(span);
    this.#limit.refused(span.from - from);
    return alone;
  }

  /** Only blocks whose events are all remembered can be read again without handing them over again. */
  #start(span: Span, checkpoint: Checkpoint, longest: number): number {
    const remembered = jobsOf(checkpoint, "reread").findLast((job) => {
      return !job.tally && job.addedAfter === undefined && !job.former && contains(job, span.from - 1);
    });
    if (!remembered || this.#previousFrom === undefined) return span.from;
    const deepest = span.from - Math.min(MAX_OVERLAP, this.#limit.value);
    return Math.max(this.#previousFrom, remembered.from, deepest, span.to - longest + 1);
  }
}
