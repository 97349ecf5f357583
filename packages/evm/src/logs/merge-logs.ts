import { ChainWatcherError } from "@chain-watcher/core";
import type { Log } from "./parse-logs.ts";

// Some chains number logs per transaction, so the index alone is not a position.
function byPosition(a: Log, b: Log): number {
  return a.blockNumber - b.blockNumber || a.transactionIndex - b.transactionIndex || a.logIndex - b.logIndex;
}

/** Puts the answers to several queries in chain order. A log that two of them found is kept once. */
export function mergeLogs(logs: Log[]): Log[] {
  const merged: Log[] = [];
  for (const log of logs.sort(byPosition)) {
    const previous = merged.at(-1);
    if (previous?.blockNumber === log.blockNumber && previous.blockHash !== log.blockHash) {
      throw conflict(`two hashes for block ${log.blockNumber}`);
    }
    if (!previous || byPosition(previous, log) !== 0) merged.push(log);
    else if (!sameContent(previous, log))
      throw conflict(`two different logs at one position in block ${log.blockNumber}`);
  }
  return merged;
}

function sameContent(a: Log, b: Log): boolean {
  const sameEvent = a.address === b.address && a.data === b.data && String(a.topics) === String(b.topics);
  return sameEvent && a.transactionHash === b.transactionHash;
}

function conflict(what: string): ChainWatcherError {
  return new ChainWatcherError("INCONSISTENT_ANSWER", `The provider returned ${what}.`);
}
