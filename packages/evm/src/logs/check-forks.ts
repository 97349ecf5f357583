import { assertCanonical, ChainWatcherError, type ScanContext, toWholeNumber } from "@chain-watcher/core";
import type { Log, RawLog } from "./parse-logs.ts";

/** One answer comes from one node, so if its last log is canonical, so are the rest. */
export async function checkFork(logs: Log[], context: ScanContext): Promise<void> {
  if (logs.length === 0) return;
  const last = logs.reduce((latest, log) => (log.blockNumber > latest.blockNumber ? log : latest));
  if (last.blockNumber > context.settledBlock) assertCanonical(last, await context.header(last.blockNumber));
}

/** A log marked `removed` is harmless beside the real one, or from a dead fork. Otherwise it may be a payment. */
export async function checkRemovals(answer: RawLog[], context: ScanContext): Promise<void> {
  const removed = answer.filter((raw) => raw.removed === true);
  if (removed.length === 0) return;
  const standing = new Set(answer.filter((raw) => raw.removed !== true).map((raw) => raw.transactionHash));
  for (const raw of removed.filter(({ transactionHash }) => !standing.has(transactionHash))) {
    const block = toWholeNumber(raw.blockNumber);
    if (block === undefined || (await context.header(block)).hash !== String(raw.blockHash).toLowerCase()) continue;
    const message = `The provider marks a log of block ${block} as removed, though that block is canonical.`;
    throw new ChainWatcherError("INCONSISTENT_ANSWER", message);
  }
}
