import type { Reconciliation } from "../adapters/books.ts";
import type { Checkpoint } from "../memory/checkpoint.ts";
import type { Reorg, Settings } from "../settings.ts";
import { createEmitter, type Emitter } from "../support/emitter.ts";
import type { ChainWatcherError } from "../support/errors.ts";
import type { Span } from "../support/spans.ts";
import { type ChainView, REPLICA_LAG } from "../tip/chain-view.ts";
import { STUCK_AFTER, storedStatus, stuckJobsAlert, type WatcherState, type WatcherStatus } from "./status.ts";

const MIN_STALL_MS = 5 * 60_000;

/** What `watcher.on()` can listen for. */
export interface WatcherEvents<Record = unknown> {
  /** A record is in a block that is not confirmed yet. It is a hint: never credit it. */
  seen: { record: Record; eventId: string };
  /** A range was committed. */
  progress: { cursor: number; lag: number; records: number };
  reorg: Reorg;
  revert: { eventId: string };
  /** A second read found an event that the provider had left out. */
  healed: { eventId: string; blockNumber: number };
  /** Balances were compared with the records. */
  reconciled: Reconciliation;
  stalled: WatcherStatus;
  /** Any failure. Unless it is `retryable`, or came from behind the cursor, the watcher has stopped. */
  error: ChainWatcherError;
}

/** What the monitor reads when it is asked, rather than being told. */
export interface Probe {
  checkpoint(): Checkpoint | undefined;
  firstAddedBlock(): number;
  /** The call into the user's code that is under way. */
  busyWith(): string | undefined;
}

export type Phase = "stopped" | "running" | "standby" | "retrying" | "halted";

/** Keeps the facts behind `status()`, and tells the logger and the listeners what happens. */
export class Monitor {
  readonly events: Emitter<WatcherEvents>;
  view: ChainView | undefined;
  /** Failures in a row of `onFinal` and `onVerified`. */
  settleFailures = 0;

  readonly #settings: Settings;
  readonly #probe: Probe;
  #phase: Phase = "stopped";
  #lastError: WatcherStatus["lastError"] = null;
  #advancedAt = performance.now();
  /** Each trouble is logged once, until it has passed. */
  #reported = new Set<string>();

  constructor(settings: Settings, probe: Probe) {
    this.#settings = settings;
    this.#probe = probe;
    this.events = createEmitter(settings.logger);
  }

  get phase(): Phase {
    return this.#phase;
  }

  set phase(phase: Phase) {
    const before = this.#phase;
    this.#phase = phase;
    if (phase === before) return;
    if (phase === "standby") this.#log("warn", {}, "Standing by: another replica is scanning");
    if (before === "standby" && phase === "running") this.#log("info", {}, "Took over the scan");
    if (before !== "running" && before !== "retrying") this.#advancedAt = performance.now();
  }

  status(): WatcherStatus {
    const stored = storedStatus(this.#probe.checkpoint(), this.#probe.firstAddedBlock());
    const lag = this.view && stored.cursor !== null ? Math.max(0, this.view.confirmed - stored.cursor) : null;
    const state = this.#state(lag);
    const stuck = [stuckJobsAlert(stored), this.#settleAlert()].filter((alert) => alert !== undefined);
    return {
      id: this.#settings.id,
      state,
      healthy: !["stopped", "halted", "stalled"].includes(state) && stuck.length === 0,
      alerts: [...stuck, ...Object.values(this.#troubles(state))],
      ...stored,
      head: this.view?.head ?? null,
      lag,
      lastError: this.#lastError,
    };
  }

  #state(lag: number | null): WatcherState {
    if (this.#phase !== "running" && this.#phase !== "retrying") return this.#phase;
    const patienceMs = Math.max(MIN_STALL_MS, 4 * this.#settings.pollIntervalMs);
    if (performance.now() - this.#advancedAt > patienceMs) return "stalled";
    if (this.#phase === "retrying") return this.#phase;
    return lag === 0 ? "following" : "catching-up";
  }

  #settleAlert(): string | undefined {
    if (this.settleFailures < STUCK_AFTER) return undefined;
    return "onFinal or onVerified keeps failing, so verifiedBlock stands still. See the last error.";
  }

  #troubles(state: WatcherState): { stall?: string; cursor?: string; finality?: string; settings?: string } {
    const { blockNumber: cursor = -1, finalBlock = -1, finalMovedAt, jobs = [] } = this.#probe.checkpoint() ?? {};
    const { head = cursor, final = Number.POSITIVE_INFINITY } = this.view ?? {};
    const [busyWith, stillFor] = [this.#probe.busyWith(), final > finalBlock ? 0 : head - (finalMovedAt ?? head)];
    const waiting = jobs.find(({ kind }) => kind === "reconfigure");
    return {
      ...(state === "stalled" && {
        stall: `The cursor has stalled. ${busyWith ? `${busyWith} has not finished.` : "Check the last error, and the provider."}`,
      }),
      ...(cursor > head + REPLICA_LAG && {
        cursor: `The cursor, ${cursor}, is beyond the head, so nothing is scanned. Check the start block and the provider, and whether the chain was reset.`,
      }),
      ...(waiting && {
        settings: `New settings wait as job ${waiting.id}, and no later block is verified. Stop every watcher that has the old ones and start one with the new, or drop the job.`,
      }),
      ...(stillFor > this.#settings.finalityDepth && {
        finality: `The provider's finalized block has stood at ${final} while the head ran on, so nothing becomes final. Check the chain's status, or use another provider.`,
      }),
    };
  }

  /** Logs what has gone wrong since the last call. It runs on a timer too, since a handler that hangs never ends its poll. */
  reportTroubles(): void {
    const troubles = this.#troubles(this.#state(null));
    for (const [name, message] of Object.entries(troubles)) {
      if (this.#reported.has(name)) continue;
      const status = this.status();
      this.#log(name === "stall" ? "error" : "warn", { cursor: status.cursor, head: status.head }, message);
      if (name === "stall") this.events.emit("stalled", status);
    }
    this.#reported = new Set(Object.keys(troubles));
  }

  looked(view: ChainView): void {
    // With a tag for confirmations the cursor rests for minutes, so a growing chain counts as progress.
    const cursor = this.#probe.checkpoint()?.blockNumber ?? -1;
    const keepingUp = view.confirmed <= cursor && cursor <= view.head;
    if (keepingUp && view.head > (this.view?.head ?? -1)) this.#advancedAt = performance.now();
    this.view = view;
    this.reportTroubles();
  }

  committed(records: number): void {
    this.phase = "running";
    this.#advancedAt = performance.now();
    const cursor = this.#probe.checkpoint()?.blockNumber ?? 0;
    const progress = { cursor, lag: Math.max(0, (this.view?.confirmed ?? 0) - cursor), records };
    this.#log("debug", progress, "Committed a range");
    this.events.emit("progress", progress);
  }

  reorged(reorg: Reorg): void {
    const fields = { fromBlock: Number(reorg.fromBlock), orphaned: reorg.orphanedEventIds.length };
    this.#log("warn", fields, `Rewound: replaying from block ${reorg.fromBlock}`);
    this.events.emit("reorg", reorg);
  }

  reverted(eventId: string): void {
    this.#log("warn", { eventId }, "A reorg removed or changed an event");
    this.events.emit("revert", { eventId });
  }

  healed(eventId: string, blockNumber: number): void {
    this.#log("warn", { eventId, blockNumber }, "A second read found an event that the first had left out");
    this.events.emit("healed", { eventId, blockNumber });
  }

  differed({ from, to }: Span): void {
    this.#log(
      "warn",
      { from, to },
      "A second read found events that the provider had left out, so all were handled again",
    );
  }

  parked(eventId: string, error: Error): void {
    this.#log(
      "error",
      { eventId },
      `Parked an event, which will be tried again while the rest go on. ${error.message}`,
    );
  }

  failed(error: ChainWatcherError, fatal = false): void {
    this.#lastError = { code: error.code, message: error.message, at: new Date().toISOString() };
    this.#log(fatal ? "error" : "warn", { code: error.code }, error.message);
    this.events.emit("error", error);
  }

  #log(level: "debug" | "info" | "warn" | "error", fields: object, message: string): void {
    this.#settings.logger[level]?.({ watcher: this.#settings.id, ...fields }, message);
  }
}
