import type { Ledger } from "./ledger.ts";
import type { Monitor } from "./monitor.ts";
import type { ChainReader } from "./provider.ts";
import type { ChainWatcherOptions, Settings } from "./settings.ts";

/** The parts that every step of one watcher works with. */
export interface Loop<Record, Tx> {
  adapters: ChainWatcherOptions<Record, Tx>;
  settings: Settings;
  reader: ChainReader;
  ledger: Ledger<Tx>;
  monitor: Monitor;
  breathe(): Promise<void>;
}
