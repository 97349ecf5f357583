import { ChainWatcherError, type Span, toWholeNumber } from "@chain-watcher/core";
import { createMatcher, type LogQuery } from "./log-query.ts";

/** `0x` and hex digits, in lower case. */
export type Hex = `0x${string}`;

/** A validated log. */
export interface Log {
  address: Hex;
  topics: Hex[];
  data: Hex;
  blockNumber: number;
  blockHash: Hex;
  /** Unix seconds. Not every node puts it on logs. */
  blockTimestamp: number | undefined;
  transactionHash: Hex;
  transactionIndex: number;
  logIndex: number;
}

type RawLog = { [Field in keyof Log | "removed"]?: unknown };

const LOWER_CASE_HEX = /^0x[0-9a-f]*$/;
const WORD_LENGTH = 66;

/**
 * Validates a node's answer. This runs once per log, so it is written out rather than left to a schema library.
 * `exact` is false for receipts, which hold all of a block's logs rather than only the matching ones.
 */
export function parseLogs(answer: unknown, query: LogQuery, span: Span, exact = true): Log[] {
  if (!Array.isArray(answer)) throw malformed("something other than a list of logs");
  const matches = createMatcher(query);
  const keep = query.broad?.keep;
  const logs: Log[] = [];

  for (const raw of answer as RawLog[]) {
    if (!Array.isArray(raw?.topics) || typeof raw.address !== "string")
      throw malformed("a log without address or topics");
    const topics = raw.topics.map(lowerCase);
    const address = raw.address.toLowerCase();
    if (!matches(address, topics)) {
      if (exact) throw malformed("a log that does not match the filter");
    } else if (!keep || keep(topics)) logs.push(parseLog(raw, address, topics, span));
  }
  return logs;
}

function lowerCase(topic: unknown): string {
  if (typeof topic !== "string" || topic.length !== WORD_LENGTH) throw malformed("a log with a malformed topic");
  return topic.toLowerCase();
}

function parseLog(raw: RawLog, address: string, topics: string[], { from, to }: Span): Log {
  if (raw.removed === true) throw malformed("a log marked as removed");
  const blockNumber = quantity(raw.blockNumber, "blockNumber");
  if (blockNumber < from || blockNumber > to) throw malformed(`a log of block ${blockNumber} for blocks ${from}-${to}`);
  for (const topic of topics) hex(topic, "topic");
  return {
    address: hex(address, "address", 42),
    topics: topics as Hex[],
    data: hex(raw.data, "data"),
    blockNumber,
    blockHash: hex(raw.blockHash, "blockHash", WORD_LENGTH),
    // Some nodes fill in zero.
    blockTimestamp: raw.blockTimestamp ? quantity(raw.blockTimestamp, "blockTimestamp") || undefined : undefined,
    transactionHash: hex(raw.transactionHash, "transactionHash", WORD_LENGTH),
    transactionIndex: quantity(raw.transactionIndex ?? 0, "transactionIndex"),
    logIndex: quantity(raw.logIndex, "logIndex"),
  };
}

function hex(value: unknown, field: string, length?: number): Hex {
  if (typeof value === "string" && value.length === (length ?? value.length) && value.length % 2 === 0) {
    if (LOWER_CASE_HEX.test(value)) return value as Hex;
    if (LOWER_CASE_HEX.test(value.toLowerCase())) return value.toLowerCase() as Hex;
  }
  throw malformed(`a log with a malformed ${field}`);
}

function quantity(value: unknown, field: string): number {
  const number = toWholeNumber(value);
  if (number === undefined) throw malformed(`a log with a malformed ${field}`);
  return number;
}

function malformed(what: string): ChainWatcherError {
  return new ChainWatcherError("INCONSISTENT_ANSWER", `The provider returned ${what}.`);
}
