import {
  type BlockHeader,
  ChainWatcherError,
  createBreather,
  type Difference,
  requireHeader,
} from "@chain-watcher/core";
import { chunk } from "../logs/log-query.ts";
import { fetchHeader } from "../rpc/rpc-provider.ts";
import {
  type Account,
  addChange,
  addressesOf,
  differenceOf,
  firstOf,
  forEachRecordedChange,
  type Line,
  type Reading,
  type TokenAudit,
} from "./audit.ts";
import { loadLines, nextBaseline, openBaselines } from "./baselines.ts";
import { readBalances } from "./read-balances.ts";
import { repair } from "./repair.ts";

/** Each page is read at the cursor as it then stands, because a node may keep only the last minute's state. */
const ACCOUNTS_PER_PAGE = 5_000;

export interface TokenResult {
  /** How many accounts could be checked, and the first block from which all of those are covered. */
  checked: number;
  since: number | undefined;
  /** What could not be done. */
  reasons: string[];
  differences: Difference[];
}

/** Checks one token's accounts, repairs what it can, and moves their baselines up. Each record is read about once. */
export async function auditToken(audit: TokenAudit, accounts: Account[], cursor: BlockHeader): Promise<TokenResult> {
  const result: TokenResult = { checked: 0, since: undefined, reasons: [], differences: [] };
  const breathe = createBreather();
  const pages: Line[][] = [];
  const lines = new Map<string, Line>();
  let from = Number.POSITIVE_INFINITY;
  for (const page of chunk(accounts, ACCOUNTS_PER_PAGE)) {
    pages.push(await loadLines(audit, page, cursor.number));
    for (const line of pages.at(-1) ?? []) {
      lines.set(line.address, line);
      from = Math.min(from, firstOf(line));
    }
    await breathe();
  }
  await forEachRecordedChange(audit, { from, to: cursor.number }, lines, addChange);

  const differing: Reading[] = [];
  let at = cursor;
  for (const page of pages) {
    const previous = at;
    at = await cursorAfter(audit, previous);
    const readings = await readPage(audit, page, at, () => {
      return forEachRecordedChange(audit, { from: previous.number + 1, to: at.number }, lines, addChange);
    });
    if (!readings) result.reasons.push(`no endpoint has the token's state at block ${at.number}, the cursor`);
    const differs = (reading: Reading) => differenceOf(audit, reading) !== 0n;
    differing.push(...(readings?.filter(differs) ?? []));
    await settle(audit, readings?.filter((reading) => !differs(reading)) ?? [], result);
    await breathe();
  }
  if (differing.length === 0) return result;

  const { differences, failure } = await repair(audit, differing);
  await cursorAfter(audit, at);
  // A first baseline would bury what the failed rescan might have found.
  const decided = differing.filter((line) => !failure || line.baseline || differenceOf(audit, line) === 0n);
  for (const page of chunk(decided, ACCOUNTS_PER_PAGE)) await settle(audit, page, result);
  return { ...result, differences, reasons: failure ? [...result.reasons, failure] : result.reasons };
}

/** The balances go first: a node that keeps little history is about to drop them. */
async function readPage(audit: TokenAudit, lines: Line[], at: BlockHeader, catchUp: () => Promise<void>) {
  const balances = await readBalances(audit, addressesOf(lines), at.number);
  await catchUp();
  if (!balances) return undefined;
  const readings = lines.map((line, index): Reading => ({ ...line, at, balance: balances[index] ?? 0n }));
  await openBaselines(audit, readings);
  await confirmBalances(
    audit,
    readings.filter((reading) => differenceOf(audit, reading)),
    at,
  );
  await cursorAfter(audit, at);
  return readings;
}

/** A balance carries no block hash, so one from a replica on another fork only shows by not being repeated. */
async function confirmBalances(audit: TokenAudit, readings: Reading[], at: BlockHeader): Promise<void> {
  const again = (await readBalances(audit, addressesOf(readings), at.number)) ?? [];
  if (again.every((balance, index) => balance === readings[index]?.balance)) return;
  const message = `The provider gave two different balances for block ${at.number}. Reconcile again.`;
  throw new ChainWatcherError("INCONSISTENT_ANSWER", message);
}

/** The cursor now, provided that it has only moved on from `earlier`. */
async function cursorAfter({ pool, books, signal }: TokenAudit, earlier: BlockHeader): Promise<BlockHeader> {
  const checkpoint = await books.checkpoint();
  const { hash } = requireHeader(await fetchHeader(pool, earlier.number, signal), earlier.number);
  if (hash === earlier.hash && checkpoint?.blockHash && checkpoint.blockNumber >= earlier.number) {
    return { number: checkpoint.blockNumber, hash: checkpoint.blockHash };
  }
  const message = `A reorg or rewind reached block ${earlier.number}, the cursor. Reconcile again once the watcher has caught up.`;
  throw new ChainWatcherError("INCONSISTENT_ANSWER", message);
}

async function settle(audit: TokenAudit, readings: Reading[], result: TokenResult): Promise<void> {
  const baselines = readings.map((reading) => nextBaseline(audit, reading));
  if (baselines.length > 0) await audit.books.saveBaselines(audit.token, baselines);
  const proven = baselines.filter(({ since }, index) => since <= (readings[index] as Reading).at.number);
  result.checked += proven.length;
  for (const { since } of proven) result.since = Math.max(result.since ?? 0, since);
  if (proven.length < baselines.length) {
    result.reasons.push(
      "no opening balance is available, so checks begin after the current cursor: reconcile again later",
    );
  }
}
