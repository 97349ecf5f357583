import { chunk } from "@chain-watcher/evm";
import { type MessageRow, type OutboxWork, State } from "@chain-watcher/outbox";
import { type Connection, toBytes } from "./connection.ts";
import { rowsByKeys, STATE_CONDITIONS } from "./message-reads.ts";

const ROWS_PER_INSERT = 50;
const BYTES = toBytes("?");

const insertSql = (rows: number) => `
  INSERT INTO chain_watcher_messages (
    watcher, due_at, held, revision, lookup_key, id_tail, published_index, suffix, chain_id, token, decimals,
    transaction_hash, log_index, block_number, block_hash, block_timestamp, sender, recipient, direction, amount_atomic, label
  ) VALUES ${Array(rows).fill(`(@watcher, @now, ?, ?, ?, ?, ?, ?, ?, ${BYTES}, ?, ${BYTES}, ?, ?, ${BYTES}, ?, ${BYTES}, ${BYTES}, ?, ?, ?)`)}`;

const [INSERT_ONE, INSERT_MANY] = [insertSql(1), insertSql(ROWS_PER_INSERT)];

const UPDATE = `
  UPDATE chain_watcher_messages SET
    standing = @standing, state = @state, held = @held, attempts = @attempts, frozen_body = @frozenBody,
    log_index = @logIndex, block_number = @blockNumber, block_hash = ${toBytes("@blockHash")},
    block_timestamp = @blockTimestamp, amount_atomic = @amountAtomic
  WHERE seq = @seq`;

export function writeOutboxWork(connection: Connection, watcher: number, work: OutboxWork): void {
  const existing = rowsByKeys(connection, watcher, work.lookupKeys);
  const pruned = prunedThrough(connection, watcher) < 0 ? [] : findTombstones(connection, watcher, work.tombstones());
  const { inserts, updates } = work.plan(existing, new Set(pruned));
  for (const row of updates) connection.sql(UPDATE).run(row);

  const shared = { watcher, now: Date.now() };
  for (const rows of chunk(inserts, ROWS_PER_INSERT)) {
    if (rows.length === ROWS_PER_INSERT) connection.sql(INSERT_MANY).run(shared, valuesOf(rows));
    else for (const row of rows) connection.sql(INSERT_ONE).run(shared, valuesOf([row]));
  }
  connection
    .sql("UPDATE chain_watcher_watchers SET message_count = message_count + ? WHERE key = ?")
    .run(inserts.length, watcher);
}

function valuesOf(rows: MessageRow[]): unknown[] {
  const values: unknown[] = [];
  for (const row of rows) {
    values.push(row.held, row.revision, row.lookupKey, row.idTail, row.publishedIndex, row.suffix, row.chainId);
    values.push(row.token, row.decimals, row.transactionHash, row.logIndex, row.blockNumber, row.blockHash);
    values.push(row.blockTimestamp, row.from, row.to, row.direction, row.amountAtomic, row.label);
  }
  return values;
}

export function resetRows(
  connection: Connection,
  watcher: number,
  state: number,
  seqs: readonly number[] | "all",
): number {
  const inState = STATE_CONDITIONS[state === State.dead ? "dead" : "delivered"];
  const chosen =
    seqs === "all" ? "watcher = @watcher" : "+watcher = @watcher AND seq IN (SELECT value FROM json_each(@seqs))";
  const reset = connection.sql(
    `UPDATE chain_watcher_messages SET state = 0, attempts = 0, due_at = @now WHERE ${chosen} AND ${inState}`,
  );
  return reset.run({ watcher, now: Date.now(), seqs: JSON.stringify(seqs) }).changes;
}

export function prunedThrough(connection: Connection, watcher: number): number {
  return (
    (connection
      .sql("SELECT pruned_through FROM chain_watcher_watchers WHERE key = ?")
      .pluck()
      .get(watcher) as number) ?? -1
  );
}

function findTombstones(connection: Connection, watcher: number, hashes: string[]): string[] {
  const select = connection.sql(`
    SELECT lower(hex(id_hash)) FROM chain_watcher_tombstones
    WHERE watcher = ? AND id_hash IN (SELECT unhex(value) FROM json_each(?))`);
  return select.pluck().all(watcher, JSON.stringify(hashes)) as string[];
}

export function pruneRows(
  connection: Connection,
  watcher: number,
  rows: readonly { seq: number; tombstone: string }[],
  through: number,
) {
  const remove = connection.sql("DELETE FROM chain_watcher_messages WHERE seq = ? AND state = 1");
  const bury = connection.sql("INSERT OR IGNORE INTO chain_watcher_tombstones VALUES (?, unhex(?))");
  const removed = rows.filter(({ seq }) => remove.run(seq).changes > 0);
  for (const { tombstone } of removed) bury.run(watcher, tombstone);
  connection
    .sql("UPDATE chain_watcher_watchers SET pruned_through = max(pruned_through, ?) WHERE key = ?")
    .run(through, watcher);
  return removed.length;
}
