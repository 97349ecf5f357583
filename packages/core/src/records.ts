import { ChainWatcherError } from "./errors.ts";
import { createLogIds, digestOfText } from "./event-id.ts";
import { toWholeNumber } from "./provider.ts";
import { contains, type Span } from "./spans.ts";

/** A scan's record with its id and its place in the chain. */
export interface Found<Record> {
  record: Record;
  id: string;
  /** The range's last block if the record does not say. */
  blockNumber: number;
  blockHash: string | null;
}

type Fields = { [name: string]: unknown };

/** Fields that a reorg changes without changing the event. ethers logs also carry their provider. */
const INCIDENTAL =
  /^(block([A-Z]\w*)?|(log|transaction)Index|index|timestamp|confirmations|removed|provider|interface|fragment)$/;

const fieldsOf = (record: unknown): Fields => Object(record);

/** A digest of everything in a record but its position. */
export function defaultFingerprint(record: unknown): string {
  const content = Object.entries(fieldsOf(record)).filter(([name]) => !INCIDENTAL.test(name));
  content.sort(([a], [b]) => (a < b ? -1 : 1)); // nodes order a log's fields differently
  return digestOfText(JSON.stringify(content, (_, value) => (typeof value === "bigint" ? `${value}n` : value)));
}

/** Puts a scan's answer in chain order and names each record. */
export function describeRecords<Record>(
  answer: readonly Record[],
  span: Span,
  options: { scope: string | number; eventId?: (record: Record) => string; needsBlocks: boolean },
): Found<Record>[] {
  if (!Array.isArray(answer)) throw invalid("scan must return an array of records.", "scan");
  const found = answer.map((record: Record) => locate(record, span, options.needsBlocks));
  if (found.some((next, index) => index > 0 && byPosition(found[index - 1] ?? next, next) > 0)) found.sort(byPosition);

  const derive = createIdDeriver(options.scope);
  return found.filter((item) => {
    const id = options.eventId ? options.eventId(item.record) : (fieldsOf(item.record).eventId ?? derive(item));
    if (id === REPEATED) return false;
    if (typeof id !== "string" || id === "") {
      throw invalid(
        "A record has no usable id. Pass the eventId option: (record) => a stable, unique string.",
        "eventId",
      );
    }
    item.id = id;
    return true;
  });
}

function locate<Record>(record: Record, span: Span, needsBlocks: boolean): Found<Record> {
  const fields = fieldsOf(record);
  const blockNumber = toWholeNumber(fields.blockNumber);
  const blockHash = blockNumber !== undefined && typeof fields.blockHash === "string" ? fields.blockHash : null;
  if (needsBlocks && blockHash === null) {
    throw invalid("Each record of a repeatable scan must have blockNumber and blockHash.", "scan");
  }
  if (blockNumber !== undefined && !contains(span, blockNumber)) {
    const message = `The scan of blocks ${span.from}-${span.to} returned a record of block ${blockNumber}.`;
    throw new ChainWatcherError("INCONSISTENT_ANSWER", message);
  }
  return { record, id: "", blockNumber: blockNumber ?? span.to, blockHash: blockHash?.toLowerCase() ?? null };
}

/** viem calls it `logIndex`, ethers `index`. */
const logIndexOf = ({ logIndex, index }: Fields) => toWholeNumber(logIndex ?? index);

function byPosition(a: Found<unknown>, b: Found<unknown>): number {
  if (a.blockNumber !== b.blockNumber) return a.blockNumber - b.blockNumber;
  const [left, right] = [fieldsOf(a.record), fieldsOf(b.record)];
  // A missing index gives NaN, which counts as a tie and keeps the scan's own order.
  const byTransaction = Number(left.transactionIndex) - Number(right.transactionIndex);
  return byTransaction || Number(logIndexOf(left)) - Number(logIndexOf(right)) || 0;
}

/** The same log, returned twice. Counting it would give it a second id, and credit it twice. */
const REPEATED = Symbol("repeated");

function createIdDeriver(scope: string | number): (found: Found<unknown>) => string | typeof REPEATED | undefined {
  const nextLogId = createLogIds(scope);
  const logsByPosition = new Map<string, Fields>();
  const occurrences = new Map<string, number>();

  return ({ record, blockHash }) => {
    const fields = fieldsOf(record);
    if (typeof fields.transactionHash !== "string") return undefined;
    const transactionHash = fields.transactionHash.toLowerCase();
    if (typeof fields.address !== "string" || !Array.isArray(fields.topics)) {
      const earlier = occurrences.get(transactionHash) ?? 0;
      occurrences.set(transactionHash, earlier + 1);
      return `${scope}:${transactionHash}:${earlier}`;
    }
    const position = `${blockHash}:${transactionHash}:${logIndexOf(fields) ?? `#${logsByPosition.size}`}`;
    const twin = logsByPosition.get(position);
    if (twin && isSameLog(twin, fields, transactionHash)) return REPEATED;
    logsByPosition.set(position, fields);
    return nextLogId({ address: fields.address.toLowerCase(), topics: fields.topics, transactionHash, blockHash });
  };
}

/** Two records at one position may also be parts of one log, such as the items of a batch transfer. */
function isSameLog(a: Fields, b: Fields, transactionHash: string): boolean {
  if (a.data === b.data && String(a.topics) === String(b.topics))
    return defaultFingerprint(a) === defaultFingerprint(b);
  throw new ChainWatcherError("INCONSISTENT_ANSWER", `Two different logs claim one position in ${transactionHash}.`);
}

function invalid(message: string, setting: string): ChainWatcherError {
  return new ChainWatcherError("INVALID_OPTIONS", message, { settings: [setting] });
}
