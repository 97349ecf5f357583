import type { CheckpointStore, Commit, MaybePromise, Span, StoreSession } from "@chain-watcher/core";
import type { AddressBook, Books } from "@chain-watcher/evm";
import type { MessageRow } from "./message-row.ts";

// What a database must provide to be an outbox. A driver holds statements and no decisions.

/** The outbox's share of one commit. The driver reads, calls `plan`, and writes, all in the commit's transaction. */
export interface OutboxWork {
  /** Read this watcher's rows with these keys, and keep senders from claiming them until the commit ends. */
  lookupKeys: number[];
  /** Look these up, in hex, if anything was ever pruned. */
  tombstones(): string[];
  /** Inserts are due at once, in their order. An update rewrites the row but leaves its due time and any lease. */
  plan(existing: readonly MessageRow[], pruned: ReadonlySet<string>): { inserts: MessageRow[]; updates: MessageRow[] };
}

export interface DriverCommit extends Commit {
  outbox?: OutboxWork | undefined;
}

export interface DriverSession<Tx> extends Omit<StoreSession<Tx>, "commit"> {
  commit(work: (tx: Tx) => Promise<DriverCommit>): Promise<void>;
}

/** How a claimed message ended. */
export interface Settlement {
  seq: number;
  state: number;
  attempts: number;
  /** When a pending message is due again, from now. Negative: it was not sent, and keeps its place in the queue. */
  delayMs: number;
}

/** One sender's hold on the queue. */
export interface Queue {
  /**
   * Records the settlements, then claims up to `limit` messages that are pending, not held, due and not claimed
   * by anyone, longest due first, and durably marks them as seen. Claims nothing while the checkpoint says `halted`.
   * It is called several times a second while anything is claimed, which is the time to renew leases.
   */
  exchange(
    settlements: readonly Settlement[],
    limit: number,
  ): MaybePromise<{ claimed: MessageRow[]; nextDueInMs?: number | undefined }>;
  close(): MaybePromise<void>;
}

/** `held`: a reorg keeps it from being sent, for now or for good. */
export type MessageState = "pending" | "delivered" | "dead" | "held";

/** Narrows a listing. Hex is in lower case. */
export interface RowFilter {
  state?: MessageState | undefined;
  /** The sender or the recipient. */
  address?: string | undefined;
  transactionHash?: string | undefined;
}

/** One watcher's messages. A row counts as `held` if that flag is set and it is not delivered. */
export interface MessageTable extends Pick<Books, "loadBaselines" | "saveBaselines"> {
  openQueue(): Queue;
  byKeys(lookupKeys: readonly number[]): MaybePromise<MessageRow[]>;
  /** Newest first, below `beforeSeq`. */
  list(filter: RowFilter, beforeSeq: number, limit: number): MaybePromise<MessageRow[]>;
  /** Revision-0 rows in the span that come after `after`, in order of block and then `seq`. */
  inBlocks(span: Span, after: { blockNumber: number; seq: number }, limit: number): MaybePromise<MessageRow[]>;
  /** `delivered` includes pruned rows. It must not take longer as delivered rows pile up. */
  counts(): MaybePromise<Record<MessageState, number>>;
  /** Makes the rows that are in `state` pending and due, with no attempts spent. Returns how many. */
  reset(state: number, seqs: readonly number[] | "all"): MaybePromise<number>;
  /** Replaces rows that are still delivered by their tombstones, and raises `prunedThrough`. Returns how many. */
  prune(rows: readonly { seq: number; tombstone: string }[], throughBlock: number): MaybePromise<number>;
  /** -1 if nothing was ever pruned. */
  prunedThrough(): MaybePromise<number>;
}

/** Small texts that the processes of one watcher share. */
export interface Notes {
  get(key: string): MaybePromise<string | undefined>;
  set(key: string, value: string): MaybePromise<void>;
  /** Returns the value that is stored afterwards. */
  setIfAbsent(key: string, value: string): MaybePromise<string>;
  delete(key: string): MaybePromise<void>;
  /** The keys that begin with `prefix`. */
  keys(prefix: string): MaybePromise<string[]>;
}

/** A built-in checkpoint store: transactional, with an address book and notes for each watcher id. */
export interface DatabaseStore<Tx> extends CheckpointStore<Tx> {
  save(id: string, checkpoint: Parameters<CheckpointStore["save"]>[1]): MaybePromise<void>;
  session(id: string): StoreSession<Tx>;
  addressBook(id: string): AddressBook;
  notes(id: string): Notes;
  /** The ids that have a checkpoint. */
  watcherIds(): MaybePromise<string[]>;
  /** Releases what the store opened. A connection or pool that it was given stays open. */
  close(): MaybePromise<void>;
}

export interface OutboxDriver<Tx> extends Omit<DatabaseStore<Tx>, "session"> {
  session(id: string): DriverSession<Tx>;
  messages(id: string): MessageTable;
}
