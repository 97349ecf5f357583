import Sqlite, { type Database } from "better-sqlite3";

/** Opens a database whose commits survive a power cut, and creates its tables. */
export function openDatabase(path: string, schema: string): Database {
  const db = new Sqlite(path);
  db.pragma("journal_mode = WAL");
  db.pragma("synchronous = FULL");
  return db.exec(schema);
}
