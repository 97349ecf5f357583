import { ChainWatcherError, wrapError } from "@chain-watcher/core";
import { ownTurn } from "@chain-watcher/evm";
import type { DriverCommit, DriverSession } from "@chain-watcher/outbox/storage";
import type { Database } from "better-sqlite3";
import { advanceCheckpoint, loadCheckpoint } from "./checkpoints.ts";
import type { Connection } from "./connection.ts";
import { FileLock } from "./file-lock.ts";
import { findEvents, forgetEvents, loadEvents, rememberEvents } from "./memory.ts";
import { writeRecords } from "./record-writes.ts";

/**
 * Queues a synchronous callback to run inside the commit, after the range's last `handle` and in the order queued.
 * If any callback throws, nothing of the range is stored.
 *
 * @example
 * handle: (transfer, { eventId, tx }) => tx(() => credit.run(eventId, transfer.amountAtomic))
 */
export type SqliteTx = (write: (db: Database) => unknown) => void;

const LARGE_COMMIT = 1_000;

type Write = Parameters<SqliteTx>[0];

export function openSession(connection: Connection, id: string): DriverSession<SqliteTx> {
  const lock = new FileLock(connection, "scan", id);
  return {
    acquire() {
      if (lock.acquire()) return true;
      const message = `Another watcher is already scanning as "${id}" on ${connection.db.name}. Stop it first.`;
      throw new ChainWatcherError("ALREADY_RUNNING", message);
    },
    release: () => lock.release(),
    load: connection.reading(id, loadCheckpoint),
    loadEvents: connection.reading(id, loadEvents),
    findEvents: connection.reading(id, findEvents),
    amend(checkpoint) {
      connection.refuseOpenTransaction();
      return connection.writing(id, advanceCheckpoint)(checkpoint);
    },
    async commit(work) {
      const writes: Write[] = [];
      let open = true;
      const commit = await work((write) => {
        if (!open) throw misuse("tx was called after handle had finished. Await the work that calls it.");
        if (write.constructor.name === "AsyncFunction") throw misuse(NOT_SYNCHRONOUS);
        writes.push(write);
      }).finally(() => {
        open = false;
      });
      // The write blocks the event loop, so a large one shares its turn with nothing.
      const isLarge = (commit.records?.keys.length ?? 0) > LARGE_COMMIT;
      if (isLarge) await ownTurn();
      connection.refuseOpenTransaction();
      connection.writing(id, writeCommit)(commit, writes);
      if (isLarge) await ownTurn();
    },
  };
}

function writeCommit(connection: Connection, watcher: number, commit: DriverCommit, writes: Write[]): void {
  if (!advanceCheckpoint(connection, watcher, commit.checkpoint)) {
    throw new ChainWatcherError("LEASE_LOST", "Another writer changed the checkpoint, so this commit was dropped.");
  }
  forgetEvents(connection, watcher, commit.forget);
  rememberEvents(connection, watcher, commit.remember);
  for (const write of writes) runWrite(connection, write);
  if (commit.records) writeRecords(connection, watcher, commit.records);
}

const NOT_SYNCHRONOUS = "A tx callback must be synchronous. Await in handle first, then call tx with the result.";

function runWrite(connection: Connection, write: Write): void {
  try {
    const result = connection.read(() => write(connection.db));
    if (result instanceof Promise) throw misuse(NOT_SYNCHRONOUS);
    // Some errors make SQLite roll back by itself. If a callback caught one, later writes would commit without the cursor.
    if (!connection.db.inTransaction) throw new Error("it ended the watcher's transaction");
  } catch (error) {
    throw wrapError(error, "HANDLER_FAILED", "A tx callback failed");
  }
}

const misuse = (message: string) => new ChainWatcherError("INVALID_OPTIONS", message, { settings: ["handle"] });
