import { type Baseline, groupBy } from "@chain-watcher/core";
import {
  type Account,
  addressesOf,
  differenceOf,
  hasAllRecords,
  type Line,
  type Reading,
  type TokenAudit,
} from "./audit.ts";
import { readBalances } from "./read-balances.ts";

/** Each first block costs two calls. Past this many, addresses that add up from zero are taken to have opened empty. */
const MAX_OPENINGS = 16;

/** The accounts as lines, each with its stored baseline if that still holds at the cursor. */
export async function loadLines(audit: TokenAudit, accounts: readonly Account[], cursor: number): Promise<Line[]> {
  const { books, token, unreliableThrough, header } = audit;
  const stored = await books.loadBaselines(token, addressesOf(accounts));
  const inReach = stored.filter(({ blockNumber }) => blockNumber <= cursor && blockNumber >= unreliableThrough);
  const hashes = new Map<number, string>();
  for (const { blockNumber } of inReach) {
    if (!hashes.has(blockNumber)) hashes.set(blockNumber, (await header(blockNumber)).hash);
  }
  const baselines = new Map(inReach.map((baseline) => [baseline.address, baseline]));
  return accounts.map((account) => {
    const baseline = baselines.get(account.address);
    const holds = baseline?.version === account.version && hashes.get(baseline.blockNumber) === baseline.blockHash;
    return { ...account, baseline: holds ? baseline : undefined, change: 0n, transfers: 0 };
  });
}

/** Gives the readings that have no baseline their opening balance, as far as a node still has it. */
export async function openBaselines(audit: TokenAudit, readings: readonly Reading[]): Promise<void> {
  const lacking = readings.filter((reading) => !reading.baseline && hasAllRecords(audit, reading));
  const all = byOpeningBlock(lacking);
  const groups = all.length <= MAX_OPENINGS ? all : byOpeningBlock(lacking.filter((line) => differenceOf(audit, line)));
  for (const [blockNumber, group] of groups) {
    const balances = await readBalances(audit, addressesOf(group), blockNumber);
    if (!balances) return; // once one block's state is gone, so is every older one's
    const { hash: blockHash } = await audit.header(blockNumber);
    for (const [index, line] of group.entries()) {
      const { address, version, firstBlock: since } = line;
      line.baseline = { address, version, blockNumber, blockHash, balance: balances[index] ?? 0n, since };
    }
  }
}

/** Newest first. */
function byOpeningBlock(lines: Reading[]): [number, Reading[]][] {
  // The genesis block has no logs, so its balances can stand for those before it.
  const groups = groupBy(lines, ({ firstBlock }) => Math.max(0, firstBlock - 1));
  return [...groups].sort(([a], [b]) => b - a);
}

/** Where the line's next check starts. */
export function nextBaseline(audit: TokenAudit, reading: Reading): Baseline {
  const { address, version, baseline, firstBlock, at, balance } = reading;
  const balanced = differenceOf(audit, reading) === 0n;
  // An unrepaired difference keeps its baseline, so that every later check reports it again.
  if (baseline && !balanced) return baseline;
  // A balance that its recorded transfers add up to, from zero, is what a fresh deposit address has: a proof too.
  const since = baseline?.since ?? (balanced && firstBlock > audit.unreliableThrough ? firstBlock : at.number + 1);
  return { address, version, blockNumber: at.number, blockHash: at.hash, balance, since };
}
