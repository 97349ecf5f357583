import { type Account, type Audit, addressesOf, differenceOf, hasAllRecords, type Line } from "./audit.ts";
import type { Baseline } from "./books.ts";
import { readBalances } from "./read-balances.ts";

/** Each first block costs two calls. Past this many, addresses that add up from zero are taken to have opened empty. */
const MAX_OPENINGS = 16;

/** The accounts' stored baselines that still hold. */
export async function loadBaselines(audit: Audit, accounts: readonly Account[]): Promise<Map<string, Baseline>> {
  const { books, token, cursor, prunedThrough, header } = audit;
  const versions = new Map(accounts.map(({ address, version }) => [address, version]));
  const baselines = new Map<string, Baseline>();
  for (const baseline of await books.loadBaselines(token, addressesOf(accounts))) {
    const { address, version, blockNumber, blockHash } = baseline;
    const usable = version === versions.get(address) && blockNumber <= cursor.number && blockNumber >= prunedThrough;
    if (usable && (await header(blockNumber)).hash === blockHash) baselines.set(address, baseline);
  }
  return baselines;
}

/** Gives the lines that have no baseline their opening balance, as far as a node still has it. */
export async function openBaselines(audit: Audit, lines: readonly Line[]): Promise<void> {
  const lacking = lines.filter((line) => !line.baseline && hasAllRecords(audit, line));
  const all = byOpeningBlock(lacking);
  const groups = all.length <= MAX_OPENINGS ? all : byOpeningBlock(lacking.filter(differenceOf));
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
function byOpeningBlock(lines: Line[]): [number, Line[]][] {
  const groups = new Map<number, Line[]>();
  for (const line of lines) {
    // The genesis block has no logs, so its balances can stand for those before it.
    const opening = Math.max(0, line.firstBlock - 1);
    if (!groups.get(opening)?.push(line)) groups.set(opening, [line]);
  }
  return [...groups].sort(([a], [b]) => b - a);
}

/** Where the line's next check starts. */
export function nextBaseline({ cursor, floor, prunedThrough }: Audit, line: Line): Baseline {
  const { address, version, baseline, firstBlock } = line;
  const balanced = differenceOf(line) === 0n;
  if (!baseline) {
    // A balance that its recorded transfers add up to, from zero, is what a fresh deposit address has: a proof too.
    const since = balanced && firstBlock > prunedThrough ? firstBlock : cursor.number + 1;
    return { address, version, blockNumber: cursor.number, blockHash: cursor.hash, balance: line.balance, since };
  }
  // An unrepaired difference keeps its baseline, so that every later check reports it again.
  if (!balanced || !floor || floor.number <= baseline.blockNumber) return baseline;
  const balance = baseline.balance + line.finalChange;
  return { ...baseline, blockNumber: floor.number, blockHash: floor.hash, balance };
}
