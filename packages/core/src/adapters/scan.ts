import type { RememberedEvent, WatchedParty } from "../memory/event.ts";
import type { MaybePromise } from "../support/timing.ts";
import type { AddressFeed, BookProgress } from "./address-feed.ts";
import type { BlockHeader } from "./provider.ts";

/** Both ends are included. */
export interface BlockRange {
  fromBlock: bigint;
  toBlock: bigint;
}

/** What the watcher tells a scan about one read. Most scans need only `signal`. */
export interface ScanContext {
  /** Aborts when the answer is no longer wanted. */
  signal: AbortSignal;
  /** 0 on the first read of these blocks, then 1, 2… on later ones. */
  reread: number;
  startBlock: number;
  /** The newest block that is due for its second read: every replica should have it, on one chain. */
  settledBlock: number;
  /** Events handled before that this read should find if they are there, even if the filter has narrowed since. */
  expected: readonly Pick<RememberedEvent, "id" | "subject" | "fingerprint" | "parties">[];
  /** In a backfill, only the addresses that joined the book after this version are wanted. */
  addedAfter?: number | undefined;
  /** How far the watcher has come with this address book, if it is the watcher's. For the built-in scans. */
  progressWith?(book: AddressFeed): BookProgress | undefined;
  /** Notes which address of the book a transaction was found for. For the built-in scans, inside a wrapper. */
  sighted?(party: WatchedParty & { blockNumber: number }): void;
  /** The canonical header, fetched at most once per read. */
  header(blockNumber: number): Promise<BlockHeader>;
}

export type ScanFunction<Record> = (range: BlockRange, context: ScanContext) => MaybePromise<readonly Record[]>;
