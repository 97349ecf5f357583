import Sqlite from "better-sqlite3";
import { sqliteOutbox } from "chain-watcher/sqlite";
import { simulate } from "./simulate.ts";

const SEEDS_PER_DATABASE = 200;

/** Runs seeds `first` to `last` on SQLite, and yields each failure. */
export async function* failuresOnSqlite(first, last) {
  for (let start = first; start <= last; start += SEEDS_PER_DATABASE) {
    const db = new Sqlite(":memory:");
    for (let seed = start; seed <= Math.min(last, start + SEEDS_PER_DATABASE - 1); seed++) {
      const failure = await simulate(seed, (id) => sqliteOutbox({ db, id })).catch((error) => error);
      if (failure) yield failure;
    }
    db.close();
  }
}
