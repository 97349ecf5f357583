import type { Notes } from "@chain-watcher/core";
import type { LiveStatus } from "@chain-watcher/group/report";

const KEY = "status";
export const HEARTBEAT_MS = 5_000;

/** A {@link LiveStatus} as the scanning process last published it. `at` is an ISO time. */
export type StatusNote = LiveStatus & { at: string };

export async function readStatusNote(notes: Notes): Promise<StatusNote | null> {
  return JSON.parse((await notes.get(KEY)) ?? "null");
}

/** After a reconfiguration, the last start's refusal of those settings is no longer news. */
export async function forgetRefusal(notes: Notes): Promise<void> {
  const note = await readStatusNote(notes);
  if (note?.lastError?.code !== "SETTINGS_CHANGED") return;
  await notes.set(KEY, JSON.stringify({ ...note, state: "stopped", lastError: null }));
}

/** Returns a function to call often: it writes when the status has changed, and otherwise as a heartbeat. */
export function createStatusPublisher(notes: Notes): (status: LiveStatus) => Promise<void> {
  let last = { facts: "", at: 0 };
  return async (status) => {
    const { state, delivery, lastError, head, alerts } = status;
    const facts = JSON.stringify([state, delivery, lastError, head, alerts]);
    if (facts === last.facts && Date.now() - last.at < HEARTBEAT_MS) return;
    try {
      await notes.set(KEY, JSON.stringify({ ...status, at: new Date().toISOString() }));
    } finally {
      // A failure waits for the next heartbeat too: on a locked SQLite file, each try blocks the process.
      last = { facts, at: Date.now() };
    }
  };
}
