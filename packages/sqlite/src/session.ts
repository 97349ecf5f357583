import { ChainWatcherError, wrapError } from "@chain-watcher/core";
import type { DriverSession } from "@chain-watcher/outbox";
import type { Database } from "better-sqlite3";
import { loadCheckpoint, loadEvents, writeCommit } from "./checkpoints.ts";
import type { Connection } from "./connection.ts";
import { FileLock } from "./file-lock.ts";
import { writeOutboxWork } from "./message-writes.ts";

/**
 * Queues a synchronous callback to run inside the commit, after the range's last `handle` and in the order queued.
 * If any callback throws, nothing of the range is stored.
 *
 * @example
 * handle: (transfer, { eventId, tx }) => tx(() => credit.run(eventId, transfer.amountAtomic))
 */
export type SqliteTx = (write: (db: Database) => unknown) => void;

export function openSession(connection: Connection, id: string): DriverSession<SqliteTx> {
  const lock = new FileLock(connection, "scan", id);
  return {
    acquire() {
      if (lock.acquire()) return true;
      const message = `Another watcher is already scanning as "${id}" on ${connection.db.name}. Stop it first.`;
      throw new ChainWatcherError("ALREADY_RUNNING", message);
    },
    release: () => lock.release(),
    load: () => connection.read(() => loadCheckpoint(connection, id)),
    loadEvents: () => connection.read(() => loadEvents(connection, id)),
    async commit(work) {
      const writes: Parameters<SqliteTx>[0][] = [];
      let open = true;
      const commit = await work((write) => {
        if (!open) throw misuse("tx was called after handle had finished. Await the work that calls it.");
        if (write.constructor.name === "AsyncFunction") throw misuse(NOT_SYNCHRONOUS);
        writes.push(write);
      }).finally(() => {
        open = false;
      });
      if (connection.db.inTransaction) {
        // It would become part of that transaction, and be rolled back with it.
        throw new ChainWatcherError(
          "STORE_FAILED",
          "The connection has a transaction open across an await, so the watcher cannot commit.",
        );
      }
      connection.write(() => {
        const watcher = connection.ensureKey(id);
        writeCommit(connection, watcher, commit);
        for (const write of writes) runWrite(connection, write);
        if (commit.outbox) writeOutboxWork(connection, watcher, commit.outbox);
      });
    },
  };
}

const NOT_SYNCHRONOUS = "A tx callback must be synchronous. Await in handle first, then call tx with the result.";

function runWrite(connection: Connection, write: Parameters<SqliteTx>[0]): void {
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
