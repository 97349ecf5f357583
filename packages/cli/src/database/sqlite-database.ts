import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type SqliteStore, sqliteCheckpointStore, sqliteOutbox } from "@chain-watcher/sqlite";
import type { Database } from "./database.ts";

export function sqliteDatabase(path: string): Database {
  const opened: SqliteStore[] = [];
  function track<Store extends SqliteStore>(store: Store): Store {
    opened.push(store);
    return store;
  }
  const checkpointStore = () => track(sqliteCheckpointStore({ path }));

  return {
    name: resolve(path),
    exists: () => existsSync(path),
    checkpointStore,
    outbox: (id) => track(sqliteOutbox({ path, id })),
    backup: (destination) => checkpointStore().backup(destination),
    close() {
      for (const store of opened) store.close();
    },
  };
}
