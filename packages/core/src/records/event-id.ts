import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex, hexToBytes } from "@noble/hashes/utils";
import { ChainWatcherError } from "../support/errors.ts";

const DIGEST_LENGTH = 16;
const NO_TRANSACTION = `0x${"0".repeat(64)}`;

/** The parts of a log that name it, in lower case. */
export interface LogIdentity {
  address: string;
  topics: readonly string[];
  transactionHash: string;
  blockHash?: string | null;
}

const LOG_ID = /:0x[\da-f]{40}:0x[\da-f]{64}:[\da-f]{16}-\d+$/;

/** Whether {@link createLogIds} could have made this. */
export const isLogId = (id: unknown): id is string => typeof id === "string" && LOG_ID.test(id);

/** An id without its count, which follows a colon or a hyphen. */
export const stemOf = (id: string): string => id.slice(0, Math.max(id.lastIndexOf(":"), id.lastIndexOf("-")) + 1);
export const countOf = (id: string): number => Number(id.slice(stemOf(id).length));

/** The hash of the transaction that an id names, if it names one. */
export const transactionIn = (id: string): string | undefined => /0x[\da-f]{64}/i.exec(id)?.[0].toLowerCase();

const portableSha256 = (topics: readonly string[]): string =>
  bytesToHex(sha256(hexToBytes(topics.map((topic) => topic.slice(2)).join(""))));

export const digestOfText = (text: string): string => bytesToHex(sha256(text)).slice(0, DIGEST_LENGTH);

/**
 * Returns a function that names the logs of one range, given in chain order:
 * `<scope>:<emitter>:<transactionHash>:<digest of the topics' bytes>-<n>`, where `n` counts the earlier logs of
 * that transaction with the same emitter and topics. No position goes in, so a reorg that moves a log keeps its id.
 */
export function createLogIds(scope: string | number, sha256OfTopics = portableSha256): (log: LogIdentity) => string {
  const firstOfTransaction = new Map<string, LogIdentity>();
  const counts = new Map<string, number>();
  let emitter = { address: "", prefix: "" };

  function nameOf({ address, topics }: LogIdentity, transaction: string): string {
    if (address !== emitter.address) emitter = { address, prefix: `${scope}:${address}:` };
    return `${emitter.prefix}${transaction}:${sha256OfTopics(topics).slice(0, DIGEST_LENGTH)}`;
  }

  return (log) => {
    const { transactionHash, blockHash } = log;
    // System logs on some chains all carry a zero hash; their block tells them apart.
    const transaction = transactionHash === NO_TRANSACTION ? (blockHash ?? transactionHash) : transactionHash;
    const stem = nameOf(log, transaction);
    // Most transactions have one log, which needs no count.
    const first = firstOfTransaction.get(transaction);
    if (!first) {
      firstOfTransaction.set(transaction, log);
      return `${stem}-0`;
    }
    if (first.blockHash !== blockHash) {
      throw new ChainWatcherError("INCONSISTENT_ANSWER", `Transaction ${transaction} was reported in two blocks.`);
    }
    const earlier = counts.get(stem) ?? Number(stem === nameOf(first, transaction));
    counts.set(stem, earlier + 1);
    return `${stem}-${earlier}`;
  };
}
