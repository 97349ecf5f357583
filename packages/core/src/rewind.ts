import type { Anchor } from "./anchors.ts";
import { floorOf, type RememberedEvent, rewindCheckpoint } from "./checkpoint.ts";
import { ChainWatcherError, guarded } from "./errors.ts";
import type { Loop } from "./loop.ts";
import { findOrphans, holdOrphans } from "./orphans.ts";
import { type BlockHeader, requireHeader } from "./provider.ts";

const HOW_TO_RECOVER =
  "Check the provider, then rewind to a block you trust: `chain-watcher rewind --to <block>`, or watcher.rewind(block).";

/** Whether the cursor's block was replaced. A block that the provider lacks is lag, not a reorg. */
export async function cursorWasReplaced<R, Tx>({ ledger, reader }: Loop<R, Tx>, signal: AbortSignal): Promise<boolean> {
  const { blockNumber, blockHash, halted, ...rest } = ledger.checkpoint;
  const canonical = blockHash === null ? null : await reader.header(blockNumber, signal);
  if (canonical?.hash === blockHash && halted) {
    await ledger.commit(() => ({ checkpoint: { ...rest, blockNumber, blockHash } }));
  }
  return canonical !== null && canonical.hash !== blockHash;
}

/** Rewinds to the newest anchor that still matches, or halts if the policy or finality says so. */
export async function recoverFromReorg<R, Tx>(loop: Loop<R, Tx>, signal: AbortSignal): Promise<void> {
  const { checkpoint } = loop.ledger;
  const cursor = checkpoint.blockNumber;
  const common = await newestMatchingAnchor(loop, signal);
  if (common?.number === cursor) {
    throw new ChainWatcherError("INCONSISTENT_ANSWER", `The provider gave two hashes for block ${cursor}.`);
  }
  if (loop.settings.reorgPolicy === "halt") {
    const lastGood = common ? ` Block ${common.number} is unchanged.` : "";
    const message = `A reorg replaced block ${cursor}, and the policy is to halt.${lastGood} ${HOW_TO_RECOVER}`;
    return halt(loop, new ChainWatcherError("REORG_HALTED", message));
  }
  if (!common && floorOf(checkpoint) >= 0) {
    const message = `A reorg replaced block ${floorOf(checkpoint)}, which was final. ${HOW_TO_RECOVER}`;
    return halt(loop, new ChainWatcherError("REORG_BELOW_FINALITY", message));
  }
  const target = await targetAt(loop, Math.min(common?.number ?? -1, cursor - loop.settings.reorgRewind), signal);
  // Had a second reorg slipped in, the target would vouch for blocks that were never scanned.
  if (common && common.hash !== (target?.number === common.number ? target.hash : await hashAt(loop, common, signal))) {
    throw new ChainWatcherError("INCONSISTENT_ANSWER", `Block ${common.number} changed during the rewind.`);
  }
  await rewindTo(loop, target, [], signal);
}

/** An operator's rewind, which may go below finality: the store is asked for the events that were forgotten. */
export async function rewindByHand<R, Tx>(loop: Loop<R, Tx>, block: number, signal: AbortSignal): Promise<void> {
  const { blockNumber, anchors, startBlock } = loop.ledger.checkpoint;
  const refuse = (reason: string) => new ChainWatcherError("INVALID_OPTIONS", `Cannot rewind to ${block}: ${reason}.`);
  if (block > blockNumber) throw refuse(`the cursor is at ${blockNumber}, and moving it forward would skip blocks`);

  // Stopping short of the fork would vouch for blocks that were never scanned. Only an anchor is sure to be before it.
  const anchor = anchors.findLast(({ number }) => number <= block);
  const sure = anchor?.number ?? (floorOf(loop.ledger.checkpoint) < 0 ? -1 : block);
  const target = await targetAt(loop, (await cursorWasReplaced(loop, signal)) ? sure : block, signal);
  if (anchor && anchor.hash !== (await hashAt(loop, anchor, signal))) {
    throw refuse(`block ${anchor.number} was replaced too. Choose an earlier block`);
  }
  await rewindTo(loop, target, await loop.ledger.recall(target?.number ?? startBlock - 1), signal);
}

async function hashAt<R, Tx>({ reader }: Loop<R, Tx>, { number }: Anchor, signal: AbortSignal): Promise<string> {
  return requireHeader(await reader.header(number, signal), number).hash;
}

/** The cursor to rewind to. There is none before the start block. */
async function targetAt<R, Tx>({ ledger, reader }: Loop<R, Tx>, block: number, signal: AbortSignal) {
  return block < ledger.checkpoint.startBlock ? undefined : requireHeader(await reader.header(block, signal), block);
}

async function newestMatchingAnchor<R, Tx>(loop: Loop<R, Tx>, signal: AbortSignal): Promise<Anchor | undefined> {
  for (const anchor of loop.ledger.checkpoint.anchors.toReversed()) {
    if ((await hashAt(loop, anchor, signal)) === anchor.hash) return anchor;
  }
  return undefined;
}

/** Stored, so that senders in every process stop too. */
async function halt<R, Tx>({ ledger }: Loop<R, Tx>, error: ChainWatcherError): Promise<never> {
  await ledger.commit(() => ({ checkpoint: { ...ledger.checkpoint, halted: error.message } }));
  throw error;
}

async function rewindTo<R, Tx>(
  loop: Loop<R, Tx>,
  target: BlockHeader | undefined,
  recalled: RememberedEvent[],
  signal: AbortSignal,
) {
  const { adapters, ledger, reader, monitor } = loop;
  const before = ledger.checkpoint;
  const checkpoint = rewindCheckpoint(before, target);

  const known = [...recalled.filter(({ id }) => !ledger.events.has(id)), ...ledger.events.values()];
  const replayed = known.filter((event) => event.blockNumber > checkpoint.blockNumber && !event.undecided);
  const orphans = await findOrphans(reader, replayed, signal);
  const reorg = {
    fromBlock: BigInt(checkpoint.blockNumber + 1),
    toBlock: BigInt(before.blockNumber),
    orphanedEventIds: orphans.map(({ id }) => id),
  };

  await ledger.commit(async (tx) => {
    await guarded("HANDLER_FAILED", "onReorg failed", () => adapters.onReorg?.(reorg, { tx }));
    // Only a repeatable scan can prove that an orphan is gone for good.
    const memory = adapters.scan.repeatable ? holdOrphans(orphans) : { forget: replayed.map(({ id }) => id) };
    return { checkpoint, ...memory };
  });
  monitor.reorged(reorg);
}
