import { closeSync, existsSync, openSync } from "node:fs";
import { ChainWatcherError } from "@chain-watcher/core";
import Sqlite, { type Database, type Statement } from "better-sqlite3";
import { explaining } from "./explain-error.ts";
import { migrate } from "./migrations.ts";

/** A file that the store opens itself, or your own better-sqlite3 connection. */
export type SqliteSource = { path: string; db?: undefined } | { db: Database; path?: undefined };

/** It holds payments and the signing secret. SQLite gives its side files the same mode. */
export function createPrivateFile(path: string): void {
  // Closing any descriptor of a file drops the process's locks on it, so an existing one is never opened here.
  if (!existsSync(path)) closeSync(openSync(path, "a", 0o600));
}

function openFile(path: string): Database {
  if (path !== ":memory:") createPrivateFile(path);
  const db = new Sqlite(path);
  try {
    db.pragma("page_size = 16384"); // takes effect only on a new file
    db.pragma("journal_mode = WAL");
    // Enough for the lookup index of a few million rows, and for checkpoints that copy each page once for many commits.
    db.pragma("cache_size = -32000");
    db.pragma("wal_autocheckpoint = 700");
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** A migrated database, with its statements cached and its errors explained. */
export class Connection {
  readonly db: Database;
  readonly #owned: boolean;
  readonly #statements = new Map<string, Statement>();
  readonly #watcherKeys = new Map<string, number>();
  readonly #transaction: (task: () => unknown) => unknown;

  constructor({ path, db }: SqliteSource) {
    if (db ? path !== undefined : typeof path !== "string" || path === "") {
      throw new ChainWatcherError("INVALID_OPTIONS", "Give the SQLite store either a path or a db.", {
        settings: ["path"],
      });
    }
    this.#owned = !db;
    this.db = db ?? explaining(path, () => openFile(path));
    this.#transaction = this.db.transaction((task: () => unknown) => task()).immediate;
    try {
      // In WAL mode the default is NORMAL, which can lose the last commits to a power cut.
      this.read(() => this.db.pragma("synchronous = FULL"));
      this.read(() => migrate(this.db));
    } catch (error) {
      this.close();
      throw error;
    }
  }

  sql(source: string): Statement {
    let statement = this.#statements.get(source);
    if (!statement) {
      statement = this.db.prepare(source).safeIntegers(false);
      this.#statements.set(source, statement);
    }
    return statement;
  }

  read<T>(task: () => T): T {
    return explaining(this.db.name, task);
  }

  /** Runs `task` in one write transaction, or as part of the merchant's if one is open. */
  write<T>(task: () => T): T {
    return this.read(() => this.#transaction(task) as T);
  }

  /** The small integer that stands for a watcher id in the other tables, or 0 if nothing was written under that id. */
  findKey(id: string): number {
    const key =
      this.#watcherKeys.get(id) ??
      (this.sql("SELECT key FROM chain_watcher_watchers WHERE id = ?").pluck().get(id) as number);
    // Inside a transaction, the row may yet be rolled back.
    if (key && !this.db.inTransaction) this.#watcherKeys.set(id, key);
    return key ?? 0;
  }

  ensureKey(id: string): number {
    return (
      this.findKey(id) || Number(this.sql("INSERT INTO chain_watcher_watchers (id) VALUES (?)").run(id).lastInsertRowid)
    );
  }

  close(): void {
    if (this.#owned) this.db.close();
  }
}
