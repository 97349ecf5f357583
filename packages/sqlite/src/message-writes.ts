import { chunk } from "@chain-watcher/evm";
import { type MessageRow, type OutboxWork, PACKED_BYTES, pack, State } from "@chain-watcher/outbox";
import type { Connection } from "./connection.ts";
import { rowsByKeys, STATE_CONDITIONS } from "./message-reads.ts";

const ROWS_PER_INSERT = 40;

// OR FAIL spares SQLite a statement journal. A failure rolls the whole commit back anyway.
const insertSql = (rows: number) => `
  INSERT OR FAIL INTO chain_watcher_messages (
    watcher, due_at, held, revision, lookup_key, id_tail, published_index, suffix, chain_id, decimals,
    packed, log_index, block_number, block_timestamp, direction, amount_atomic, label
  ) VALUES ${Array(rows).fill("(@watcher, @now, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")}`;

const [INSERT_ONE, INSERT_MANY] = [insertSql(1), insertSql(ROWS_PER_INSERT)];

const UPDATE = `
  UPDATE chain_watcher_messages SET
    standing = @standing, state = @state, held = @held, attempts = @attempts, frozen_body = @frozenBody, packed = @packed,
    log_index = @logIndex, block_number = @blockNumber, block_timestamp = @blockTimestamp, amount_atomic = @amountAtomic
  WHERE seq = @seq`;

/** Reused for every insert: the driver copies what it binds. */
const buffers = Array.from({ length: ROWS_PER_INSERT }, () => Buffer.alloc(PACKED_BYTES));

export function writeOutboxWork(connection: Connection, watcher: number, work: OutboxWork): void {
  const existing = rowsByKeys(connection, watcher, work.lookupKeys);
  const pruned = prunedThrough(connection, watcher) < 0 ? [] : findTombstones(connection, watcher, work.tombstones());
  const { inserts, updates } = work.plan(existing, new Set(pruned));
  for (const row of updates) connection.sql(UPDATE).run({ ...row, packed: pack(row) });

  const shared = { watcher, now: Date.now() };
  for (const rows of chunk(inserts, ROWS_PER_INSERT)) {
    if (rows.length === ROWS_PER_INSERT) connection.sql(INSERT_MANY).run(shared, ...valuesOf(rows));
    else for (const row of rows) connection.sql(INSERT_ONE).run(shared, ...valuesOf([row]));
  }
  connection
    .sql("UPDATE chain_watcher_watchers SET message_count = message_count + ? WHERE key = ?")
    .run(inserts.length, watcher);
}

function valuesOf(rows: MessageRow[]): unknown[] {
  const values: unknown[] = [];
  rows.forEach((row, index) => {
    values.push(
      row.held,
      row.revision,
      row.lookupKey,
      row.idTail,
      row.publishedIndex,
      row.suffix,
      row.chainId,
      row.decimals,
    );
    values.push(
      pack(row, buffers[index]),
      row.logIndex,
      row.blockNumber,
      row.blockTimestamp,
      row.direction,
      row.amountAtomic,
      row.label,
    );
  });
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
