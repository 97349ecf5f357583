import {
  addSpan,
  type BlockHeader,
  ChainWatcherError,
  type Checkpoint,
  cacheHeaders,
  contains,
  floorOf,
  type Span,
} from "@chain-watcher/core";
import { firstBlockOf } from "../addresses/watch-list.ts";
import { chunk } from "../logs/log-query.ts";
import type { Hex } from "../logs/parse-logs.ts";
import { fetchHeader } from "../rpc/rpc-provider.ts";
import { coverageOf, type TransferScan } from "../scans/erc20-scan.ts";
import type { Transfer } from "../scans/transfer.ts";
import type { ScanCoverage } from "../scans/transfer-reader.ts";
import type { Account, Audit } from "./audit.ts";
import { auditAccounts } from "./audit-accounts.ts";
import type { Books } from "./books.ts";
import type { Difference } from "./repair.ts";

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
  if (!coverage) {
    throw new ChainWatcherError("INVALID_OPTIONS", "reconcile needs the scan that erc20Scan or usdcBaseScan returned.");
  }
  const { tokens, direction } = await coverage.filter(options.signal);
  const { entries } = coverage.list;
  await coverage.list.sync();
  const report = emptyReport(await options.books.checkpoint());
  const run = { ...options, ...coverage, report, rescan: rescanOnce(options), budget: { calls: MAX_BISECTION_CALLS } };

  for (const { address: token, minAmount } of tokens.values()) {
    // A minimum of one atomic unit drops only transfers that move nothing.
    if (direction !== "both" || minAmount > 1n) {
      skip(report, entries.size, "the direction or minimum amount leaves out transfers that change the balance");
    } else {
      for (const addresses of chunk([...entries.keys()], ACCOUNTS_PER_AUDIT)) await auditPage(run, token, addresses);
    }
  }
  return { ...report, outcome: outcomeOf(report) };
}

type Run = ScanCoverage & Pick<Audit, "books" | "budget" | "rescan"> & { signal?: AbortSignal; report: Reconciliation };

/** A rescan covers every address and token, so the pages of one run need not repeat each other's. */
function rescanOnce({ rescan }: Pick<ReconcileOptions, "rescan">): Audit["rescan"] {
  let done: Span[] = [];
  return async (span) => {
    const fromBlock = (done.find((earlier) => contains(earlier, span.from))?.to ?? span.from - 1) + 1;
    if (fromBlock <= span.to) await rescan({ fromBlock, toBlock: span.to });
    done = addSpan(done, span);
  };
}

function emptyReport(checkpoint: Checkpoint | null | undefined): Reconciliation {
  const blocks = { fromBlock: null, toBlock: checkpoint?.blockHash ? checkpoint.blockNumber : null };
  const findings = { checked: 0, unchecked: 0, reasons: [], differences: [] };
  return { outcome: "incomplete", at: new Date().toISOString(), ...blocks, ...findings };
}

async function auditPage(run: Run, token: Hex, addresses: string[]): Promise<void> {
  const { books, pool, signal, budget, rescan, report } = run;
  // Read anew for each page, because a node may keep only the last minute's state.
  const checkpoint = await books.checkpoint();
  if (!checkpoint?.blockHash) return skip(report, addresses.length, "no block has been scanned yet");
  const accounts = await accountsOf(run, addresses, checkpoint);
  if (accounts.length === 0) return;

  const audit: Audit = {
    ...{ pool, token, signal, books, budget, rescan },
    cursor: { number: checkpoint.blockNumber, hash: checkpoint.blockHash },
    floor: verifiedFloor(checkpoint),
    prunedThrough: (await books.prunedThrough?.()) ?? -1,
    header: cacheHeaders((number) => fetchHeader(pool, number, signal)),
  };
  const { checkedSince, reasons, differences } = await auditAccounts(audit, accounts);

  report.checked += checkedSince.length;
  report.unchecked += accounts.length - checkedSince.length;
  report.differences.push(...differences);
  if (checkedSince.length > 0) report.fromBlock = Math.max(report.fromBlock ?? 0, ...checkedSince);
  for (const reason of reasons) skip(report, 0, reason);
}

/** The addresses whose transfers up to the cursor should all be on record by now. */
async function accountsOf({ list, report }: Run, addresses: string[], checkpoint: Checkpoint): Promise<Account[]> {
  // After the cursor was read, so that an address still in the book was watched all the way up to it.
  await list.sync();
  const backfilled = await list.backfilledVersion();
  const accounts: Account[] = [];
  for (const address of addresses) {
    const entry = list.entries.get(address);
    if (!entry) continue;
    const { version, fromBlock, configured } = entry;
    const firstBlock = firstBlockOf(entry, checkpoint.startBlock);
    if (firstBlock > checkpoint.blockNumber) continue;
    const fromStart = version === 0 || configured !== undefined || fromBlock !== undefined;
    if (fromBlock !== undefined && version > backfilled) skip(report, 1, "a backfill is still under way");
    else accounts.push({ address, version, firstBlock, fromStart });
  }
  return accounts;
}

/** The newest anchor up to which the records will not change, by a reorg or by a reread. */
function verifiedFloor(checkpoint: Checkpoint): BlockHeader | undefined {
  const floor = floorOf(checkpoint);
  const settled = floor >= 0 && checkpoint.unverified.every(({ from }) => from > floor);
  return settled ? checkpoint.anchors[0] : undefined;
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
