import { createAddressBook } from "@chain-watcher/evm";
import type { MessageTable, OutboxDriver } from "@chain-watcher/outbox";
import { addressStorage } from "./address-storage.ts";
import { loadBaselines, saveBaselines } from "./baselines.ts";
import { loadWhole, replaceCheckpoint } from "./checkpoints.ts";
import type { Database } from "./database.ts";
import { countRows, listRows, rowsByKeys, rowsInBlocks } from "./message-reads.ts";
import { resetRows } from "./message-writes.ts";
import { notesOf } from "./notes.ts";
import { openQueue } from "./queue.ts";
import { openSession, type PostgresTx } from "./session.ts";
import { prunedThrough, pruneRows } from "./tombstones.ts";

export function createDriver(database: Database): OutboxDriver<PostgresTx> {
  const ids = `SELECT to_json(id) FROM ${database.schema}.watchers WHERE checkpoint IS NOT NULL ORDER BY id COLLATE "C"`;
  return {
    load: (id) => database.reading(id, loadWhole)(),
    save: (id, checkpoint) => database.writing(id, replaceCheckpoint)(checkpoint),
    session: (id) => openSession(database, id),
    messages: (id) => messageTable(database, id),
    addressBook: (id) => createAddressBook(addressStorage(database, id)),
    notes: (id) => notesOf(database, id),
    watcherIds: () => database.use((connection) => connection.query<string>(ids)),
    close() {}, // the pool is the caller's, and no connection is kept between statements
  };
}

function messageTable(database: Database, id: string): MessageTable {
  return {
    openQueue: () => openQueue(database, id),
    byKeys: database.reading(id, rowsByKeys),
    list: database.reading(id, listRows),
    inBlocks: database.reading(id, rowsInBlocks),
    counts: database.reading(id, countRows),
    prunedThrough: database.reading(id, prunedThrough),
    loadBaselines: database.reading(id, loadBaselines),
    reset: database.writing(id, resetRows),
    prune: database.writing(id, pruneRows),
    saveBaselines: database.writing(id, saveBaselines),
  };
}
