import type { Baseline, Checkpoint, RememberedEvent } from "@chain-watcher/core";
import type { AddressChange } from "@chain-watcher/evm";
import type { History } from "../records/rows.ts";

/** The tables that hold a watcher's rows. */
export const TABLES = [
  "records",
  "webhooks",
  "memory",
  "addresses",
  "address_history",
  "baselines",
  "notes",
  "tombstones",
] as const;
export type RowCounts = Record<(typeof TABLES)[number], number>;

/** All that a database holds of one watcher, on its way to another database. The lists come in pages. */
export interface ExportedWatcher {
  id: string;
  checkpoint: Checkpoint | undefined;
  messageCount: number;
  prunedThrough: number;
  /** What the source counts, for the target to check. */
  counts: RowCounts;
  histories: Iterable<History[]>;
  events: Iterable<RememberedEvent[]>;
  addresses: Iterable<AddressChange[]>;
  baselines: Iterable<(Baseline & { token: string })[]>;
  notes: Iterable<{ key: string; value: string }[]>;
  /** In hex. */
  tombstones: Iterable<string[]>;
}
