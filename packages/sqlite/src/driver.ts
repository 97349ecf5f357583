import { createAddressBook } from "@chain-watcher/evm";
import type { MessageTable, OutboxDriver } from "@chain-watcher/outbox";
import { addressStorage } from "./address-storage.ts";
import { loadBaselines, saveBaselines } from "./baselines.ts";
import { loadCheckpoint, loadEvents, replaceCheckpoint } from "./checkpoints.ts";
import type { Connection } from "./connection.ts";
import { countRows, listRows, rowsByKeys, rowsInBlocks } from "./message-reads.ts";
import { prunedThrough, pruneRows, resetRows } from "./message-writes.ts";
import { notesOf } from "./notes.ts";
import { openQueue } from "./queue.ts";
import { openSession, type SqliteTx } from "./session.ts";

export function createDriver(connection: Connection): OutboxDriver<SqliteTx> {
  const loadWhole = connection.db.transaction((id: string) => {
    const checkpoint = loadCheckpoint(connection, id);
    return checkpoint && { ...checkpoint, events: loadEvents(connection, id) };
  });
  const ids = "SELECT id FROM chain_watcher_watchers WHERE checkpoint IS NOT NULL ORDER BY id";
  return {
    load: (id) => connection.read(() => loadWhole(id)),
    save: (id, checkpoint) =>
      connection.write(() => replaceCheckpoint(connection, connection.ensureKey(id), checkpoint)),
    session: (id) => openSession(connection, id),
    messages: (id) => messageTable(connection, id),
    addressBook: (id) => createAddressBook(addressStorage(connection, id)),
    notes: (id) => notesOf(connection, id),
    watcherIds: () => connection.read(() => connection.sql(ids).pluck().all() as string[]),
    close: () => connection.close(),
  };
}

function messageTable(connection: Connection, id: string): MessageTable {
  type Statement<Args extends unknown[], Result> = (connection: Connection, watcher: number, ...args: Args) => Result;
  const reading =
    <Args extends unknown[], Result>(statement: Statement<Args, Result>) =>
    (...args: Args) =>
      connection.read(() => statement(connection, connection.findKey(id), ...args));
  const writing =
    <Args extends unknown[], Result>(statement: Statement<Args, Result>) =>
    (...args: Args) =>
      connection.write(() => statement(connection, connection.ensureKey(id), ...args));

  return {
    openQueue: () => openQueue(connection, id),
    byKeys: reading(rowsByKeys),
    list: reading(listRows),
    inBlocks: reading(rowsInBlocks),
    counts: reading(countRows),
    prunedThrough: reading(prunedThrough),
    loadBaselines: reading(loadBaselines),
    reset: writing(resetRows),
    prune: writing(pruneRows),
    saveBaselines: writing(saveBaselines),
  };
}
