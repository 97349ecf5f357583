import { type Logger, upgradeEvent } from "@chain-watcher/core";
import {
  idKeyOf,
  type OldWatcher,
  PAYLOAD_VERSION,
  upgradeSteps,
  upgradeWatcher,
  WHOLE_ID,
} from "@chain-watcher/outbox/storage";
import type { Connection } from "./connection.ts";
import { lockEveryWatcher } from "./file-lock.ts";
import { rememberEvents } from "./memory.ts";
import { OUTBOX_VIEW, RECORD_TABLES } from "./schema.ts";

// Version 1 had one row per message, with all of its transfer. The row of revision 0 doubled as the transfer's record.

const OLD = "chain_watcher_messages o";
const IN_STEP = "o.seq BETWEEN @from AND @to";
const ASSET =
  "o.chain_id, substr(o.packed, 1, 20), coalesce(o.decimals, 6), iif(o.decimals IS NULL, 'USDC', NULL), o.decimals IS NULL";
const ASSET_COLUMNS = "chain_id, token, decimals, symbol, is_usdc";

const COPY_ASSETS = `
  INSERT INTO chain_watcher_assets (${ASSET_COLUMNS})
  SELECT ${ASSET} FROM ${OLD} WHERE ${IN_STEP} EXCEPT SELECT ${ASSET_COLUMNS} FROM chain_watcher_assets`;

const COPY_TRANSFERS = `
  INSERT OR FAIL INTO chain_watcher_records (seq, watcher, key, block_number, standing, asset, direction, log_index,
    block_timestamp, packed, amount_atomic, id_tail, label, published_as)
  SELECT seq, watcher, lookup_key, block_number, standing,
    (SELECT key FROM chain_watcher_assets WHERE (${ASSET_COLUMNS}) IS (${ASSET})), direction, log_index,
    block_timestamp, substr(packed, 21), amount_atomic, iif(instr(id_tail, ':'), '${WHOLE_ID}', '') || id_tail, label,
    nullif(published_index || iif(suffix > 0, '-' || suffix, ''), CAST(log_index AS TEXT))
  FROM ${OLD} WHERE ${IN_STEP} AND revision = 0`;

const TRANSFER_OF_CORRECTION = `
  SELECT seq FROM chain_watcher_messages INDEXED BY chain_watcher_messages_by_key
  WHERE lookup_key = o.lookup_key AND watcher = o.watcher AND revision = 0 AND id_tail = o.id_tail
    AND substr(packed, 1, 52) = substr(o.packed, 1, 52)`;

const SNAPSHOT = `CASE
  WHEN frozen_body IS NOT NULL THEN json_object(
    ${["amountAtomic", "logIndex", "blockNumber", "blockHash", "blockTimestamp"].map((field) => `'${field}', frozen_body ->> '${field}'`)})
  WHEN revision > 0 THEN json_object('amountAtomic', amount_atomic, 'logIndex', log_index, 'blockNumber', block_number,
    'blockHash', '0x' || lower(hex(substr(packed, 53, 32))), 'blockTimestamp', block_timestamp) END`;

const COPY_MESSAGES = `
  INSERT OR FAIL INTO chain_watcher_webhooks (seq, watcher, transfer, kind, version, revision, state, held, seen, attempts, snapshot)
  SELECT seq, watcher, iif(revision = 0, seq, (${TRANSFER_OF_CORRECTION})), iif(revision = 0, 0, 2 - revision % 2),
    iif(seen, 1, ${PAYLOAD_VERSION}), revision, state, held, seen, attempts, ${SNAPSHOT}
  FROM ${OLD} WHERE ${IN_STEP}`;

const WATCHERS = `
  SELECT key, checkpoint, backfilled_version AS backfilledVersion,
    (SELECT coalesce(max(version), 0) FROM chain_watcher_addresses WHERE watcher = key) AS newestVersion,
    message_count = 0 AND NOT EXISTS (SELECT 1 FROM chain_watcher_baselines WHERE watcher = key) AS keptNoRecords
  FROM chain_watcher_watchers WHERE json_valid(checkpoint)`;

/** Runs inside the caller's transaction. */
export function upgradeVersion1(connection: Connection, logger: Logger): void {
  const { db } = connection;
  lockEveryWatcher(connection, "upgrade its database")();
  upgradeWatchers(connection);
  // Each write of version 1 names a column or a table that is now gone, so a process that still runs it changes nothing.
  db.exec(`
    ALTER TABLE chain_watcher_watchers DROP COLUMN backfilled_version;
    ALTER TABLE chain_watcher_watchers RENAME COLUMN halted TO is_halted;
    ALTER TABLE chain_watcher_addresses RENAME COLUMN from_block TO first_block;
    ${RECORD_TABLES}`);
  for (const step of stepsOf(connection, "chain_watcher_messages", "messages", logger)) copyMessages(connection, step);
  for (const step of stepsOf(connection, "chain_watcher_events", "events", logger)) copyEvents(connection, step);
  const ourView = "SELECT 1 FROM sqlite_schema WHERE name = 'outbox' AND instr(sql, 'chain_watcher_messages')";
  if (connection.sql(ourView).get()) db.exec(`DROP VIEW outbox; ${OUTBOX_VIEW}`);
  db.exec("DROP TABLE chain_watcher_messages; DROP TABLE chain_watcher_events");
}

function stepsOf(connection: Connection, table: string, what: string, logger: Logger) {
  const bounds = `SELECT coalesce((SELECT min(rowid) FROM ${table}), 1), coalesce((SELECT max(rowid) FROM ${table}), 0)`;
  return upgradeSteps(what, ...(connection.sql(bounds).raw().get() as [number, number]), logger);
}

function upgradeWatchers(connection: Connection): void {
  const update =
    "UPDATE chain_watcher_watchers SET checkpoint = ?, pruned_through = max(pruned_through, ?) WHERE key = ?";
  for (const old of connection.sql(WATCHERS).all() as OldWatcher[]) {
    const upgraded = upgradeWatcher({ ...old, checkpoint: JSON.parse(old.checkpoint as string) });
    if (upgraded) connection.sql(update).run(JSON.stringify(upgraded.checkpoint), upgraded.unrecordedThrough, old.key);
  }
}

function copyMessages(connection: Connection, step: object): void {
  for (const copy of [COPY_ASSETS, COPY_TRANSFERS, COPY_MESSAGES]) connection.sql(copy).run(step);
  const whole = `SELECT seq, id_tail FROM chain_watcher_records o WHERE ${IN_STEP} AND id_tail GLOB '${WHOLE_ID}*'`;
  for (const [seq, idTail] of connection.sql(whole).raw().all(step) as [number, string][]) {
    connection.sql("UPDATE chain_watcher_records SET id_key = ? WHERE seq = ?").run(idKeyOf(idTail), seq);
  }
}

function copyEvents(connection: Connection, step: object): void {
  const select = connection.sql("SELECT watcher, event FROM chain_watcher_events WHERE rowid BETWEEN @from AND @to");
  for (const [watcher, json] of select.raw().all(step) as [number, string][]) {
    rememberEvents(connection, watcher, [upgradeEvent(JSON.parse(json))]);
  }
}
