import { toWholeNumber } from "../adapters/provider.ts";
import type { Source } from "../adapters/source.ts";
import type { Marks, WatchedParty } from "../memory/event.ts";
import { ChainWatcherError } from "../support/errors.ts";
import { contains, type Span } from "../support/spans.ts";
import { createLogIds } from "./event-id.ts";
import { defaultFingerprint } from "./fingerprint.ts";

/** A scan's record with its id and its place in the chain. */
export interface Found<Record> {
  record: Record;
  id: string;
  /** The id that the answer's own count gave it, where memory knew better. */
  renamedFrom?: string;
  blockNumber: number;
  blockHash: string;
  /**
   * Set if the record does not name its block in full. It lies somewhere from here on, and is pinned to the last
   * block of the read: while that stands, so does the record.
   */
  earliest: number | undefined;
  marks?: Marks | undefined;
  parties?: WatchedParty[];
}

/** They are worked out on first use, and once: for a record of the user's own shape that is most of what it costs. */
export function marksOf<Record>(found: Found<Record>, source: Pick<Source<Record>, "marks">): Marks {
  found.marks ??= source.marks(found.record);
  return found.marks;
}

/** How records get their ids. `scope` is the chain's id, or else the watcher's. */
export interface Naming<Record> {
  scope: string;
  eventId: ((record: Record) => string) | undefined;
}

type Fields = { [name: string]: unknown };

const fieldsOf = (record: unknown): Fields => Object(record);

/** Puts a scan's answer in chain order and names each record. One that is yet to be pinned has an empty `blockHash`. */
export function describeRecords<Record>(
  records: readonly Record[],
  span: Span,
  naming: Naming<Record>,
): Found<Record>[] {
  const found = records.map((record) => locate(record, span));
  if (found.some((next, index) => index > 0 && byPosition(found[index - 1] ?? next, next) > 0)) found.sort(byPosition);

  const derive = createIdDeriver(naming.scope);
  return found.filter((item) => {
    const id = naming.eventId ? naming.eventId(item.record) : (fieldsOf(item.record).eventId ?? derive(item));
    if (id === REPEATED) return false;
    if (typeof id !== "string" || id === "") {
      const message =
        "A record has no usable id. Keep its transactionHash on it, or pass the eventId option: (record) => a stable, unique string.";
      throw new ChainWatcherError("INVALID_OPTIONS", message, { settings: ["eventId"] });
    }
    item.id = id;
    return true;
  });
}

function locate<Record>(record: Record, span: Span): Found<Record> {
  const { blockNumber: given, blockHash } = fieldsOf(record);
  const blockNumber = toWholeNumber(given);
  if (blockNumber !== undefined && !contains(span, blockNumber)) {
    const message = `The scan of blocks ${span.from}-${span.to} returned a record of block ${blockNumber}.`;
    throw new ChainWatcherError("INCONSISTENT_ANSWER", message);
  }
  return blockNumber !== undefined && typeof blockHash === "string" && blockHash !== ""
    ? { record, id: "", blockNumber, blockHash: blockHash.toLowerCase(), earliest: undefined }
    : { record, id: "", blockNumber: blockNumber ?? span.to, blockHash: "", earliest: blockNumber ?? span.from };
}

/** viem calls it `logIndex`, ethers `index`. */
export function logIndexOf(record: unknown): number | undefined {
  const { logIndex, index } = fieldsOf(record);
  return toWholeNumber(logIndex ?? index);
}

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
    return nextLogId({
      address: fields.address.toLowerCase(),
      topics: fields.topics,
      transactionHash,
      blockHash: blockHash || null,
    });
  };
}

/** Two records at one position may also be parts of one log, such as the items of a batch transfer. */
function isSameLog(a: Fields, b: Fields, transactionHash: string): boolean {
  if (a.data === b.data && String(a.topics) === String(b.topics))
    return defaultFingerprint(a) === defaultFingerprint(b);
  throw new ChainWatcherError("INCONSISTENT_ANSWER", `Two different logs claim one position in ${transactionHash}.`);
}
