import type { Baseline } from "@chain-watcher/evm";
import type { Connection } from "./connection.ts";
import { toBytes, toHex } from "./sql.ts";

export function loadBaselines(
  connection: Connection,
  watcher: number,
  token: string,
  addresses: readonly string[],
): Baseline[] {
  const select = connection.sql(`
    SELECT ${toHex("address")} AS address, version, block_number AS blockNumber, ${toHex("block_hash")} AS blockHash, balance, since
    FROM chain_watcher_baselines
    WHERE watcher = ? AND token = ${toBytes("?")} AND address IN (SELECT ${toBytes("value")} FROM json_each(?))`);
  const rows = select.all(watcher, token, JSON.stringify(addresses)) as (Omit<Baseline, "balance"> & {
    balance: string;
  })[];
  return rows.map((row) => ({ ...row, balance: BigInt(row.balance) }));
}

export function saveBaselines(
  connection: Connection,
  watcher: number,
  token: string,
  baselines: readonly Baseline[],
): void {
  const save = connection.sql(`
    INSERT OR REPLACE INTO chain_watcher_baselines VALUES (?, ${toBytes("?")}, ${toBytes("?")}, ?, ?, ${toBytes("?")}, ?, ?)`);
  for (const { address, version, blockNumber, blockHash, balance, since } of baselines) {
    save.run(watcher, token, address, version, blockNumber, blockHash, String(balance), since);
  }
}
