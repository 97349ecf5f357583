import { createOutbox, type DatabaseStore, type Outbox } from "@chain-watcher/outbox";
import { backUp } from "./backup.ts";
import { Connection, type SqliteSource } from "./connection.ts";
import { createDriver } from "./driver.ts";
import { OUTBOX_VIEW } from "./migrations.ts";
import type { SqliteTx } from "./session.ts";

/** A checkpoint store in SQLite. */
export interface SqliteStore extends DatabaseStore<SqliteTx> {
  /** Writes a consistent copy of the whole database to a new file. The watcher may be running. */
  backup(destination: string): Promise<void>;
  close(): void;
}

/** An outbox in SQLite. */
export type SqliteOutbox = Outbox<SqliteTx> & SqliteStore;

/**
 * Keeps checkpoints and address books in SQLite. Given your own connection, it lets `handle` write through `tx`,
 * so that a credit and the cursor commit together. It sets `synchronous = FULL` on that connection.
 *
 * @throws {ChainWatcherError} `STORE_UNUSABLE` if the file is unwritable, corrupt or from a newer version.
 * @example
 * const checkpointStore = sqliteCheckpointStore({ db });
 */
export function sqliteCheckpointStore(source: SqliteSource): SqliteStore {
  const connection = new Connection(source);
  const { messages: _messages, ...store } = createDriver(connection);
  return { ...store, backup: (destination) => backUp(connection, destination) };
}

/**
 * A SQLite checkpoint store that also queues webhooks: the cursor and the messages commit in one transaction.
 * `id` is the watcher's, and is needed only in a process without that watcher, on a database with several.
 *
 * @throws {ChainWatcherError} `STORE_UNUSABLE` if the file is unwritable, corrupt or from a newer version.
 * @example
 * const outbox = sqliteOutbox({ path: "watch.sqlite" });
 */
export function sqliteOutbox(options: SqliteSource & { id?: string }): SqliteOutbox {
  const connection = new Connection(options);
  connection.read(() => connection.db.exec(OUTBOX_VIEW));
  const outbox = createOutbox(createDriver(connection), options.id);
  return { ...outbox, backup: (destination) => backUp(connection, destination) };
}
