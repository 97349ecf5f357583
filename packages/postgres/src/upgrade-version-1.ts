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
import { rememberEvents } from "./memory.ts";
import { recordTables, views } from "./schema.ts";
import { toHex } from "./sql.ts";

// Version 1 had one row per message, with all of its transfer. The row of revision 0 doubled as the transfer's record.

const ASSET_COLUMNS = "chain_id, token, decimals, symbol, is_usdc";
const ASSET =
  "o.chain_id, o.token, coalesce(o.decimals, 6), CASE WHEN o.decimals IS NULL THEN 'USDC' END, (o.decimals IS NULL)::int";

const SNAPSHOT = `CASE
  WHEN frozen_body IS NOT NULL THEN json_build_object(
    ${["amountAtomic", "logIndex", "blockNumber", "blockHash", "blockTimestamp"].map((field) => `'${field}', frozen_body::json -> '${field}'`)})
  WHEN revision > 0 THEN json_build_object('amountAtomic', amount_atomic, 'logIndex', log_index, 'blockNumber', block_number,
    'blockHash', ${toHex("block_hash")}, 'blockTimestamp', block_timestamp) END`;

/** Runs inside the caller's transaction, in steps that each finish well within a statement's time limit. */
export async function upgradeVersion1(connection: Connection, schema: string, logger: Logger): Promise<void> {
  // Old replicas wait here. Afterwards each of their writes names a column or a table that is gone, and changes nothing.
  await connection.query(`
    LOCK TABLE ${["watchers", "messages", "events", "address_books", "addresses"].map((table) => `${schema}.${table}`)};
    ALTER TABLE ${schema}.watchers RENAME halted TO is_halted;
    ALTER TABLE ${schema}.watchers RENAME leader_until TO leads_until;
    ALTER TABLE ${schema}.watchers ADD last_transfer bigint NOT NULL DEFAULT 0;
    ALTER TABLE ${schema}.addresses RENAME from_block TO first_block;
    ${recordTables(schema)}
    CREATE INDEX ON ${schema}.events (position)`);

  async function stepsOf(table: string, column: string) {
    const bounds = `SELECT json_build_array(coalesce(min(${column}), 1), coalesce(max(${column}), 0)) FROM ${schema}.${table}`;
    const [[first, last] = [1, 0]] = await connection.query<[number, number]>(bounds);
    return { last, steps: upgradeSteps(table, first, last, logger) };
  }

  await upgradeWatchers(connection, schema);
  const messages = await stepsOf("messages", "seq");
  for (const { from, to } of messages.steps) await copyMessages(connection, schema, `BETWEEN ${from} AND ${to}`);
  const events = await stepsOf("events", "position");
  for (const { from, to } of events.steps) await copyEvents(connection, schema, `BETWEEN ${from} AND ${to}`);

  await connection.query(`
    UPDATE ${schema}.watchers SET leader = NULL, leads_until = '-infinity', last_transfer = ${messages.last};
    ALTER TABLE ${schema}.webhooks ALTER seq RESTART ${messages.last + 1};
    ALTER TABLE ${schema}.address_books DROP backfilled_version;
    ${views(schema)}
    DROP TABLE ${schema}.messages, ${schema}.events`);
}

async function upgradeWatchers(connection: Connection, schema: string): Promise<void> {
  const watchers = await connection.query<OldWatcher>(`
    SELECT json_build_object('key', key, 'checkpoint', checkpoint,
      'backfilledVersion', coalesce((SELECT backfilled_version FROM ${schema}.address_books WHERE watcher = key), 0),
      'newestVersion', (SELECT coalesce(max(version), 0) FROM ${schema}.addresses WHERE watcher = key),
      'keptNoRecords', message_count = 0 AND NOT EXISTS (SELECT FROM ${schema}.baselines WHERE watcher = key))
    FROM ${schema}.watchers`);
  const update = `UPDATE ${schema}.watchers SET checkpoint = $1, pruned_through = greatest(pruned_through, $2) WHERE key = $3`;
  for (const old of watchers) {
    const upgraded = upgradeWatcher(old);
    if (upgraded)
      await connection.query(update, [JSON.stringify(upgraded.checkpoint), upgraded.unrecordedThrough, old.key]);
  }
}

async function copyMessages(connection: Connection, schema: string, inStep: string): Promise<void> {
  const old = `${schema}.messages o WHERE o.seq ${inStep}`;
  const transferOfCorrection = `
    SELECT seq FROM ${schema}.messages WHERE lookup_key = o.lookup_key AND watcher + 0 = o.watcher AND revision + 0 = 0
      AND (id_tail, token, transaction_hash) = (o.id_tail, o.token, o.transaction_hash)`;
  const wholeIds = await connection.query<[seq: number, idTail: string]>(`
    INSERT INTO ${schema}.assets (${ASSET_COLUMNS})
    SELECT ${ASSET} FROM ${old} EXCEPT SELECT ${ASSET_COLUMNS} FROM ${schema}.assets;

    INSERT INTO ${schema}.records (seq, watcher, key, block_number, standing, asset, direction, log_index,
      block_timestamp, packed, amount_atomic, id_tail, label, published_as)
    SELECT seq, watcher, lookup_key, block_number, standing,
      (SELECT key FROM ${schema}.assets WHERE (${ASSET_COLUMNS}) IS NOT DISTINCT FROM (${ASSET})), direction, log_index,
      block_timestamp, transaction_hash || block_hash || sender || recipient, amount_atomic,
      CASE WHEN strpos(id_tail, ':') > 0 THEN '${WHOLE_ID}' ELSE '' END || id_tail, label,
      nullif(concat(published_index, '-' || nullif(suffix, 0)), log_index::text)
    FROM ${old} AND revision + 0 = 0;

    INSERT INTO ${schema}.webhooks (seq, watcher, transfer, kind, version, revision, state, held, seen, attempts, snapshot)
    SELECT seq, watcher, CASE revision WHEN 0 THEN seq ELSE (${transferOfCorrection}) END,
      CASE revision WHEN 0 THEN 0 ELSE 2 - revision % 2 END, CASE seen WHEN 1 THEN 1 ELSE ${PAYLOAD_VERSION} END,
      revision, state, held, seen, attempts, ${SNAPSHOT}
    FROM ${old};

    SELECT json_build_array(seq, id_tail) FROM ${schema}.records WHERE seq ${inStep} AND starts_with(id_tail, '${WHOLE_ID}')`);
  await connection.query(
    `UPDATE ${schema}.records SET id_key = given.key FROM unnest($1::int8[], $2::int4[]) AS given (seq, key)
     WHERE records.seq = given.seq`,
    [wholeIds.map(([seq]) => seq), wholeIds.map(([, idTail]) => idKeyOf(idTail))],
  );
}

async function copyEvents(connection: Connection, schema: string, inStep: string): Promise<void> {
  const byWatcher = await connection.query<[watcher: number, events: Parameters<typeof upgradeEvent>[0][]]>(`
    SELECT json_build_array(watcher, json_agg(event ORDER BY position)) FROM ${schema}.events
    WHERE position ${inStep} GROUP BY watcher`);
  for (const [watcher, events] of byWatcher)
    await rememberEvents({ schema, watcher, connection }, events.map(upgradeEvent));
}
