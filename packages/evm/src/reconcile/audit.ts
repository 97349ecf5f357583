import type { BlockHeader, Span } from "@chain-watcher/core";
import { type Baseline, type Books, forEachChange } from "./books.ts";
import type { BalanceSource } from "./read-balances.ts";

/** What checking one token at one cursor needs. */
export interface Audit extends BalanceSource {
  books: Books;
  cursor: BlockHeader;
  /** Baselines may move up to here. */
  floor: BlockHeader | undefined;
  prunedThrough: number;
  /** The balance reads that bisection may still spend. */
  budget: { calls: number };
  header(blockNumber: number): Promise<BlockHeader>;
  rescan(span: Span): Promise<void>;
}

/** A watched address whose transfers should all be on record from `firstBlock` on. */
export interface Account {
  address: string;
  version: number;
  firstBlock: number;
  /** False if it was added without a first block: its earlier transfers were never promised. */
  fromStart: boolean;
}

/** An account's line in the audit. Without a baseline, it is taken to have opened empty. */
export interface Line extends Account {
  baseline: Baseline | undefined;
  /** On the chain, at the cursor. */
  balance: bigint;
  /** The recorded change since the baseline, and the part of it up to the floor. */
  change: bigint;
  finalChange: bigint;
}

export const addressesOf = (accounts: readonly Account[]): string[] => accounts.map(({ address }) => address);

export const differenceOf = ({ balance, baseline, change }: Line): bigint =>
  balance - (baseline?.balance ?? 0n) - change;

/** Whether every transfer since the account's first block should still be in the books. */
export const hasAllRecords = ({ prunedThrough }: Audit, { fromStart, firstBlock }: Account): boolean =>
  fromStart && firstBlock > prunedThrough;

/** Sets each line's recorded changes from the books. */
export async function addUp({ books, token, cursor, floor }: Audit, lines: Line[]): Promise<void> {
  const firstOf = (line: Line) => (line.baseline ? line.baseline.blockNumber + 1 : line.firstBlock);
  const byAddress = new Map(lines.map((line) => [line.address, Object.assign(line, { change: 0n, finalChange: 0n })]));
  const from = lines.reduce((earliest, line) => Math.min(earliest, firstOf(line)), Number.POSITIVE_INFINITY);
  await forEachChange(books, token, { from, to: cursor.number }, (address, change, blockNumber) => {
    const line = byAddress.get(address);
    if (!line || blockNumber < firstOf(line)) return;
    line.change += change;
    if (floor && blockNumber <= floor.number) line.finalChange += change;
  });
}
