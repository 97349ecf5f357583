import type { Checkpoint, MaybePromise, Span } from "@chain-watcher/core";

/** A recorded transfer that is on the chain, as far as the records know. Addresses are in lower case. */
export interface RecordedTransfer {
  from: string;
  to: string;
  amountAtomic: string;
  blockNumber: number;
}

/** An address's true balance at a block. Later checks start here, so they need no archive node. */
export interface Baseline {
  address: string;
  /** The address book's version of the entry. A baseline does not outlive a removal. */
  version: number;
  blockNumber: number;
  blockHash: string;
  balance: bigint;
  /** The first block that checks have covered. */
  since: number;
}

/** The records that reconciliation compares with the chain. The built-in outboxes provide them as `books`. */
export interface Books {
  checkpoint(): MaybePromise<Checkpoint | null | undefined>;
  /** The token's recorded transfers in the span, reverted ones left out, in pages and in any order. */
  transfers(token: string, span: Span): AsyncIterable<readonly RecordedTransfer[]>;
  /** Records up to this block may have been deleted. Default: none were. */
  prunedThrough?(): MaybePromise<number>;
  loadBaselines(token: string, addresses: readonly string[]): MaybePromise<Baseline[]>;
  saveBaselines(token: string, baselines: readonly Baseline[]): MaybePromise<void>;
}

/** Calls `visit` with each change that the records show in the balance of an address. */
export async function forEachChange(
  books: Books,
  token: string,
  span: Span,
  visit: (address: string, change: bigint, blockNumber: number) => void,
): Promise<void> {
  if (span.from > span.to) return;
  for await (const page of books.transfers(token, span)) {
    for (const { from, to, amountAtomic, blockNumber } of page) {
      visit(to, BigInt(amountAtomic), blockNumber);
      visit(from, -BigInt(amountAtomic), blockNumber);
    }
  }
}
