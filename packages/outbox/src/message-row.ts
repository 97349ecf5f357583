import type { Hex, Transfer, TransferDirection } from "@chain-watcher/evm";

// These numbers are stored. They are chosen so that a normal delivery changes no row's size in SQLite.
export const State = { pending: 0, delivered: 1, dead: 2 } as const;
export const Standing = { onChain: 0, undecided: 1, reverted: 2 } as const;
export const DIRECTIONS: readonly TransferDirection[] = ["incoming", "outgoing", "self", "internal"];

export const USDC_DECIMALS = 6;

/** What a row says about its transfer. */
export interface TransferColumns {
  chainId: number;
  token: Hex;
  /** `null` for native USDC. */
  decimals: number | null;
  transactionHash: Hex;
  logIndex: number;
  blockNumber: number;
  blockHash: Hex;
  blockTimestamp: number;
  from: Hex;
  to: Hex;
  /** An index into {@link DIRECTIONS}. */
  direction: number;
  amountAtomic: string;
  label: string | null;
}

/**
 * One webhook message. Revision 0 is the `transfer`, and doubles as the record of that transfer as it now stands.
 * Odd revisions are `transfer.reverted`, even ones `transfer.restored`; each is a snapshot that never changes.
 */
export interface MessageRow extends TransferColumns {
  /** Given by the store; 0 on a row that is yet to be inserted. */
  seq: number;
  /** See {@link lookupKeyOf}. */
  lookupKey: number;
  /** The position-free id, less the part that the other columns spell out. */
  idTail: string;
  revision: number;
  /** The log index as first committed. */
  publishedIndex: number;
  /** Above 0 if another transfer had already published that index. */
  suffix: number;
  /** A {@link Standing}. Meaningful on revision 0. */
  standing: number;
  /** A {@link State}. */
  state: number;
  /** 1 while a reorg keeps the message from being sent. */
  held: number;
  /** 1 once the receiver may have seen it. Set when it is claimed, before it is sent. */
  seen: number;
  attempts: number;
  /** The bytes that were attempted, if the transfer has changed since. */
  frozenBody: string | null;
}

/** 32 bits of the transaction hash. An index on this is a fraction of the size of one on the id. */
export const lookupKeyOf = (transactionHash: string): number => Number.parseInt(transactionHash.slice(2, 10), 16) | 0;

/** The lookup keys under which an id of either kind may be: its transaction's, and that of logs with no transaction. */
export function lookupKeysIn(id: string): number[] {
  return [...(id.match(/0x[\da-f]{64}/) ?? []).map(lookupKeyOf), 0];
}

const prefixOf = (row: TransferColumns): string => `${row.chainId}:${row.token}:${row.transactionHash}:`;

/** The id that `handle` was given, which the outbox deduplicates on. */
export function transferIdOf(row: MessageRow): string {
  return row.idTail.includes(":") ? row.idTail : prefixOf(row) + row.idTail;
}

/** The `eventId` of the row's `transfer` message. */
export function publishedIdOf(row: MessageRow): string {
  return `${prefixOf(row)}${row.publishedIndex}${row.suffix > 0 ? `-${row.suffix}` : ""}`;
}

/** The `eventId` of the row's own message. */
export function messageIdOf(row: MessageRow): string {
  return row.revision === 0 ? publishedIdOf(row) : `${publishedIdOf(row)}:r${row.revision}`;
}

/** A new `transfer` message. */
export function toRow(transfer: Transfer): MessageRow {
  const { eventId, transactionHash } = transfer;
  const cut = eventId.lastIndexOf(":");
  return {
    seq: 0,
    lookupKey: lookupKeyOf(transactionHash),
    idTail: eventId.slice(cut - transactionHash.length, cut) === transactionHash ? eventId.slice(cut + 1) : eventId,
    revision: 0,
    publishedIndex: transfer.logIndex,
    suffix: 0,
    chainId: transfer.chainId,
    token: transfer.token,
    decimals: transfer.amountUSDC === undefined ? transfer.decimals : null,
    transactionHash,
    logIndex: transfer.logIndex,
    blockNumber: transfer.blockNumber,
    blockHash: transfer.blockHash,
    blockTimestamp: transfer.blockTimestamp,
    from: transfer.from,
    to: transfer.to,
    direction: DIRECTIONS.indexOf(transfer.direction),
    amountAtomic: transfer.amountAtomic,
    label: transfer.label ?? null,
    standing: Standing.onChain,
    state: State.pending,
    held: 0,
    seen: 0,
    attempts: 0,
    frozenBody: null,
  };
}
