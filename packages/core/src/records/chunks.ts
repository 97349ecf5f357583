import { type BlockHeader, toWholeNumber } from "../adapters/provider.ts";
import { RECORDS_PER_COMMIT } from "../adapters/range-sizer.ts";
import type { Found } from "./describe-records.ts";

// A read is committed in parts, each of which ends with a whole block.

const namesItsBlock = ({ earliest }: Found<unknown>) => earliest === undefined;

export function blockOf({ record, blockNumber, blockHash }: Found<unknown>): BlockHeader {
  return { number: blockNumber, hash: blockHash, timestamp: toWholeNumber(Object(record).blockTimestamp) };
}

/** The last block that is known to have no record left, if `next` is the first that is. */
export function lastWholeBlock(found: readonly Found<unknown>[], next: Found<unknown>): BlockHeader | undefined {
  const last = found.every(namesItsBlock) && found.findLast(({ blockNumber }) => blockNumber < next.blockNumber);
  return last ? blockOf(last) : undefined;
}

/** Cuts a large read between blocks, so that no commit is much larger than usual. Always yields at least once. */
export function* inChunks<Record>(found: readonly Found<Record>[]): Generator<readonly Found<Record>[]> {
  let start = 0;
  while (found.length - start > 1.5 * RECORDS_PER_COMMIT && (start > 0 || found.every(namesItsBlock))) {
    let end = start + RECORDS_PER_COMMIT;
    while (end < found.length && found[end]?.blockNumber === found[end - 1]?.blockNumber) end++;
    if (end === found.length) break;
    yield found.slice(start, end);
    start = end;
  }
  yield found.slice(start);
}
