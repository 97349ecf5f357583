import type { ChainReader } from "../adapters/chain-reader.ts";
import { jobsOf } from "../jobs/job.ts";
import { hashAt } from "../records/find-orphans.ts";
import { removeSpan, type Span } from "../support/spans.ts";
import type { Checkpoint } from "./checkpoint.ts";

// A replica on a dead fork can hide a reorg from the tip, and a second read is then the first of the new blocks.
// Where a third read is costly, the hashes that the first reads ended on tell whether it is needed.

const MAX_ENDS = 1_000;
const HASH_DIGITS = 12;

export function withRangeEnd(checkpoint: Checkpoint, { from, to }: Span, hash: string): Checkpoint {
  const open = Math.min(...jobsOf(checkpoint, "reread").flatMap((job) => (job.shallow ? job.from : [])));
  const ends = (checkpoint.rangeEnds ?? []).filter((end) => end.to >= open);
  return { ...checkpoint, rangeEnds: [...ends, { from, to, hash: hash.slice(-HASH_DIGITS) }].slice(-MAX_ENDS) };
}

/** Whether the first read of these blocks is proven to have been on the chain that lasted. */
export async function wasReadOnThisFork(
  { rangeEnds = [] }: Checkpoint,
  span: Span,
  chain: ChainReader,
  signal: AbortSignal,
): Promise<boolean> {
  const ends = rangeEnds.filter(({ from, to }) => from <= span.to && to >= span.from);
  if (ends.reduce<Span[]>(removeSpan, [span]).length > 0) return false;
  for (const { to, hash } of ends) if (!(await hashAt(chain, to, signal)).endsWith(hash)) return false;
  return true;
}
