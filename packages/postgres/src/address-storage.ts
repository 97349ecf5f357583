import type { AddressChange, AddressStorage, WatchedAddress } from "@chain-watcher/evm";
import type { Database, Scope } from "./database.ts";
import { json, toBytes, toHex } from "./sql.ts";

export function addressStorage(database: Database, id: string): AddressStorage {
  return {
    put: database.writing(id, put),
    delete: database.writing(id, remove),
    changesSince: database.reading(id, changesSince),
    backfilledVersion: database.reading(id, backfilledVersion),
    markBackfilled: database.writing(id, markBackfilled),
  };
}

/**
 * Sets `count` versions aside, and gives the one for the `n`th entry. The book's row stays locked until the commit,
 * so versions become visible in order, and a reader that has seen one has missed none below it.
 */
function reserveVersions({ schema, watcher }: Scope, count: number): { reserve: string; version: string } {
  // A failover can lose the last commits. Going by the clock keeps their versions, which a watcher may have read
  // already, from being given to other addresses.
  const clock = "(extract(epoch FROM statement_timestamp()) * 1e6)::bigint";
  return {
    reserve: `
      INSERT INTO ${schema}.address_books (watcher, version) VALUES (${watcher}, ${clock} + ${count})
      ON CONFLICT (watcher) DO UPDATE SET version = greatest(address_books.version + ${count}, excluded.version)`,
    version: `(SELECT version - ${count} FROM ${schema}.address_books WHERE watcher = ${watcher}) + n`,
  };
}

async function put(scope: Scope, entries: readonly WatchedAddress[]): Promise<void> {
  const { schema, watcher, connection } = scope;
  const { reserve, version } = reserveVersions(scope, entries.length);
  // A removed entry has no label or block left, so the same merge serves for adding it again.
  const merged = "false, coalesce(excluded.label, old.label), least(excluded.from_block, old.from_block)";
  const upsert = `
    INSERT INTO ${schema}.addresses AS old (watcher, version, address, label, from_block)
    SELECT ${watcher}, ${version}, ${toBytes("address")}, label, "fromBlock"
    FROM ROWS FROM (json_to_recordset(${json(entries)}) AS (address text, label text, "fromBlock" int8))
      WITH ORDINALITY AS given (address, label, "fromBlock", n)
    ON CONFLICT (address, watcher) DO UPDATE SET (version, removed, label, from_block) = (excluded.version, ${merged})
    WHERE (old.removed, old.label, old.from_block) IS DISTINCT FROM (${merged})`;
  await connection.batch(reserve, upsert);
}

async function remove(scope: Scope, addresses: readonly string[]): Promise<number> {
  const { schema, watcher, connection } = scope;
  const { reserve, version } = reserveVersions(scope, addresses.length);
  // `+ 0` keeps the planner from reading the whole book by version.
  const update = `
    WITH marked AS (
      UPDATE ${schema}.addresses SET version = ${version}, removed = true, label = NULL, from_block = NULL
      FROM json_array_elements_text(${json(addresses)}) WITH ORDINALITY AS given (hex, n)
      WHERE address = ${toBytes("hex")} AND watcher + 0 = ${watcher} AND NOT removed RETURNING 1)
    SELECT count(*) FROM marked`;
  return (await connection.batch<number>(reserve, update))[0] ?? 0;
}

type ChangeRow = [address: string, label: string | null, fromBlock: number | null, version: number, removed: boolean];

async function changesSince({ schema, watcher, connection }: Scope, since: number, limit: number) {
  const rows = await connection.batch<ChangeRow>(`
    SELECT json_build_array(${toHex("address")}, label, from_block, version, removed) FROM ${schema}.addresses
    WHERE watcher = ${watcher} AND version > ${since} ORDER BY version LIMIT ${limit}`);
  return rows.map(([address, label, fromBlock, version, removed]): AddressChange => {
    return { address, label: label ?? undefined, fromBlock: fromBlock ?? undefined, version, removed };
  });
}

async function backfilledVersion({ schema, watcher, connection }: Scope): Promise<number> {
  const select = `SELECT to_json(backfilled_version) FROM ${schema}.address_books WHERE watcher = ${watcher}`;
  return (await connection.query<number>(select))[0] ?? 0;
}

async function markBackfilled({ schema, watcher, connection }: Scope, version: number): Promise<void> {
  await connection.batch(`
    INSERT INTO ${schema}.address_books (watcher, backfilled_version) VALUES (${watcher}, ${version})
    ON CONFLICT (watcher) DO UPDATE SET backfilled_version = greatest(address_books.backfilled_version, ${version})`);
}
