import { ChainWatcherError, requireHeader } from "@chain-watcher/core";
import { fetchHeader } from "../rpc/rpc-provider.ts";
import { type Account, type Audit, addressesOf, addUp, differenceOf, type Line } from "./audit.ts";
import { loadBaselines, nextBaseline, openBaselines } from "./baselines.ts";
import { readBalances } from "./read-balances.ts";
import { type Difference, repair } from "./repair.ts";

interface AuditResult {
  /** The first block covered, for each account that could be checked. */
  checkedSince: number[];
  /** What could not be done. */
  reasons: string[];
  differences: Difference[];
}

/** Checks some accounts at the audit's cursor, repairs what it can, and moves their baselines up. */
export async function auditAccounts(audit: Audit, accounts: Account[]): Promise<AuditResult> {
  const { books, token, cursor } = audit;
  const lines = await drawUp(audit, accounts);
  if (!lines) {
    const reason = `no endpoint has the token's state at block ${cursor.number}, the cursor`;
    return { checkedSince: [], differences: [], reasons: [reason] };
  }
  await confirmBalances(audit, lines.filter(differenceOf));
  await assertCursorStands(audit);
  const differing = lines.filter(differenceOf);
  const { differences, failure } = await repair(audit, differing);
  if (differing.length > 0) await assertCursorStands(audit);

  // A first baseline would bury what the failed rescan might have found.
  const decided = lines.filter((line) => !failure || line.baseline || differenceOf(line) === 0n);
  const baselines = decided.map((line) => nextBaseline(audit, line));
  await books.saveBaselines(token, baselines);

  const checkedSince = baselines.map(({ since }) => since).filter((since) => since <= cursor.number);
  const reasons = failure ? [failure] : [];
  if (checkedSince.length < decided.length) {
    reasons.push("no opening balance is available, so checks begin after the current cursor");
  }
  return { checkedSince, differences, reasons };
}

async function drawUp(audit: Audit, accounts: Account[]): Promise<Line[] | undefined> {
  // The cursor's state first: a node that keeps little history is about to drop it.
  const balances = await readBalances(audit, addressesOf(accounts), audit.cursor.number);
  if (!balances) return undefined;
  const baselines = await loadBaselines(audit, accounts);
  const lines = accounts.map((account, index): Line => {
    const baseline = baselines.get(account.address);
    return { ...account, baseline, balance: balances[index] ?? 0n, change: 0n, finalChange: 0n };
  });
  await addUp(audit, lines);
  await openBaselines(audit, lines);
  return lines;
}

/** A balance carries no block hash, so one from a replica on another fork only shows by not being repeated. */
async function confirmBalances(audit: Audit, lines: Line[]): Promise<void> {
  const again = (await readBalances(audit, addressesOf(lines), audit.cursor.number)) ?? [];
  if (again.every((balance, index) => balance === lines[index]?.balance)) return;
  const message = `The provider gave two different balances for block ${audit.cursor.number}. Reconcile again.`;
  throw new ChainWatcherError("INCONSISTENT_ANSWER", message);
}

async function assertCursorStands({ pool, books, cursor, signal }: Audit): Promise<void> {
  const { hash } = requireHeader(await fetchHeader(pool, cursor.number, signal), cursor.number);
  const rewound = ((await books.checkpoint())?.blockNumber ?? -1) < cursor.number;
  if (hash === cursor.hash && !rewound) return;
  const message = `A reorg or rewind reached block ${cursor.number}, the cursor. Reconcile again once the watcher has caught up.`;
  throw new ChainWatcherError("INCONSISTENT_ANSWER", message);
}
