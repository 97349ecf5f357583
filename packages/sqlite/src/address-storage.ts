import type { AddressStorage } from "@chain-watcher/evm";
import type { Connection } from "./connection.ts";
import { toBytes, toHex } from "./sql.ts";

const NEXT_VERSION = "(SELECT coalesce(max(version), 0) + 1 FROM chain_watcher_addresses WHERE watcher = @watcher)";

// A removed entry has no label or block left, so the same merge serves for adding it again.
const PUT = `
  INSERT INTO chain_watcher_addresses (watcher, version, address, label, from_block)
  VALUES (@watcher, ${NEXT_VERSION}, ${toBytes("@address")}, @label, @fromBlock)
  ON CONFLICT (watcher, address) DO UPDATE SET
    version = excluded.version, removed = 0, label = coalesce(excluded.label, label),
    from_block = coalesce(min(from_block, excluded.from_block), from_block, excluded.from_block)
  WHERE removed OR coalesce(excluded.label, label) IS NOT label
    OR excluded.from_block < coalesce(from_block, excluded.from_block + 1)`;

const DELETE = `
  UPDATE chain_watcher_addresses SET version = ${NEXT_VERSION}, removed = 1, label = NULL, from_block = NULL
  WHERE watcher = @watcher AND address = ${toBytes("@address")} AND NOT removed`;

const CHANGES = `
  SELECT ${toHex("address")}, label, from_block, version, removed FROM chain_watcher_addresses
  WHERE watcher = ? AND version > ? ORDER BY version LIMIT ?`;

type ChangeRow = [address: string, label: string | null, fromBlock: number | null, version: number, removed: number];

export function addressStorage(connection: Connection, id: string): AddressStorage {
  return {
    put: (entries) =>
      connection.write(() => {
        const [watcher, put] = [connection.ensureKey(id), connection.sql(PUT)];
        for (const { address, label = null, fromBlock = null } of entries)
          put.run({ watcher, address, label, fromBlock });
      }),
    delete: (addresses) =>
      connection.write(() => {
        const watcher = connection.findKey(id);
        return addresses.filter((address) => connection.sql(DELETE).run({ watcher, address }).changes > 0).length;
      }),
    changesSince: (since, limit) =>
      connection.read(() => {
        // An entry of the merchant's open transaction could be rolled back, and its version given to another.
        if (connection.db.inTransaction) throw new Error("the connection has a transaction open across an await");
        const rows = connection.sql(CHANGES).raw().all(connection.findKey(id), since, limit) as ChangeRow[];
        return rows.map(([address, label, fromBlock, version, removed]) => {
          return {
            address,
            label: label ?? undefined,
            fromBlock: fromBlock ?? undefined,
            version,
            removed: removed === 1,
          };
        });
      }),
    backfilledVersion: () =>
      connection.read(() =>
        Number(
          connection.sql("SELECT backfilled_version FROM chain_watcher_watchers WHERE id = ?").pluck().get(id) ?? 0,
        ),
      ),
    markBackfilled(version) {
      const mark = "UPDATE chain_watcher_watchers SET backfilled_version = max(backfilled_version, ?) WHERE key = ?";
      connection.write(() => connection.sql(mark).run(version, connection.ensureKey(id)));
    },
  };
}
