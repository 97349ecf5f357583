import type { ChainReader } from "../adapters/chain-reader.ts";
import type { RememberedEvent } from "../memory/event.ts";

/** Up to this many blocks are looked at one by one. */
export const BLOCKS_AT_ONCE = 16;

/** Whether an event's block is proven to be no longer canonical. Nothing less ever reverts an event. */
function createOrphanTest(chain: ChainReader, signal: AbortSignal) {
  const hashes = new Map<number, Promise<string>>();
  return async ({ blockNumber, blockHash }: RememberedEvent): Promise<boolean> => {
    const hash = hashes.get(blockNumber) ?? hashAt(chain, blockNumber, signal);
    hashes.set(blockNumber, hash);
    return (await hash) !== blockHash;
  };
}

/** Checkpoint format 1 has events without a hash. They count as orphans, so ask about them only after a fork. */
export const isPlaced = ({ blockHash }: RememberedEvent): boolean => blockHash !== null;

/** The canonical hash. A missing block is lag, unless a later one exists: then the height has none. */
export async function hashAt(chain: ChainReader, height: number, signal: AbortSignal): Promise<string> {
  const next = await chain.nearest(height, height + BLOCKS_AT_ONCE, signal);
  return next.number === height ? next.hash : ((await chain.header(height, signal))?.hash ?? "");
}

/**
 * The events that are orphaned. Many blocks are taken to be of one chain, in which every block after an orphan is one
 * too, so a deep reorg costs a dozen calls. An event that is misjudged is put right by its second read.
 */
export async function findOrphans(
  chain: ChainReader,
  events: readonly RememberedEvent[],
  signal: AbortSignal,
): Promise<RememberedEvent[]> {
  const isOrphan = createOrphanTest(chain, signal);
  const sorted = events.toSorted((a, b) => a.blockNumber - b.blockNumber);
  if (new Set(sorted.map(({ blockNumber }) => blockNumber)).size <= BLOCKS_AT_ONCE) {
    const verdicts = await Promise.all(sorted.map(isOrphan));
    return sorted.filter((_, index) => verdicts[index]);
  }
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (await isOrphan(sorted[middle] as RememberedEvent)) high = middle;
    else low = middle + 1;
  }
  return sorted.slice(low);
}
