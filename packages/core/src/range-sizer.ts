import { hasCode } from "./errors.ts";
import { LearnedLimit } from "./learned-limit.ts";
import type { RepeatableTraits } from "./scan.ts";

/** Enough to amortise a commit, few enough that one never stalls the host's event loop for long. */
export const RECORDS_PER_COMMIT = 3_100;

const FIRST_RANGE = 100;
const REQUESTS_PER_RANGE = 32;
const LARGEST_RANGE = 100_000;

export interface RangeSizer {
  /** How many blocks the next range should have. */
  next(): number;
  succeeded(blocks: number, records: number): void;
  failed(blocks: number, error: unknown): void;
}

/** Grows ranges while they hold few records, and shrinks them when they hold many or the scan fails. */
export function createRangeSizer(
  blockRange: number | undefined,
  traits: Pick<RepeatableTraits<unknown>, "blocksPerRequest"> | undefined,
  firstRange = FIRST_RANGE,
): RangeSizer {
  // A scan that splits its own requests can take big steps; any other may be up against a provider's cap.
  const growth = traits?.blocksPerRequest ? 64 : 2;
  const largest = blockRange ?? LARGEST_RANGE;
  const limit = new LearnedLimit();
  let size = blockRange ?? firstRange;
  let failures = 0;

  return {
    next() {
      const wanted = Math.min(size, limit.value);
      const perRequest = traits?.blocksPerRequest?.() ?? Number.POSITIVE_INFINITY;
      if (wanted <= perRequest) return wanted;
      return perRequest * Math.min(REQUESTS_PER_RANGE, Math.floor(wanted / perRequest));
    },
    succeeded(blocks, records) {
      failures = 0;
      limit.accepted(blocks);
      // A user's own scan keeps the range it was given: only failures shrink it.
      if (blockRange !== undefined && !traits) return;
      const fitting = Math.floor((blocks * RECORDS_PER_COMMIT) / records);
      size = Math.max(1, Math.min(Math.max(size, blocks * growth), fitting, largest));
    },
    failed(blocks, error) {
      if (hasCode(error, "RANGE_TOO_LARGE")) size = Math.ceil(blocks / 8);
      if (!hasCode(error, "SCAN_FAILED")) return;
      // One failure may be chance, and retries the same range, unless that range had just grown.
      if (++failures > 1 || (limit.proven > 0 && blocks > limit.proven)) limit.refused(blocks);
    },
  };
}
