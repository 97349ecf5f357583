import type { ChainWatcher, Subscribe } from "@chain-watcher/core";
import type { Outbox } from "@chain-watcher/outbox";
import type { UsdcWatcherEvents } from "@chain-watcher/usdc";
import type { LiveStatus } from "../status/status-note.ts";

/** Either watcher, as the code that runs and observes it sees it. */
export interface RunnableWatcher extends Pick<ChainWatcher, "start" | "finished" | "stop" | "runOnce" | "catchUp"> {
  liveStatus(): LiveStatus;
  /** A watcher of logs never emits the events of delivery. */
  on: Subscribe<UsdcWatcherEvents>;
  outbox?: Outbox<unknown>;
}
