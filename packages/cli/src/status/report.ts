import type { Checkpoint, WatcherState } from "@chain-watcher/core";
import type { Reconciliation } from "@chain-watcher/evm";
import type { MessageState, Outbox } from "@chain-watcher/outbox";
import { lastReconciliation } from "@chain-watcher/usdc";
import { secondsSince } from "../output/wording.ts";
import { HEARTBEAT_MS, type LiveStatus, type StatusNote } from "./status-note.ts";

const SILENT_AFTER_SECONDS = (4 * HEARTBEAT_MS) / 1000;

/** What `status`, the page and the metrics all show. */
export interface Report extends Omit<LiveStatus, "state"> {
  /** `unresponsive`: its heartbeat ended without a clean stop. `unknown`: it has never published one. */
  state: WatcherState | "unresponsive" | "unknown";
  /** When the scanning process last wrote its status, as an ISO time. */
  reportedAt?: string | null;
  outbox?: Record<MessageState, number>;
  lastReconciliation?: Reconciliation | null;
}

/** Adds what the outbox knows, if the watcher has one. */
export async function withDeliveries(status: Report, outbox: Outbox<unknown> | undefined): Promise<Report> {
  if (!outbox) return status;
  const [counts, last] = await Promise.all([outbox.counts(), lastReconciliation(outbox.notes(status.id))]);
  return { ...status, outbox: counts, lastReconciliation: last };
}

function stateOf(checkpoint: Checkpoint | undefined, note: StatusNote | null): Report["state"] {
  if (checkpoint?.halted) return "halted";
  if (!note) return "unknown";
  // A rewind lifts a reorg's halt while no watcher is there to say so.
  if (note.state === "halted") return note.lastError?.code.startsWith("REORG_") ? "stopped" : "halted";
  return note.state !== "stopped" && secondsSince(note.at) > SILENT_AFTER_SECONDS ? "unresponsive" : note.state;
}

/** The status as another process sees it. The checkpoint is exact; the note may be a heartbeat old. */
export function storedStatus(id: string, checkpoint: Checkpoint | undefined, note: StatusNote | null): Report {
  const state = stateOf(checkpoint, note);
  const cursor = checkpoint?.blockNumber ?? null;
  const cursorTimestamp = checkpoint?.blockTimestamp ?? null;
  const confirmed = note?.cursor == null || note.lag === null ? null : note.cursor + note.lag;
  return {
    id,
    state,
    cursor,
    cursorTimestamp,
    verifiedBlock: note?.verifiedBlock == null || cursor === null ? null : Math.min(note.verifiedBlock, cursor),
    head: note?.head ?? null,
    lag: confirmed === null || cursor === null ? null : Math.max(0, confirmed - cursor),
    lagSeconds: cursorTimestamp === null ? null : Math.max(0, Math.floor(Date.now() / 1000) - cursorTimestamp),
    lastError: note?.lastError ?? null,
    delivery: state === "unresponsive" ? undefined : note?.delivery,
    reportedAt: note?.at ?? null,
  };
}
