import { LearnedLimit } from "../support/learned-limit.ts";

/** Enough to amortise a commit, few enough that one never stalls the host's event loop for long. */
export const RECORDS_PER_COMMIT = 3_100;

const FIRST_RANGE = 100;
const REQUESTS_PER_RANGE = 32;
const LARGEST_RANGE = 100_000;

export interface RangeSizer {
  /** How many blocks the next range should have: whole requests, if their size is known. */
  next(earlier: number | undefined, blocksPerRequest?: number): number;
  succeeded(blocks: number, records: number): void;
  failed(blocks: number): void;
}

/** Grows ranges while they hold few records, and shrinks them when they hold many or the scan fails. */
export function createRangeSizer(blockRange: number | undefined, splitsRequests: boolean): RangeSizer {
  // A scan that splits its own requests can take big steps; any other may be up against a provider's cap.
  const growth = splitsRequests ? 64 : 2;
  const largest = blockRange ?? LARGEST_RANGE;
  const limit = new LearnedLimit();
  let size: number | undefined;
  let failures = 0;

  return {
    next(earlier, perRequest = Number.POSITIVE_INFINITY) {
      size ??= blockRange ?? earlier ?? FIRST_RANGE;
      const wanted = Math.min(size, limit.value);
      if (wanted <= perRequest) return wanted;
      return perRequest * Math.min(REQUESTS_PER_RANGE, Math.floor(wanted / perRequest));
    },
    succeeded(blocks, records) {
      failures = 0;
      limit.accepted(blocks);
      // A short range says little about how full a long one would be.
      const fitting =
        records < RECORDS_PER_COMMIT / 100 ? largest : Math.floor((blocks * RECORDS_PER_COMMIT) / records);
      size = Math.max(1, Math.min(Math.max(size ?? blockRange ?? FIRST_RANGE, blocks * growth), fitting, largest));
    },
    failed(blocks) {
      // One failure may be chance, and retries the same range, unless that range had just grown.
      if (limit.proven > 0 && blocks > limit.proven) limit.refused(blocks);
      // A scheduled run has few tries to get below a cap, so until any size has worked it takes bigger steps.
      else if (failures > 0) limit.refused(limit.proven > 0 ? blocks : Math.ceil(blocks / 2));
      failures++;
    },
  };
}
