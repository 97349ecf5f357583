import type { MaybePromise } from "@chain-watcher/core";
import type { DatabaseStore, Outbox } from "@chain-watcher/outbox";
import type { DatabaseConfig } from "../config/database-variables.ts";

/** SQLite or PostgreSQL, as the commands see it. Opening a store creates the database if need be. */
export interface Database {
  /** For messages. It holds no URL. */
  name: string;
  exists(): MaybePromise<boolean>;
  checkpointStore(): DatabaseStore<unknown>;
  outbox(id: string): Outbox<unknown>;
  backup(destination: string): Promise<void>;
  close(): MaybePromise<void>;
}

async function connect({ DATABASE_URL, DATABASE_SCHEMA, DB_PATH }: DatabaseConfig): Promise<Database> {
  if (DATABASE_URL) return (await import("./postgres-database.ts")).postgresDatabase(DATABASE_URL, DATABASE_SCHEMA);
  return (await import("./sqlite-database.ts")).sqliteDatabase(DB_PATH);
}

/** Runs `task` on the configured database, and closes it afterwards. */
export async function withDatabase<T>(config: DatabaseConfig, task: (database: Database) => Promise<T>): Promise<T> {
  const database = await connect(config);
  try {
    return await task(database);
  } finally {
    await database.close();
  }
}
