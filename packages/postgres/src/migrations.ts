import { ChainWatcherError } from "@chain-watcher/core";
import { escapeIdentifier, escapeLiteral } from "pg";
import type { Connection } from "./connection.ts";
import { MIGRATIONS } from "./schema.ts";
import { lockKeyOf } from "./sql.ts";

/** Brings the schema up to date. If it is already, this only reads, and needs no right to create anything. */
export async function migrate(connection: Connection, name: string): Promise<void> {
  for (let version = await versionOf(connection, name); version < MIGRATIONS.length; ) {
    const lock = `SELECT FROM pg_advisory_xact_lock(${lockKeyOf(name)})`;
    await connection.batch(lock, `DO ${escapeLiteral(stepFrom(version, name))}`);
    version = await versionOf(connection, name);
  }
}

async function versionOf(connection: Connection, name: string): Promise<number> {
  const find = "SELECT FROM pg_catalog.pg_tables WHERE schemaname = $1 AND tablename = 'schema_versions'";
  if ((await connection.query(find, [name])).length === 0) return 0;
  const select = `SELECT to_json(coalesce(max(version), 0)) FROM ${escapeIdentifier(name)}.schema_versions`;
  const [version = 0] = await connection.query<number>(select);
  if (version <= MIGRATIONS.length) return version;
  const message = `The database has schema version ${version}, but this chain-watcher knows only up to ${MIGRATIONS.length}. Upgrade chain-watcher.`;
  throw new ChainWatcherError("STORE_UNUSABLE", message);
}

/** It looks again under the lock, because another replica may have got here first. */
function stepFrom(version: number, name: string): string {
  const schema = escapeIdentifier(name);
  // CREATE SCHEMA IF NOT EXISTS would need the right to create schemas even where this one was made for us.
  return `BEGIN
    IF NOT EXISTS (SELECT FROM pg_catalog.pg_namespace WHERE nspname = ${escapeLiteral(name)}) THEN
      CREATE SCHEMA ${schema};
    END IF;
    CREATE TABLE IF NOT EXISTS ${schema}.schema_versions (version integer PRIMARY KEY);
    IF NOT EXISTS (SELECT FROM ${schema}.schema_versions WHERE version > ${version}) THEN
      ${MIGRATIONS[version]?.(schema)}
      INSERT INTO ${schema}.schema_versions VALUES (${version + 1});
    END IF;
  END`;
}
