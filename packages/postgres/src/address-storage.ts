import { ChainWatcherError } from "@chain-watcher/core";
import type { AddressChange, AddressStorage, WatchedAddress } from "@chain-watcher/evm";
import { escapeLiteral } from "pg";
import type { Scope } from "./connection.ts";
import type { Database } from "./database.ts";
import { json, toBytes, toHex } from "./sql.ts";

/** `watcher` is SQL for its key. */
type Book = { schema: string; watcher: number | string };

export function addressStorage(database: Database, id: string): AddressStorage {
  return {
    put: database.writing(id, async (scope, entries) => void (await scope.connection.batch(put(scope, entries)))),
    delete: database.writing(
      id,
      async (scope, addresses) => (await scope.connection.batch(remove(scope, addresses))).length,
    ),
    changesSince: database.reading(id, changesSince),
    within(tx) {
      const run = runnerOn(tx, database, id);
      return {
        put: async (entries) => void (await run((book) => put(book, entries))),
        delete: (addresses) => run((book) => remove(book, addresses)),
      };
    },
  };
}

/**
 * Runs statements in the caller's transaction, and resolves to the number of their rows. It takes no second connection
 * unless the schema has to be made, because the callers may hold the whole pool.
 */
function runnerOn(tx: object, database: Database, id: string) {
  if (!("query" in tx) || typeof tx.query !== "function") {
    throw new ChainWatcherError("INVALID_OPTIONS", "tx must be a pg client, or have a query(text) method.", {
      settings: ["tx"],
    });
  }
  const query = tx.query.bind(tx);
  async function countRows(text: string): Promise<number> {
    const result = await query(text);
    return (result.rows ?? result).length;
  }
  const { schema } = database;
  const key = `SELECT key FROM ${schema}.watchers WHERE id = ${escapeLiteral(id)}`;
  return async (statement: (book: Book) => string): Promise<number> => {
    await database.readyFor(countRows);
    await countRows(`
      INSERT INTO ${schema}.watchers (id) SELECT ${escapeLiteral(id)} WHERE NOT EXISTS (${key}) ON CONFLICT DO NOTHING RETURNING key`);
    return countRows(statement({ schema, watcher: `(${key})` }));
  };
}

/**
 * Sets `count` versions aside, and gives the one for the `n`th entry. The book's row stays locked until the commit,
 * so versions become visible in order, and a reader that has seen one has missed none below it.
 */
function reserveVersions({ schema, watcher }: Book, count: number): { reserve: string; version: string } {
  // A failover can lose the last commits. Going by the clock keeps their versions, which a watcher may have read
  // already, from being given to other addresses.
  const clock = "(extract(epoch FROM statement_timestamp()) * 1e6)::bigint";
  return {
    reserve: `WITH book AS (
      INSERT INTO ${schema}.address_books (watcher, version) VALUES (${watcher}, ${clock} + ${count})
      ON CONFLICT (watcher) DO UPDATE SET version = greatest(address_books.version + ${count}, excluded.version)
      RETURNING version)`,
    version: `(SELECT version - ${count} FROM book) + n`,
  };
}

function put(book: Book, entries: readonly WatchedAddress[]): string {
  const { reserve, version } = reserveVersions(book, entries.length);
  // A removed entry starts afresh.
  const kept = (column: string) => `CASE WHEN NOT old.removed THEN old.${column} END`;
  const merged = `false, coalesce(excluded.label, ${kept("label")}), least(excluded.first_block, ${kept("first_block")})`;
  return `${reserve}
    INSERT INTO ${book.schema}.addresses AS old (watcher, version, address, label, first_block)
    SELECT ${book.watcher}, ${version}, ${toBytes("address")}, label, "fromBlock"
    FROM ROWS FROM (json_to_recordset(${json(entries)}) AS (address text, label text, "fromBlock" int8))
      WITH ORDINALITY AS given (address, label, "fromBlock", n)
    ON CONFLICT (address, watcher) DO UPDATE SET (version, removed, label, first_block) = (excluded.version, ${merged})
    WHERE (old.removed, old.label, old.first_block) IS DISTINCT FROM (${merged})`;
}

function remove(book: Book, addresses: readonly string[]): string {
  const { reserve, version } = reserveVersions(book, addresses.length);
  // `+ 0` keeps the planner from reading the whole book by version.
  return `${reserve}
    UPDATE ${book.schema}.addresses SET version = ${version}, removed = true
    FROM json_array_elements_text(${json(addresses)}) WITH ORDINALITY AS given (hex, n)
    WHERE address = ${toBytes("hex")} AND watcher + 0 = ${book.watcher} AND NOT removed RETURNING 1 AS removed`;
}

type ChangeRow = [
  address: string,
  label: string | null,
  fromBlock: number | null,
  version: number,
  removed: boolean,
  superseded: boolean,
];

async function changesSince({ schema, watcher, connection }: Scope, since: number, limit: number) {
  const changesIn = (table: string, superseded: boolean) => `(
    SELECT address, label, first_block, version, removed, ${superseded} AS superseded FROM ${schema}.${table}
    WHERE watcher = ${watcher} AND version > ${since} ORDER BY version LIMIT ${limit})`;
  const rows = await connection.batch<ChangeRow>(`
    SELECT json_build_array(${toHex("address")}, label, first_block, version, removed, superseded)
    FROM (${changesIn("addresses", false)} UNION ALL ${changesIn("address_history", true)}) AS changes
    ORDER BY version LIMIT ${limit}`);
  return rows.map(([address, label, fromBlock, version, removed, superseded]): AddressChange => {
    return { address, label: label ?? undefined, fromBlock: fromBlock ?? undefined, version, removed, superseded };
  });
}
