import type { ChainView } from "./chain-view.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { createEmitter, type Emitter } from "./emitter.ts";
import type { ChainWatcherError, ErrorCode } from "./errors.ts";
import type { Reorg, Settings } from "./settings.ts";

const MIN_STALL_MS = 5 * 60_000;

/**
 * - `standby`: another replica is scanning.
 * - `retrying`: the last attempt failed.
 * - `stalled`: no progress for five minutes, or four polls if that is longer.
 * - `halted`: stopped by a fatal error.
 */
export type WatcherState = "stopped" | "standby" | "catching-up" | "following" | "retrying" | "stalled" | "halted";

/** A snapshot of a watcher, as plain JSON. A figure is `null` until it is known. */
export interface WatcherStatus {
  id: string;
  state: WatcherState;
  /** The last block whose records all succeeded. */
  cursor: number | null;
  /** The cursor block's timestamp, in Unix seconds. */
  cursorTimestamp: number | null;
  /** Up to here every block was read after it settled, and no backfill is under way: nothing more will turn up. */
  verifiedBlock: number | null;
  head: number | null;
  /** Confirmed blocks still to scan. */
  lag: number | null;
  /** The age of the cursor block. */
  lagSeconds: number | null;
  /** The most recent failure, even if it has passed since. `at` is an ISO time. */
  lastError: { code: ErrorCode; message: string; at: string } | null;
}

/** What `watcher.on()` can listen for. */
export interface WatcherEvents {
  /** A range was committed. */
  progress: { cursor: number; lag: number; records: number };
  reorg: Reorg;
  revert: { eventId: string };
  /** A second read found an event that the provider had left out. */
  healed: { eventId: string; blockNumber: number };
  stalled: WatcherStatus;
  /** Any failure. Unless it is `retryable`, or came from a reread or backfill, the watcher has stopped. */
  error: ChainWatcherError;
}

/** Keeps the facts behind `status()`, and tells the logger and the listeners what happens. */
export class Monitor {
  readonly events: Emitter<WatcherEvents>;
  view: ChainView | undefined;
  phase: "stopped" | "running" | "standby" | "retrying" | "halted" = "stopped";

  readonly #settings: Settings;
  readonly #progress: () => { checkpoint: Checkpoint | undefined; backfillFrom: number };
  #lastError: WatcherStatus["lastError"] = null;
  #advancedAt = Date.now();
  #stallReported = false;

  constructor(settings: Settings, progress: () => { checkpoint: Checkpoint | undefined; backfillFrom: number }) {
    this.#settings = settings;
    this.#progress = progress;
    this.events = createEmitter(settings.logger);
  }

  status(): WatcherStatus {
    const { checkpoint, backfillFrom } = this.#progress();
    const cursor = checkpoint?.blockNumber ?? null;
    const cursorTimestamp = checkpoint?.blockTimestamp ?? null;
    const lag = this.view && cursor !== null ? Math.max(0, this.view.confirmed - cursor) : null;
    const firstOpen = Math.min(backfillFrom, checkpoint?.unverified[0]?.from ?? Number.POSITIVE_INFINITY);
    return {
      id: this.#settings.id,
      state: this.#state(lag),
      cursor,
      cursorTimestamp,
      verifiedBlock: cursor === null ? null : Math.min(cursor, firstOpen - 1),
      head: this.view?.head ?? null,
      lag,
      lagSeconds: cursorTimestamp === null ? null : Math.max(0, Math.floor(Date.now() / 1000) - cursorTimestamp),
      lastError: this.#lastError,
    };
  }

  #state(lag: number | null): WatcherState {
    if (this.phase !== "running" && this.phase !== "retrying") return this.phase;
    if (Date.now() - this.#advancedAt > Math.max(MIN_STALL_MS, 4 * this.#settings.pollIntervalMs)) return "stalled";
    if (this.phase === "retrying") return this.phase;
    return lag === 0 ? "following" : "catching-up";
  }

  /** Restarts the stall clock. */
  advanced(): void {
    this.#advancedAt = Date.now();
    this.#stallReported = false;
  }

  looked(view: ChainView): void {
    // With a tag for confirmations the cursor rests for minutes, so a growing chain counts as progress.
    const cursor = this.#progress().checkpoint?.blockNumber ?? -1;
    const keepingUp = view.confirmed <= cursor && cursor <= view.head;
    if (!this.view && cursor > view.head) {
      const message =
        "The cursor is beyond the head, so nothing is scanned yet. Check the start block and the provider.";
      this.#log("warn", { cursor, head: view.head }, message);
    }
    if (keepingUp && view.head > (this.view?.head ?? -1)) this.advanced();
    this.view = view;
  }

  committed(records: number): void {
    this.phase = "running";
    this.advanced();
    const { cursor, lag } = this.status();
    const progress = { cursor: cursor ?? 0, lag: lag ?? 0, records };
    this.#log("debug", progress, "Committed a range");
    this.events.emit("progress", progress);
  }

  reorged(reorg: Reorg): void {
    const fields = { fromBlock: Number(reorg.fromBlock), orphaned: reorg.orphanedEventIds.length };
    this.#log("warn", fields, `Rewound after a reorg: replaying from block ${reorg.fromBlock}`);
    this.events.emit("reorg", reorg);
  }

  reverted(eventId: string): void {
    this.#log("warn", { eventId }, "A reorg removed or changed an event");
    this.events.emit("revert", { eventId });
  }

  healed(eventId: string, blockNumber: number): void {
    this.#log("warn", { eventId, blockNumber }, "A reread found an event that the provider had left out");
    this.events.emit("healed", { eventId, blockNumber });
  }

  failed(error: ChainWatcherError, fatal: boolean): void {
    this.#lastError = { code: error.code, message: error.message, at: new Date().toISOString() };
    this.#log(fatal ? "error" : "warn", { code: error.code }, error.message);
    this.events.emit("error", error);
  }

  reportStall(): void {
    const status = this.status();
    if (status.state !== "stalled" || this.#stallReported) return;
    this.#stallReported = true;
    this.#log("error", { cursor: status.cursor, head: status.head }, "The cursor has stalled. Check the provider.");
    this.events.emit("stalled", status);
  }

  #log(level: "debug" | "warn" | "error", fields: object, message: string): void {
    this.#settings.logger[level]?.({ watcher: this.#settings.id, ...fields }, message);
  }
}
