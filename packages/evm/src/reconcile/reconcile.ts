import { ChainWatcherError, cacheHeaders, floorOf, type Span } from "@chain-watcher/core";
import { firstBlockOf } from "../addresses/watch-list.ts";
import { chunk } from "../logs/log-query.ts";
import { fetchHeader } from "../rpc/rpc-provider.ts";
import { coverageOf, type ScanCoverage, type TransferScan } from "../scans/erc20-scan.ts";
import type { Token } from "../scans/tokens.ts";
import type { Transfer } from "../scans/transfer.ts";
import { auditAccounts, type Difference, type Repair } from "./audit-accounts.ts";
import type { Account } from "./baselines.ts";
import type { Books } from "./books.ts";

const ACCOUNTS_PER_AUDIT = 10_000;
const MAX_BISECTION_CALLS = 500;

/** The result of comparing balances with recorded transfers. */
export interface Reconciliation {
  /**
   * - `ok`: every address was checked, and matched.
   * - `repaired`: the same, after a rescan found what was missing.
   * - `mismatch`: a difference remains.
   * - `incomplete`: not every address could be checked. `reasons` says why.
   */
  outcome: "ok" | "repaired" | "mismatch" | "incomplete";
  /** An ISO time. */
  at: string;
  /** Every checked address is proven from this block on; some perhaps from earlier. */
  fromBlock: number | null;
  /** The cursor when the check began. */
  toBlock: number | null;
  /** Counted once per token. */
  checked: number;
  unchecked: number;
  reasons: string[];
  differences: Difference[];
}

/** The options of {@link reconcile}. */
export interface ReconcileOptions<Found extends Transfer = Transfer> {
  /** The watcher's `erc20Scan` or `usdcBaseScan`. */
  scan: TransferScan<Found>;
  books: Books;
  /** Usually `watcher.rescan`. */
  rescan(range: { fromBlock: number; toBlock: number }): Promise<void>;
  signal?: AbortSignal | undefined;
}

/**
 * Checks, for each watched address, that the change in `balanceOf` up to the cursor equals its recorded transfers.
 * A difference is bisected to its blocks, which are rescanned. This catches logs that every read left out.
 *
 * @example
 * const { outcome } = await reconcile({ scan, books: outbox.books, rescan: watcher.rescan });
 */
export async function reconcile<Found extends Transfer>(options: ReconcileOptions<Found>): Promise<Reconciliation> {
  const coverage = coverageOf.get(options.scan);
  if (!coverage)
    throw new ChainWatcherError("INVALID_OPTIONS", "reconcile needs the scan that erc20Scan or usdcBaseScan returned.");
  const { tokens, direction } = await coverage.filter(options.signal);
  await coverage.list.sync();
  const checkpoint = await options.books.checkpoint();
  const report: Reconciliation = {
    outcome: "incomplete",
    at: new Date().toISOString(),
    fromBlock: null,
    toBlock: checkpoint?.blockHash ? checkpoint.blockNumber : null,
    checked: 0,
    unchecked: 0,
    reasons: [],
    differences: [],
  };

  const rescan = ({ from, to }: Span) => options.rescan({ fromBlock: from, toBlock: to });
  const repair = { rescan, budget: { calls: MAX_BISECTION_CALLS } };
  for (const token of tokens.values()) {
    // A minimum of one atomic unit drops only transfers that move nothing.
    if (direction !== "both" || token.minAmount > 1n) {
      skip(
        report,
        coverage.list.entries.size,
        "the direction or minimum amount leaves out transfers that change the balance",
      );
      continue;
    }
    for (const addresses of chunk([...coverage.list.entries.keys()], ACCOUNTS_PER_AUDIT)) {
      await auditPage(options, coverage, token, addresses, repair, report);
    }
  }
  return { ...report, outcome: outcomeOf(report) };
}

async function auditPage(
  { books, signal }: Pick<ReconcileOptions, "books" | "signal">,
  { pool, list }: ScanCoverage,
  token: Token,
  addresses: string[],
  repair: Repair,
  report: Reconciliation,
): Promise<void> {
  // Read anew for each page, because a node may keep only the last minute's state.
  const checkpoint = await books.checkpoint();
  if (!checkpoint?.blockHash) return skip(report, addresses.length, "no block has been scanned yet");
  const backfilled = await list.backfilledVersion();
  const cursor = { number: checkpoint.blockNumber, hash: checkpoint.blockHash };

  const accounts: Account[] = [];
  for (const address of addresses) {
    const entry = list.entries.get(address);
    const firstBlock = entry ? firstBlockOf(entry, checkpoint.startBlock) : Number.POSITIVE_INFINITY;
    if (!entry || firstBlock > cursor.number) continue;
    const { version, fromBlock, configured } = entry;
    if (fromBlock !== undefined && version > backfilled) skip(report, 1, "a backfill is still under way");
    else
      accounts.push({
        address,
        version,
        firstBlock,
        fromStart: version === 0 || !!configured || fromBlock !== undefined,
      });
  }
  if (accounts.length === 0) return;

  const header = cacheHeaders((number) => fetchHeader(pool, number, signal));
  const prunedThrough = (await books.prunedThrough?.()) ?? -1;
  const floor = floorOf(checkpoint) >= 0 ? checkpoint.anchors[0] : undefined;
  const audit = { pool, token: token.address, signal, books, cursor, prunedThrough, header };
  const { checkedSince, unchecked, differences } = await auditAccounts(audit, accounts, floor, repair);

  report.checked += checkedSince.length;
  report.differences.push(...differences);
  if (checkedSince.length > 0) report.fromBlock = Math.max(report.fromBlock ?? 0, ...checkedSince);
  if (unchecked) skip(report, accounts.length - checkedSince.length, unchecked);
}

function skip(report: Reconciliation, addresses: number, reason: string): void {
  report.unchecked += addresses;
  if (!report.reasons.includes(reason)) report.reasons.push(reason);
}

function outcomeOf({ differences, reasons }: Reconciliation): Reconciliation["outcome"] {
  if (differences.some(({ repaired }) => !repaired)) return "mismatch";
  if (reasons.length > 0) return "incomplete";
  return differences.length > 0 ? "repaired" : "ok";
}
