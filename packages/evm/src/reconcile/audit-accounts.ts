import { addSpan, type BlockHeader, ChainWatcherError, requireHeader, type Span } from "@chain-watcher/core";
import { fetchHeader } from "../rpc/rpc-provider.ts";
import { type Account, type Audit, findBaselines } from "./baselines.ts";
import { bisect } from "./bisect.ts";
import { type Baseline, forEachChange } from "./books.ts";
import { readBalances } from "./read-balances.ts";

/** An address whose balance did not match its recorded transfers. */
export interface Difference {
  token: string;
  address: string;
  /** The chain's balance minus the recorded one, in atomic units. Positive: incoming money is missing from the records. */
  amountAtomic: string;
  /** Where it arose. These blocks were rescanned. */
  blocks: Span[];
  repaired: boolean;
}

export interface AuditResult {
  /** The first block covered, for each account that could be checked. */
  checkedSince: number[];
  unchecked: string | undefined;
  differences: Difference[];
}

export interface Repair {
  rescan(span: Span): Promise<void>;
  budget: { calls: number };
}

interface Line extends Account {
  baseline: Baseline | undefined;
  balance: bigint;
  /** The recorded change since the baseline, and the part of it up to the newest final anchor. */
  change: bigint;
  finalChange: bigint;
}

const differenceOf = ({ balance, baseline, change }: Line): bigint => balance - (baseline?.balance ?? 0n) - change;

/** Checks some accounts at the audit's cursor, repairs what it can, and moves their baselines up to `floor`. */
export async function auditAccounts(
  audit: Audit,
  accounts: Account[],
  floor: BlockHeader | undefined,
  repair: Repair,
): Promise<AuditResult> {
  const { books, token, cursor } = audit;
  // The cursor's state first: a node that keeps little history is about to drop it.
  const balances = await readBalances(
    audit,
    accounts.map(({ address }) => address),
    cursor.number,
  );
  if (!balances) {
    return {
      checkedSince: [],
      differences: [],
      unchecked: `no endpoint has the state of block ${cursor.number}, the cursor`,
    };
  }
  const baselines = await findBaselines(audit, accounts);
  const lines = accounts.map((account, index): Line => {
    const baseline = baselines.get(account.address);
    return { ...account, baseline, balance: balances[index] ?? 0n, change: 0n, finalChange: 0n };
  });
  await addUp(audit, lines, floor);
  await assertCursorStands(audit);
  const differences = await repairDifferences(audit, lines, floor, repair);

  const settled = lines.map((line) => ({ line, next: nextBaseline(audit, line, floor) }));
  await books.saveBaselines(
    token,
    settled.map(({ next }) => next),
  );
  const checkedSince = settled.map(({ next }) => next.since).filter((since) => since <= cursor.number);
  const reason = "no opening balance is available, so checks begin after the current cursor";
  return { checkedSince, differences, unchecked: checkedSince.length < lines.length ? reason : undefined };
}

async function addUp({ books, token, cursor }: Audit, lines: Line[], floor: BlockHeader | undefined): Promise<void> {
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

async function assertCursorStands({ pool, cursor, signal }: Audit): Promise<void> {
  if (requireHeader(await fetchHeader(pool, cursor.number, signal), cursor.number).hash === cursor.hash) return;
  const message = `A reorg replaced block ${cursor.number}, the cursor. Reconcile again once the watcher has rewound.`;
  throw new ChainWatcherError("INCONSISTENT_ANSWER", message);
}

async function repairDifferences(
  audit: Audit,
  lines: Line[],
  floor: BlockHeader | undefined,
  { rescan, budget }: Repair,
) {
  const found: { line: Line; amount: bigint; blocks: Span[] }[] = [];
  for (const line of lines) {
    const amount = differenceOf(line);
    if (line.baseline && amount !== 0n)
      found.push({ line, amount, blocks: await bisect(audit, line.baseline, amount, budget) });
  }
  if (found.length === 0) return [];

  for (const span of found.flatMap(({ blocks }) => blocks).reduce<Span[]>(addSpan, [])) await rescan(span);
  await addUp(
    audit,
    found.map(({ line }) => line),
    floor,
  );
  await assertCursorStands(audit);
  return found.map(({ line, amount, blocks }): Difference => {
    return {
      token: audit.token,
      address: line.address,
      amountAtomic: String(amount),
      blocks,
      repaired: differenceOf(line) === 0n,
    };
  });
}

function nextBaseline({ cursor, prunedThrough }: Audit, line: Line, floor: BlockHeader | undefined): Baseline {
  const { address, version, baseline, firstBlock } = line;
  const balanced = differenceOf(line) === 0n;
  if (!baseline) {
    // A balance that its recorded transfers add up to, from zero, is what a fresh deposit address has: that is a proof too.
    const since = balanced && firstBlock > prunedThrough ? firstBlock : cursor.number + 1;
    return { address, version, blockNumber: cursor.number, blockHash: cursor.hash, balance: line.balance, since };
  }
  // An unrepaired difference keeps its baseline, so that every later check reports it again.
  if (!balanced || !floor || floor.number <= baseline.blockNumber) return baseline;
  return {
    ...baseline,
    blockNumber: floor.number,
    blockHash: floor.hash,
    balance: baseline.balance + line.finalChange,
  };
}
