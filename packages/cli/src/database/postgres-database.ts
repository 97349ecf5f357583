import { guarded, pause } from "@chain-watcher/core";
import type { DatabaseStore } from "@chain-watcher/outbox";
import { postgresCheckpointStore, postgresOutbox } from "@chain-watcher/postgres";
import pg from "pg";
import { CommandError, ExitCode } from "../exit-code.ts";
import type { Database } from "./database.ts";

const CONNECT_MS = 10_000;
const CLOSE_MS = 3_000;

export function postgresDatabase(connectionString: string, schema: string): Database {
  const pool = new pg.Pool({
    connectionString,
    connectionTimeoutMillis: CONNECT_MS,
    keepAlive: true,
    fallback_application_name: "chain-watcher",
  });
  // The pool replaces an idle connection that drops. One in use fails its query, and that is reported.
  pool.on("error", () => {});
  const opened: DatabaseStore<unknown>[] = [];
  function track<Store extends DatabaseStore<unknown>>(store: Store): Store {
    opened.push(store);
    return store;
  }

  return {
    name: `PostgreSQL schema ${schema}`,
    exists: () =>
      guarded("STORE_FAILED", "The server of DATABASE_URL cannot be used", async () => {
        return (await pool.query("SELECT FROM pg_namespace WHERE nspname = $1", [schema])).rowCount === 1;
      }),
    checkpointStore: () => track(postgresCheckpointStore({ pool, schema })),
    outbox: (id) => track(postgresOutbox({ pool, id, schema })),
    async backup() {
      throw new CommandError(ExitCode.usage, `backup is for SQLite. On PostgreSQL, run pg_dump --schema=${schema}.`);
    },
    async close() {
      const closing = Promise.allSettled(opened.map((store) => store.close())).then(() => pool.end());
      await Promise.race([closing, pause(CLOSE_MS)]);
    },
  };
}
