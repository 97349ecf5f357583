import type { Span } from "@chain-watcher/core";
import { lookupKeyOf, type MessageRow, type MessageState, type RowFilter, unpack } from "@chain-watcher/outbox";
import type { Connection } from "./connection.ts";
import { packedSql, toBytes } from "./sql.ts";

// As JSON, because V8 parses that faster than the driver can hand over the columns.
const ROW = `json_object(
  'seq', seq, 'lookupKey', lookup_key, 'idTail', id_tail, 'revision', revision, 'publishedIndex', published_index,
  'suffix', suffix, 'chainId', chain_id, 'decimals', decimals, 'logIndex', log_index, 'blockNumber', block_number,
  'blockTimestamp', block_timestamp, 'direction', direction, 'amountAtomic', amount_atomic, 'label', label,
  'standing', standing, 'state', state, 'held', held, 'seen', seen, 'attempts', attempts, 'frozenBody', frozen_body,
  'token', lower(hex(packed)), 'transactionHash', '', 'blockHash', '', 'from', '', 'to', '')`;

/** `state <> 1` is spelled out wherever it holds, so that SQLite uses the partial index. */
export const STATE_CONDITIONS: Record<MessageState, string> = {
  pending: "state <> 1 AND held = 0 AND state = 0",
  dead: "state <> 1 AND held = 0 AND state = 2",
  held: "state <> 1 AND held = 1",
  delivered: "state = 1",
};

/** `rest` is everything after `FROM`. */
export function selectRows(connection: Connection, rest: string, parameters: object): MessageRow[] {
  const rows: MessageRow[] = JSON.parse(
    `[${connection.sql(`SELECT ${ROW} FROM ${rest}`).pluck().all(parameters).join()}]`,
  );
  for (const row of rows) {
    const packed = row.token; // arrives whole, in the first of its five fields
    row.token = unpack(packed, "token");
    row.transactionHash = unpack(packed, "transactionHash");
    row.blockHash = unpack(packed, "blockHash");
    row.from = unpack(packed, "from");
    row.to = unpack(packed, "to");
  }
  return rows;
}

export function rowsByKeys(connection: Connection, watcher: number, lookupKeys: readonly number[]): MessageRow[] {
  const rest = `json_each(@keys) CROSS JOIN chain_watcher_messages INDEXED BY chain_watcher_messages_by_key
    WHERE lookup_key = value AND watcher = @watcher`;
  return selectRows(connection, rest, { watcher, keys: JSON.stringify([...new Set(lookupKeys)]) });
}

export function listRows(connection: Connection, watcher: number, filter: RowFilter, beforeSeq: number, limit: number) {
  const { state, address, transactionHash } = filter;
  const conditions = [
    state && STATE_CONDITIONS[state],
    address && `${toBytes("@address")} IN (${packedSql("from")}, ${packedSql("to")})`,
    transactionHash && `lookup_key = @key AND ${packedSql("transactionHash")} = ${toBytes("@transactionHash")}`,
  ];
  const undelivered = state && state !== "delivered" ? "INDEXED BY chain_watcher_messages_open" : "NOT INDEXED";
  const access = transactionHash ? "INDEXED BY chain_watcher_messages_by_key" : undelivered;
  const rest = `chain_watcher_messages WHERE seq IN (
    SELECT seq FROM chain_watcher_messages ${access}
    WHERE ${["watcher = @watcher AND seq < @beforeSeq", ...conditions].filter(Boolean).join(" AND ")}
    ORDER BY seq DESC LIMIT @limit) ORDER BY seq DESC`;
  return selectRows(connection, rest, {
    watcher,
    beforeSeq,
    limit,
    address,
    transactionHash,
    key: lookupKeyOf(transactionHash ?? ""),
  });
}

export function rowsInBlocks(
  connection: Connection,
  watcher: number,
  span: Span,
  after: { blockNumber: number; seq: number },
  limit: number,
) {
  const rest = `chain_watcher_messages INDEXED BY chain_watcher_messages_by_block
    WHERE watcher = @watcher AND block_number BETWEEN max(@from, @block) AND @to AND (block_number > @block OR seq > @seq)
      AND revision = 0
    ORDER BY block_number, seq LIMIT @limit`;
  return selectRows(connection, rest, { watcher, ...span, block: after.blockNumber, seq: after.seq, limit });
}

/** Delivered rows are what is left of the running total, so they are never counted one by one. */
export function countRows(connection: Connection, watcher: number): Record<MessageState, number> {
  const count = (state: MessageState) =>
    `(SELECT count(*) FROM chain_watcher_messages WHERE watcher = @watcher AND ${STATE_CONDITIONS[state]})`;
  const select = connection.sql(`
    SELECT coalesce((SELECT message_count FROM chain_watcher_watchers WHERE key = @watcher), 0),
      ${count("pending")}, ${count("dead")}, ${count("held")}`);
  const [total, pending, dead, held] = select.raw().get({ watcher }) as [number, number, number, number];
  return { pending, delivered: total - pending - dead - held, dead, held };
}
