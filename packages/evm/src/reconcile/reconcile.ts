import {
  type Audit,
  addSpan,
  type Books,
  ChainWatcherError,
  type Checkpoint,
  cacheHeaders,
  contains,
  parseCheckpoint,
  type Reconciliation,
  type Span,
} from "@chain-watcher/core";
import { forEachGently } from "../addresses/address-book.ts";
import type { WatchList } from "../addresses/watch-list.ts";
import { fetchHeader } from "../rpc/rpc-provider.ts";
import { type CallableScan, standaloneContext } from "../scans/callable-scan.ts";
import { emitterOf, isWanted, type WatchedToken } from "../scans/decode-transfers.ts";
import type { Transfer } from "../scans/transfer.ts";
import type { Coverage, TransferReader } from "../scans/transfer-reader.ts";
import type { Account, TokenAudit } from "./audit.ts";
import { auditToken } from "./audit-token.ts";
import { BALANCES_PER_CALL } from "./read-balances.ts";

const HOUR_MS = 3_600_000;
/** With many addresses the checks are spread out, to at most one balance call a minute on average. */
const MS_PER_CALL = 60_000;
const MAX_BLOCKS_PER_READ = 64_000;

/** The options of {@link reconcile}. */
export interface ReconcileOptions<Found extends Transfer = Transfer> {
  /** The watcher's `erc20Scan` or `usdcBaseScan`. */
  scan: CallableScan<Found>;
  books: Books;
  /** Usually `watcher.rescan`. */
  rescan(range: { fromBlock: number; toBlock: number }): Promise<void>;
  signal?: AbortSignal | undefined;
}

/**
 * `watcher.reconcile()` for books of your own: checks, for each watched address, that the change in `balanceOf` up to
 * the cursor equals its recorded transfers. A difference is bisected to its blocks, which are rescanned.
 *
 * @example
 * const { outcome } = await reconcile({ scan, books, rescan: watcher.rescan });
 */
export async function reconcile<Found extends Transfer>(options: ReconcileOptions<Found>): Promise<Reconciliation> {
  const { scan, books, signal = new AbortController().signal } = options;
  const { audit } = scan?.toSource?.({ provider: { request() {} }, blockRange: undefined }) ?? {};
  if (audit)
    return audit.run({ books, signal, rescan: ({ from, to }) => options.rescan({ fromBlock: from, toBlock: to }) });
  throw new ChainWatcherError("INVALID_OPTIONS", "reconcile needs the scan that erc20Scan or usdcBaseScan returned.");
}

type Host = Parameters<Audit["run"]>[0];

/** The check of a transfer scan's balances. It catches logs that every read left out. */
export function createAudit(coverage: Coverage, reader: TransferReader, intervalMs: number | false | undefined): Audit {
  return {
    run: (host) => runAudit(coverage, reader, { ...host, rescan: rescanOnce(host.rescan) }),
    intervalMs(last) {
      const spreadMs = Math.ceil(((last?.checked ?? 0) + (last?.unchecked ?? 0)) / BALANCES_PER_CALL) * MS_PER_CALL;
      return intervalMs === false ? Number.POSITIVE_INFINITY : (intervalMs ?? Math.max(HOUR_MS, spreadMs));
    },
  };
}

async function runAudit(coverage: Coverage, reader: TransferReader, host: Host): Promise<Reconciliation> {
  const { books, signal } = host;
  const { pool, list } = coverage;
  const { tokens } = await coverage.filter(signal);
  const report: Reconciliation = {
    ...{ outcome: "incomplete", at: new Date().toISOString(), fromBlock: null, toBlock: null },
    ...{ checked: 0, unchecked: 0, reasons: [], differences: [] },
  };
  for (const watched of tokens.values()) {
    const checkpoint = parseCheckpoint(await books.checkpoint());
    // After the cursor was read, so that an address still in the book was watched all the way up to it.
    await list.sync();
    const { accounts, skipped, reason } = await accountsOf(list, checkpoint);
    report.unchecked += skipped;
    if (reason) report.reasons.push(reason);
    if (!checkpoint?.blockHash) continue;
    report.toBlock ??= checkpoint.blockNumber;
    const audit: TokenAudit = {
      ...{ ...host, pool, watched, token: watched.address },
      unreliableThrough: Math.max((await books.prunedThrough?.()) ?? -1, (checkpoint.reconfigured?.from ?? 0) - 1),
      header: cacheHeaders((number) => fetchHeader(pool, number, signal)),
      readLeftOut: leftOutReader(coverage, reader, watched, checkpoint, signal),
    };
    const result = await auditToken(audit, accounts, { number: checkpoint.blockNumber, hash: checkpoint.blockHash });
    report.checked += result.checked;
    report.unchecked += accounts.length - result.checked;
    report.reasons.push(...result.reasons);
    report.differences = report.differences.concat(result.differences);
    if (result.since !== undefined) report.fromBlock = Math.max(report.fromBlock ?? 0, result.since);
  }
  return { ...report, reasons: [...new Set(report.reasons)], outcome: outcomeOf(report) };
}

/** A rescan covers every token, so one token's need not repeat another's. */
function rescanOnce(rescan: Host["rescan"]): Host["rescan"] {
  let done: Span[] = [];
  return async (span) => {
    const from = (done.find((earlier) => contains(earlier, span.from))?.to ?? span.from - 1) + 1;
    if (from <= span.to) await rescan({ from, to: span.to });
    done = addSpan(done, span);
  };
}

/** The addresses whose transfers up to the cursor should all be on record by now. */
async function accountsOf(list: WatchList, checkpoint: Checkpoint | undefined) {
  const accounts: Account[] = [];
  const everyone = list.members(Number.POSITIVE_INFINITY).size;
  if (!checkpoint?.blockHash) return { accounts, skipped: everyone, reason: "no block has been scanned yet" };
  const { jobs, book, blockNumber, startBlock, reconfigured } = checkpoint;
  if (jobs.some(({ kind }) => kind === "retry"))
    return { accounts, skipped: everyone, reason: "a parked event is not on record yet" };
  const backfills = jobs.flatMap((job) => (job.kind === "backfill" ? (job.addedAfter ?? -1) : []));
  const backfilled = Math.min(book.version, ...backfills);

  let skipped = 0;
  await forEachGently(list.addresses(), (address) => {
    const entry = list.lookUp(address, startBlock);
    if (!entry || entry.removed || entry.first > blockNumber) return;
    const { version, fromBlock } = entry;
    const fromStart = fromBlock === entry.first || list.isConfigured(address);
    const firstBlock = Math.max(entry.first, reconfigured?.from ?? 0);
    if (backfilled < 0 || (fromBlock !== undefined && version > backfilled)) skipped++;
    else accounts.push({ address, version, firstBlock, fromStart });
  });
  return { accounts, skipped, reason: skipped > 0 ? "a backfill is still under way" : undefined };
}

function leftOutReader(
  { pool, direction, filter }: Coverage,
  reader: TransferReader,
  token: WatchedToken,
  { startBlock, finalBlock }: Checkpoint,
  signal: AbortSignal,
): TokenAudit["readLeftOut"] {
  // A minimum of one atomic unit drops only transfers that move nothing.
  if (direction === "both" && token.minAmount <= 1n) return undefined;
  const isLeftOut = (transfer: Transfer) =>
    !isWanted(direction, token.minAmount, transfer.direction, BigInt(transfer.amountAtomic));
  return async function* (addresses, { from: first, to: last }) {
    const tokens = new Map([[emitterOf(token), { ...token, minAmount: 1n }]]);
    const everything = { ...(await filter(signal)), tokens, direction: "both" } as const;
    const wanted = new Set(addresses);
    const members = {
      size: wanted.size,
      has: (address: string) => wanted.has(address),
      mayHave: () => true,
      list: () => addresses,
    };
    for (let from = first; from <= last; ) {
      const to = Math.min(last, from + MAX_BLOCKS_PER_READ - 1);
      const context = {
        ...standaloneContext(pool, signal),
        startBlock,
        settledBlock: finalBlock,
      };
      const { records, through } = await reader.readFor(everything, members, { from, to }, context);
      yield { span: { from, to: through }, transfers: records.filter(isLeftOut) };
      from = through + 1;
    }
  };
}

function outcomeOf({ differences, reasons }: Reconciliation): Reconciliation["outcome"] {
  if (differences.some(({ repaired }) => !repaired)) return "mismatch";
  if (reasons.length > 0) return "incomplete";
  return differences.length > 0 ? "repaired" : "ok";
}
