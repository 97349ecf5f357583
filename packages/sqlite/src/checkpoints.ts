import { ChainWatcherError, type Checkpoint, type Commit, type RememberedEvent } from "@chain-watcher/core";
import type { Connection } from "./connection.ts";

export function loadCheckpoint(connection: Connection, id: string): Checkpoint | undefined {
  const json = connection.sql("SELECT checkpoint FROM chain_watcher_watchers WHERE id = ?").pluck().get(id);
  return json ? JSON.parse(json as string) : undefined;
}

export function loadEvents(connection: Connection, id: string): RememberedEvent[] {
  const events = connection.sql("SELECT event FROM chain_watcher_events WHERE watcher = ? ORDER BY rowid").pluck();
  return events.all(connection.findKey(id)).map((json) => JSON.parse(json as string));
}

/** Writes the checkpoint and the changes to the remembered events, unless another writer got there first. */
export function writeCommit(connection: Connection, watcher: number, { checkpoint, remember, forget }: Commit): void {
  if (!writeCheckpoint(connection, watcher, checkpoint, checkpoint.sequence - 1)) {
    throw new ChainWatcherError("LEASE_LOST", "Another writer changed the checkpoint, so this commit was dropped.");
  }
  const remove = connection.sql("DELETE FROM chain_watcher_events WHERE watcher = ? AND id = ?");
  for (const id of forget) remove.run(watcher, id);
  writeEvents(connection, watcher, remember);
}

/** Replaces everything, as a plain store's `save` does. */
export function replaceCheckpoint(
  connection: Connection,
  watcher: number,
  { events = [], ...checkpoint }: Checkpoint,
): void {
  writeCheckpoint(connection, watcher, checkpoint, null);
  connection.sql("DELETE FROM chain_watcher_events WHERE watcher = ?").run(watcher);
  writeEvents(connection, watcher, events);
}

function writeCheckpoint(
  connection: Connection,
  watcher: number,
  checkpoint: Checkpoint,
  expected: number | null,
): boolean {
  const update = connection.sql(`
    UPDATE chain_watcher_watchers SET checkpoint = ?, sequence = ?, halted = ?
    WHERE key = ? AND sequence = coalesce(?, sequence)`);
  const halted = Number(checkpoint.halted !== undefined);
  return update.run(JSON.stringify(checkpoint), checkpoint.sequence ?? 0, halted, watcher, expected).changes > 0;
}

function writeEvents(connection: Connection, watcher: number, events: readonly RememberedEvent[]): void {
  const upsert = connection.sql(`
    INSERT INTO chain_watcher_events (watcher, id, event) VALUES (?, ?, ?)
    ON CONFLICT DO UPDATE SET event = excluded.event`);
  for (const event of events) upsert.run(watcher, event.id, JSON.stringify(event));
}
