import { type Checkpoint, type Logger, parseCheckpoint } from "@chain-watcher/core";

/** Schema version 1 is upgraded this many rows at a time. */
export const ROWS_PER_UPGRADE_STEP = 20_000;

/** What schema version 1 held of a watcher. */
export interface OldWatcher {
  key: number;
  checkpoint: unknown;
  backfilledVersion: number;
  newestVersion: number;
  /** It had neither messages nor baselines. */
  keptNoRecords: boolean | number;
}

/**
 * A watcher's checkpoint for schema version 2, and the last block that its records may lack.
 * A damaged checkpoint gives nothing, and is left for its own watcher to report.
 */
export function upgradeWatcher(old: OldWatcher): { checkpoint: Checkpoint; unrecordedThrough: number } | undefined {
  try {
    const upgraded = parseCheckpoint(old.checkpoint);
    if (!upgraded) return undefined;
    const book = { ...upgraded.book, version: old.backfilledVersion, retired: old.newestVersion };
    return { checkpoint: { ...upgraded, book }, unrecordedThrough: old.keptNoRecords ? upgraded.blockNumber : -1 };
  } catch {
    return undefined;
  }
}

/** The ranges of row numbers to upgrade, up to `last`. A long upgrade says how far it is, once a second. */
export function* upgradeSteps(what: string, first: number, last: number, logger: Logger) {
  let reportedAt = performance.now();
  for (let from = first; from <= last; from += ROWS_PER_UPGRADE_STEP) {
    if (performance.now() - reportedAt >= 1_000) {
      reportedAt = performance.now();
      const percent = Math.floor((100 * (from - first)) / (last - first + 1));
      logger.warn?.(
        { percent },
        `Upgrading the database: ${percent}% of its ${what}. Stopping now would lose nothing.`,
      );
    }
    yield { from, to: from + ROWS_PER_UPGRADE_STEP - 1 };
  }
}
