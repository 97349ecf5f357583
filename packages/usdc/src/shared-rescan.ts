import { randomUUID } from "node:crypto";
import { type ChainWatcher, ChainWatcherError, describeError, hasCode, pause } from "@chain-watcher/core";
import type { Notes } from "@chain-watcher/outbox";

// Only the scanning process may commit. Any other leaves it a note, and waits for the answer.

const REQUEST = "rescan:";
const FAILURE = "rescan-failed:";
const POLL_MS = 100;
/** The scanning process must have begun by then. */
const PICK_UP_MS = 60_000;

interface Request {
  fromBlock: number;
  toBlock: number;
  begun?: true;
}

/** Rescans in this process if it can, and otherwise has the scanning process do it. */
export async function rescanAnywhere(
  watcher: ChainWatcher,
  notes: Notes,
  range: Request,
  signal: AbortSignal,
): Promise<void> {
  const id = randomUUID();
  const deadline = Date.now() + PICK_UP_MS;
  if (await rescanHere(watcher, range)) return;
  await notes.set(REQUEST + id, JSON.stringify(range));
  try {
    for (let note = await notes.get(REQUEST + id); note; note = await notes.get(REQUEST + id)) {
      await pause(POLL_MS, signal);
      signal.throwIfAborted();
      if (await rescanHere(watcher, range)) return; // the other process has stopped
      if (Date.now() > deadline && !(JSON.parse(note) as Request).begun) {
        throw new ChainWatcherError(
          "ALREADY_RUNNING",
          "The running watcher did not take up the rescan. Stop it, and reconcile again.",
        );
      }
    }
    const failure = await notes.get(FAILURE + id);
    if (failure) throw new ChainWatcherError("SCAN_FAILED", `The running watcher could not rescan: ${failure}`);
  } finally {
    await notes.delete(REQUEST + id);
    await notes.delete(FAILURE + id);
  }
}

async function rescanHere(watcher: ChainWatcher, range: Request): Promise<boolean> {
  try {
    await watcher.rescan(range);
    return true;
  } catch (error) {
    if (hasCode(error, "ALREADY_RUNNING")) return false;
    throw error;
  }
}

/** Carries out the rescans that other processes have asked for. */
export async function serveRescans(watcher: ChainWatcher, notes: Notes): Promise<void> {
  for (const key of await notes.keys(REQUEST)) {
    const note = await notes.get(key);
    if (!note) continue;
    const request: Request = JSON.parse(note);
    await notes.set(key, JSON.stringify({ ...request, begun: true }));
    try {
      await watcher.rescan(request);
    } catch (error) {
      if (hasCode(error, "STOPPED")) return;
      await notes.set(FAILURE + key.slice(REQUEST.length), describeError(error));
    }
    await notes.delete(key);
  }
}
