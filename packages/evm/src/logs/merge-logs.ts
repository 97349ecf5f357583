import { ChainWatcherError, groupBy } from "@chain-watcher/core";
import type { Log } from "./parse-logs.ts";

/** Puts several answers in chain order. A log that two of them hold is kept once, however each numbered it. */
export function mergeLogs(answers: readonly Log[][]): Log[] {
  const blocks = answers.flatMap((answer) => [...groupBy(answer, (log) => log.blockNumber).values()]);
  const versionsByBlock = groupBy(blocks, ([log]) => (log as Log).blockNumber);
  const merged: Log[] = [];
  for (const [, versions] of [...versionsByBlock].sort(([a], [b]) => a - b)) {
    for (const log of mergeBlock(versions)) merged.push(log);
  }
  return merged;
}

/** `versions` are one block's logs, as each answer had them. */
function mergeBlock(versions: Log[][]): Log[] {
  const [first] = versions as [Log[]];
  const { blockHash, blockNumber } = first[0] as Log;
  if (versions.some((logs) => logs.some((log) => log.blockHash !== blockHash))) {
    throw conflict(`two hashes for block ${blockNumber}`);
  }
  return inOrder(versions.length === 1 ? first : fullestTwins(versions.map(inOrder)));
}

/**
 * Nodes behind one URL may number a block's logs differently, so positions do not compare across answers.
 * Twins (one transaction, emitter and topics) are taken from the one answer that has the most of them.
 */
function fullestTwins(versions: Log[][]): Log[] {
  const fullest = new Map<string, Log[]>();
  for (const logs of versions) {
    for (const [key, twins] of groupBy(logs, (log) => log.transactionHash + log.address + log.topics)) {
      const known = fullest.get(key) ?? [];
      const [fewer, more] = twins.length > known.length ? [known, twins] : [twins, known];
      const values = new Set(more.map((log) => log.data));
      const stray = fewer.find((log) => !values.has(log.data));
      if (stray) throw conflict(`two versions of one log in block ${stray.blockNumber}`);
      fullest.set(key, more);
    }
  }
  return [...fullest.values()].flat();
}

/** Sorts one block's logs, and drops exact repeats. */
function inOrder(logs: Log[]): Log[] {
  if (logs.length === 1) return logs;
  return logs.sort(byPosition).filter((log, index) => {
    const previous = logs[index - 1];
    if (!previous || byPosition(previous, log) !== 0) return true;
    if (sameContent(previous, log)) return false;
    throw conflict(`two different logs at one position in block ${log.blockNumber}`);
  });
}

// Some chains number logs per transaction, and some nodes leave the transaction's index out.
function byPosition(a: Log, b: Log): number {
  const byNumbers = a.transactionIndex - b.transactionIndex || a.logIndex - b.logIndex;
  return byNumbers || a.transactionHash.localeCompare(b.transactionHash);
}

function sameContent(a: Log, b: Log): boolean {
  return a.address === b.address && a.data === b.data && String(a.topics) === String(b.topics);
}

function conflict(what: string): ChainWatcherError {
  return new ChainWatcherError("INCONSISTENT_ANSWER", `The provider returned ${what}.`);
}
