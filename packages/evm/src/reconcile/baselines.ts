import type { BlockHeader } from "@chain-watcher/core";
import type { Baseline, Books } from "./books.ts";
import { type BalanceSource, readBalances } from "./read-balances.ts";

/** A watched address whose transfers should all be on record from `firstBlock` on. */
export interface Account {
  address: string;
  version: number;
  firstBlock: number;
  /** False if it was added without a first block: its earlier transfers were never promised. */
  fromStart: boolean;
}

/** What checking one token at one cursor needs. */
export interface Audit extends BalanceSource {
  books: Books;
  cursor: BlockHeader;
  prunedThrough: number;
  header(blockNumber: number): Promise<BlockHeader>;
}

/** Each account's stored baseline if it still holds, or else its opening balance if a node still has that. */
export async function findBaselines(audit: Audit, accounts: readonly Account[]): Promise<Map<string, Baseline>> {
  const { books, token, cursor, prunedThrough, header } = audit;
  const versions = new Map(accounts.map(({ address, version }) => [address, version]));
  const baselines = new Map<string, Baseline>();
  for (const baseline of await books.loadBaselines(token, [...versions.keys()])) {
    const { address, version, blockNumber, blockHash } = baseline;
    const usable = version === versions.get(address) && blockNumber <= cursor.number && blockNumber >= prunedThrough;
    if (usable && (await header(blockNumber)).hash === blockHash) baselines.set(address, baseline);
  }

  const byOpening = new Map<number, Account[]>();
  for (const account of accounts) {
    // The genesis block has no logs, so its balances can stand for those before it.
    const opening = Math.max(0, account.firstBlock - 1);
    if (baselines.has(account.address) || !account.fromStart || opening < prunedThrough) continue;
    if (!byOpening.get(opening)?.push(account)) byOpening.set(opening, [account]);
  }
  // Newest first: once one block's state is gone, so is every older one's.
  for (const [blockNumber, group] of [...byOpening].sort(([a], [b]) => b - a)) {
    const balances = await readBalances(
      audit,
      group.map(({ address }) => address),
      blockNumber,
    );
    if (!balances) break;
    const { hash: blockHash } = await header(blockNumber);
    for (const [index, { address, version }] of group.entries()) {
      baselines.set(address, {
        address,
        version,
        blockNumber,
        blockHash,
        balance: balances[index] ?? 0n,
        since: blockNumber + 1,
      });
    }
  }
  return baselines;
}
