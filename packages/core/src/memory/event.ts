import type { Span } from "../support/spans.ts";

/**
 * - `undecided`: about to be handled, or orphaned. It waits to be found again, or reverted.
 * - `replaying`: handled, and still on the chain, but a rewind went past it.
 * - `handled`, and then `final` once `onFinal` has been called.
 * - `reverting`: `onRevert` is owed.
 * - `kept`: final and verified. It is kept for its id, whose count a later read might not come up with.
 * - `past`: reverted, or final and verified. It is kept only for its revision.
 */
export type EventState = (typeof EVENT_STATES)[number];
export const EVENT_STATES = ["undecided", "replaying", "handled", "final", "reverting", "kept", "past"] as const;

/** What a record can be recognised by. */
export interface Marks {
  /** What must stay the same for it to count as unchanged after a reorg. */
  fingerprint: string;
  /** The addresses that it is about, separated by spaces. */
  subject: string;
  /** What tells it from its siblings once its other fields have changed, where they can. */
  traits?: string;
}

/** An address of the book, in a transaction that a wrapped scan returned for it. */
export interface WatchedParty {
  transactionHash: string;
  address: string;
  label?: string | undefined;
}

/** What the watcher knows of an event until nothing can change it any more. */
export interface RememberedEvent extends Partial<Marks> {
  id: string;
  state: EventState;
  blockNumber: number;
  blockHash: string | null;
  /** Set if the record did not name its block: it lies somewhere from here to `blockNumber`. */
  earliest?: number;
  logIndex?: number;
  parties?: WatchedParty[];
  /** Its id ends in a count that depends on which siblings the scan returned. */
  counted?: boolean;
  /** Even while it is on the chain, and odd once reverted. Default: 0. */
  revision?: number;
  /** When `revision` last changed, in Unix milliseconds. */
  revisedAt?: number;
  /** What the `memo` option returned. */
  memo?: string;
  /** How often `handle` has failed on it. Counted only under `parkAfter`. */
  failures?: number;
}

/** The blocks that an event or a record may lie in. */
export const blocksOf = ({
  blockNumber,
  earliest = blockNumber,
}: Pick<RememberedEvent, "blockNumber" | "earliest">): Span => ({
  from: earliest,
  to: blockNumber,
});

/** Of an own scan's event, checkpoint format 1 has the id and the block, and nothing to know its record by. */
export const isUnmarked = ({ fingerprint }: Partial<Marks>): boolean => fingerprint === undefined;

export const isReverted = ({ revision = 0 }: RememberedEvent): boolean => revision % 2 === 1;

/** Selects remembered events: by `keys`, or else by `states` and `span`. They may come in any order. */
export interface EventQuery {
  /** Values of {@link eventKey}, each once. */
  keys?: readonly number[];
  states?: readonly EventState[];
  /** Default: all blocks. */
  span?: Span;
  limit?: number;
}

const HASH_LENGTH = 66;

/** The first four bytes of the hash at `start`, as a signed integer: an index on this is small. */
export function transactionKey(text: string, start = 0): number {
  let key = 0;
  // Four times as fast as slicing and parsing, and it runs several times for each record.
  for (let index = start + 2; index < start + 10; index++) key = (key << 4) | hexDigit(text.charCodeAt(index));
  return key;
}

const hexDigit = (code: number) => (code & 15) + 9 * (code >> 6);

/**
 * The {@link transactionKey} that all the events of one transaction share. An id of the user's own making gets a
 * digest. Stores index it, so it never changes.
 */
export function eventKey(id: string): number {
  const start = id.lastIndexOf(":0x") + 1;
  if (start > 0 && id[start + HASH_LENGTH] === ":") return transactionKey(id, start);
  let digest = 0;
  for (let index = 0; index < id.length; index++) digest = (Math.imul(digest, 31) + id.charCodeAt(index)) | 0;
  return digest;
}

/** An event in either stored format, as version 2 has it. */
export function upgradeEvent(stored: Omit<RememberedEvent, "state"> & { undecided?: true }): RememberedEvent {
  const { undecided, ...event } = stored;
  return { state: undecided ? "undecided" : "handled", ...event };
}
