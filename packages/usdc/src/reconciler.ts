import { type ChainWatcher, createMutex, type Logger, refuseChanges } from "@chain-watcher/core";
import { BALANCES_PER_CALL, type Reconciliation, reconcile, type TransferScan } from "@chain-watcher/evm";
import type { Notes, Outbox } from "@chain-watcher/outbox";
import { rescanAnywhere } from "./shared-rescan.ts";

const NOTE = "reconciliation";
const HOUR_MS = 3_600_000;
/** With many addresses the checks are spread out, to at most one balance call a minute on average. */
const MS_PER_CALL = 60_000;
const RETRY_MS = 5 * 60_000;
/** The stored report lists this many differences at most. */
const MAX_STORED_DIFFERENCES = 100;

/** The latest reconciliation of a watcher, by whichever process ran it. */
export async function lastReconciliation(notes: Notes): Promise<Reconciliation | null> {
  return JSON.parse((await notes.get(NOTE)) ?? "null");
}

export interface ReconcilerParts {
  watcher: ChainWatcher;
  scan: TransferScan;
  outbox: Pick<Outbox<unknown>, "books">;
  notes: Notes;
  logger: Logger;
  /** `false`: never by itself. */
  intervalMs: number | false | undefined;
  onReport(report: Reconciliation): void;
}

/** Runs reconciliations, on request and when one is due, and records them. */
export function createReconciler({ watcher, scan, outbox, notes, logger, intervalMs, onReport }: ReconcilerParts) {
  const oneAtATime = createMutex();
  let notBefore = 0;

  function run(signal: AbortSignal): Promise<Reconciliation> {
    return oneAtATime(async () => {
      // Under other settings the check would be about other wallets than the records are.
      const [stored, current] = await Promise.all([outbox.books.checkpoint(), scan.repeatable.prepare?.(signal)]);
      refuseChanges(stored?.identity ?? {}, current ?? {}, watcher.status().id);
      const rescan = (range: { fromBlock: number; toBlock: number }) => rescanAnywhere(watcher, notes, range, signal);
      const report = await reconcile({ scan, books: outbox.books, rescan, signal });
      const differences = report.differences.toSorted((a, b) => Number(a.repaired) - Number(b.repaired));
      await notes.set(NOTE, JSON.stringify({ ...report, differences: differences.slice(0, MAX_STORED_DIFFERENCES) }));
      logReport(logger, report);
      onReport(report);
      return report;
    });
  }

  function dueAt({ at, checked, unchecked, toBlock }: Reconciliation): number {
    const spread = Math.ceil((checked + unchecked) / BALANCES_PER_CALL) * MS_PER_CALL;
    return toBlock === null ? 0 : Date.parse(at) + (intervalMs || Math.max(HOUR_MS, spread));
  }

  /** Only at the tip: further back, a node without an archive has no balances to compare. */
  async function runIfDue(signal: AbortSignal): Promise<void> {
    const { lag, cursorTimestamp } = watcher.status();
    if (intervalMs === false || Date.now() < notBefore || lag !== 0 || cursorTimestamp === null) return;
    notBefore = Date.now() + Math.min(intervalMs ?? RETRY_MS, RETRY_MS);
    const last = await lastReconciliation(notes);
    if (!last || dueAt(last) <= Date.now()) await run(signal);
  }

  return { run, runIfDue };
}

function logReport(
  logger: Logger,
  { outcome, checked, unchecked, reasons, differences, toBlock }: Reconciliation,
): void {
  for (const { repaired, ...difference } of differences.slice(0, MAX_STORED_DIFFERENCES)) {
    if (repaired)
      logger.warn?.(difference, "Reconciliation found transfers that every read had left out, and recorded them");
    else
      logger.error?.(difference, "Balance mismatch: a rescan did not explain it. Reconcile against another provider.");
  }
  if (reasons.length > 0)
    logger.info?.({ checked, unchecked, toBlock }, `Reconciliation is incomplete: ${reasons.join("; ")}`);
  else if (outcome === "ok") logger.info?.({ checked, toBlock }, "Balances match the recorded transfers");
}
