import { type MessageRow, type OutboxWork, PACKED_BYTES, PACKED_LAYOUT, pack, State } from "@chain-watcher/outbox";
import type { Scope } from "./database.ts";
import { STATE_CONDITIONS, selectRows, withKeys } from "./message-reads.ts";
import { integers, toBytes } from "./sql.ts";
import { findTombstones, prunedThrough } from "./tombstones.ts";

const ROWS_PER_RESET = 10_000;

/** Resolves to the number of rows inserted. */
export async function writeOutboxWork(scope: Scope, work: OutboxWork): Promise<number> {
  const { schema, watcher, connection } = scope;
  // Senders lock rows in the same order, so the two cannot deadlock.
  const lock = selectRows(schema, `${withKeys(watcher, work.lookupKeys)} ORDER BY seq + 0 FOR UPDATE`);
  const existing = await connection.query<MessageRow>(lock);
  // After the rows: one that was pruned meanwhile has its tombstone by now.
  const pruned = (await prunedThrough(scope)) < 0 ? [] : await findTombstones(scope, work.tombstones());
  const { inserts, updates } = work.plan(existing, new Set(pruned));
  if (updates.length > 0) await updateRows(scope, updates);
  if (inserts.length > 0) await insertRows(scope, inserts);
  return inserts.length;
}

/** The server slices a row's hashes and addresses out of one binary value far faster than it parses them as text. */
const PACKED_COLUMNS = (["token", "from", "to", "transactionHash", "blockHash"] as const).map((field) => {
  const [offset, length] = PACKED_LAYOUT[field];
  return `substr($1::bytea, (n::int - 1) * ${PACKED_BYTES} + ${offset + 1}, ${length})`;
});

function packAll(rows: readonly MessageRow[]): Buffer {
  const packed = Buffer.allocUnsafe(rows.length * PACKED_BYTES);
  for (const [index, row] of rows.entries()) pack(row, packed, index * PACKED_BYTES);
  return packed;
}

function insertRows({ schema, watcher, connection }: Scope, rows: readonly MessageRow[]): Promise<unknown> {
  const columns = `chain_id, block_number, block_timestamp, log_index, published_index, lookup_key, revision, suffix,
    held, direction, decimals, id_tail, amount_atomic, label`;
  const insert = `
    INSERT INTO ${schema}.messages (watcher, token, sender, recipient, transaction_hash, block_hash, ${columns})
    SELECT ${watcher}, ${PACKED_COLUMNS}, ${columns}
    FROM unnest(
      $2::int8[], $3::int8[], $4::int8[], $5::int8[], $6::int8[], $7::int4[], $8::int4[], $9::int4[],
      $10::int2[], $11::int2[], $12::int2[], $13::text[], $14::text[], $15::text[]
    ) WITH ORDINALITY AS given (${columns}, n)`;
  const numbers = (read: (row: MessageRow) => number | null) => `{${JSON.stringify(rows.map(read)).slice(1, -1)}}`;
  return connection.query(insert, [
    packAll(rows),
    numbers((row) => row.chainId),
    numbers((row) => row.blockNumber),
    numbers((row) => row.blockTimestamp),
    numbers((row) => row.logIndex),
    numbers((row) => row.publishedIndex),
    numbers((row) => row.lookupKey),
    numbers((row) => row.revision),
    numbers((row) => row.suffix),
    numbers((row) => row.held),
    numbers((row) => row.direction),
    numbers((row) => row.decimals),
    rows.map((row) => row.idTail),
    rows.map((row) => row.amountAtomic),
    rows.map((row) => row.label),
  ]);
}

function updateRows({ schema, connection }: Scope, rows: readonly MessageRow[]): Promise<unknown> {
  const update = `
    UPDATE ${schema}.messages SET
      standing = given.standing, state = given.state, held = given.held, attempts = given.attempts,
      frozen_body = "frozenBody", log_index = "logIndex", block_number = "blockNumber",
      block_hash = ${toBytes('"blockHash"')}, block_timestamp = "blockTimestamp", amount_atomic = "amountAtomic"
    FROM json_to_recordset($1) AS given (
      seq int8, standing int2, state int2, held int2, attempts int4, "frozenBody" text, "logIndex" int8,
      "blockNumber" int8, "blockHash" text, "blockTimestamp" int8, "amountAtomic" text)
    WHERE messages.seq = given.seq`;
  return connection.query(update, [JSON.stringify(rows)]);
}

export async function resetRows(scope: Scope, state: number, seqs: readonly number[] | "all"): Promise<number> {
  const inState = STATE_CONDITIONS[state === State.dead ? "dead" : "delivered"];
  if (seqs !== "all") return resetPage(scope, `seq = ANY (${integers(seqs)}) AND ${inState}`);
  // In pages, so that no statement runs for long. A message that dies again meanwhile is left dead.
  const [start] = await scope.connection.query<string>("SELECT to_json(statement_timestamp())");
  for (let total = 0; ; ) {
    const count = await resetPage(scope, `${inState} AND due_at <= '${start}'`);
    if (count === 0) return total;
    total += count;
  }
}

async function resetPage({ schema, watcher, connection }: Scope, chosen: string): Promise<number> {
  const [count = 0] = await connection.batch<number>(`
    WITH reset AS (
      UPDATE ${schema}.messages SET state = 0, attempts = 0, due_at = statement_timestamp()
      WHERE seq = ANY (ARRAY(
        SELECT seq FROM ${schema}.messages WHERE watcher = ${watcher} AND ${chosen} LIMIT ${ROWS_PER_RESET} FOR UPDATE))
      RETURNING 1)
    SELECT count(*) FROM reset`);
  return count;
}
