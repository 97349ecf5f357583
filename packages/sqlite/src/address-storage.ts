import { ChainWatcherError } from "@chain-watcher/core";
import type { AddressChange, AddressStorage, WatchedAddress } from "@chain-watcher/evm";
import type { Connection } from "./connection.ts";
import { toBytes, toHex } from "./sql.ts";

const NEXT_VERSION = "(SELECT coalesce(max(version), 0) + 1 FROM chain_watcher_addresses WHERE watcher = @watcher)";

const PUT = `
  INSERT INTO chain_watcher_addresses (watcher, version, address, label, first_block)
  VALUES (@watcher, ${NEXT_VERSION}, ${toBytes("@address")}, @label, @fromBlock)
  ON CONFLICT (watcher, address) DO UPDATE SET
    version = excluded.version, removed = 0, label = iif(removed, @label, coalesce(@label, label)),
    first_block = iif(removed, @fromBlock, coalesce(min(first_block, @fromBlock), first_block, @fromBlock))
  WHERE removed OR coalesce(@label, label) IS NOT label OR @fromBlock < coalesce(first_block, @fromBlock + 1)`;

const DELETE = `
  UPDATE chain_watcher_addresses SET version = ${NEXT_VERSION}, removed = 1
  WHERE watcher = @watcher AND address = ${toBytes("@address")} AND NOT removed`;

const changesIn = (table: string, superseded: number) => `
  SELECT ${toHex("address")}, label, first_block, version, removed, ${superseded} FROM chain_watcher_${table}
  WHERE watcher = @watcher AND version > @since`;

const CHANGES = `${changesIn("addresses", 0)} UNION ALL ${changesIn("address_history", 1)} ORDER BY version LIMIT @limit`;

type ChangeRow = [
  address: string,
  label: string | null,
  fromBlock: number | null,
  version: number,
  removed: number,
  superseded: number,
];

export function addressStorage(connection: Connection, id: string): AddressStorage {
  const writes = { put: connection.writing(id, put), delete: connection.writing(id, remove) };
  return {
    ...writes,
    within(tx) {
      if (tx === connection.db) return writes;
      const message = "tx must be the better-sqlite3 connection that the store was given as db.";
      throw new ChainWatcherError("INVALID_OPTIONS", message, { settings: ["tx"] });
    },
    changesSince: connection.reading(id, (_, watcher, since, limit) => {
      // An entry of the merchant's open transaction could be rolled back, and its version given to another.
      connection.refuseOpenTransaction();
      return changesSince(connection, watcher, since, limit);
    }),
  };
}

function put(connection: Connection, watcher: number, entries: readonly WatchedAddress[]): void {
  const upsert = connection.sql(PUT);
  for (const { address, label = null, fromBlock = null } of entries) upsert.run({ watcher, address, label, fromBlock });
}

function remove(connection: Connection, watcher: number, addresses: readonly string[]): number {
  return addresses.filter((address) => connection.sql(DELETE).run({ watcher, address }).changes > 0).length;
}

export function changesSince(connection: Connection, watcher: number, since: number, limit: number): AddressChange[] {
  const rows = connection.sql(CHANGES).raw().all({ watcher, since, limit }) as ChangeRow[];
  return rows.map(([address, label, fromBlock, version, removed, superseded]) => {
    const entry = { address, label: label ?? undefined, fromBlock: fromBlock ?? undefined };
    return { ...entry, version, removed: removed === 1, superseded: superseded === 1 };
  });
}
