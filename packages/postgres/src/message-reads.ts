import type { Span } from "@chain-watcher/core";
import { lookupKeyOf, type MessageRow, type MessageState, type RowFilter } from "@chain-watcher/outbox";
import { escapeLiteral } from "pg";
import type { Scope } from "./database.ts";
import { integers, toHex } from "./sql.ts";

const COLUMNS = `
  seq, lookup_key AS "lookupKey", id_tail AS "idTail", revision, published_index AS "publishedIndex", suffix,
  chain_id AS "chainId", ${toHex("token")} AS token, decimals, ${toHex("transaction_hash")} AS "transactionHash",
  log_index AS "logIndex", block_number AS "blockNumber", ${toHex("block_hash")} AS "blockHash",
  block_timestamp AS "blockTimestamp", ${toHex("sender")} AS "from", ${toHex("recipient")} AS "to", direction,
  amount_atomic AS "amountAtomic", label, standing, state, held, seen, attempts, frozen_body AS "frozenBody"`;

/** Each one but `delivered` is a prefix of the index of undelivered rows. */
export const STATE_CONDITIONS: Record<MessageState, string> = {
  pending: "held = 0 AND state = 0",
  dead: "held = 0 AND state = 2",
  held: "held = 1 AND state <> 1",
  delivered: "state = 1",
};

/** `rest` is everything after `WHERE`. */
export const selectRows = (schema: string, rest: string): string =>
  `SELECT to_json(message) FROM (SELECT ${COLUMNS} FROM ${schema}.messages WHERE ${rest}) message`;

export const withKeys = (watcher: number, lookupKeys: readonly number[]): string =>
  `lookup_key = ANY ('{${lookupKeys.join()}}') AND watcher = ${watcher}`;

export function rowsByKeys({ schema, watcher, connection }: Scope, lookupKeys: readonly number[]) {
  return connection.batch<MessageRow>(selectRows(schema, withKeys(watcher, lookupKeys)));
}

export function rowsBySeqs({ schema, connection }: Scope, seqs: readonly number[]) {
  return connection.batch<MessageRow>(selectRows(schema, `seq = ANY (${integers(seqs)}) ORDER BY due_at, seq`));
}

/** A filter's text as bytes. Text that is not hex matches nothing. */
const bytesOf = (hex: string): string => (/^0x([\da-f]{2})+$/.test(hex) ? escapeLiteral(`\\${hex.slice(1)}`) : "NULL");

export function listRows({ schema, watcher, connection }: Scope, filter: RowFilter, beforeSeq: number, limit: number) {
  const { state, address, transactionHash } = filter;
  // Where another index narrows the search, `+ 0` keeps the planner from walking back through all delivered rows.
  const seq = transactionHash || (state && state !== "delivered") ? "seq + 0" : "seq";
  const conditions = [
    `watcher = ${watcher} AND ${seq} < ${beforeSeq}`,
    // `IS TRUE` hides the state from the planner, which might otherwise prefer that index to the transaction's.
    state && (transactionHash ? `(${STATE_CONDITIONS[state]}) IS TRUE` : STATE_CONDITIONS[state]),
    address && `${bytesOf(address)}::bytea IN (sender, recipient)`,
    transactionHash &&
      `lookup_key = ${lookupKeyOf(transactionHash)} AND transaction_hash = ${bytesOf(transactionHash)}`,
  ];
  const page = `
    SELECT seq FROM ${schema}.messages WHERE ${conditions.filter(Boolean).join(" AND ")}
    ORDER BY ${seq} DESC LIMIT ${limit}`;
  return connection.batch<MessageRow>(selectRows(schema, `seq = ANY (ARRAY(${page})) ORDER BY seq + 0 DESC`));
}

export function rowsInBlocks(
  { schema, watcher, connection }: Scope,
  span: Span,
  after: { blockNumber: number; seq: number },
  limit: number,
) {
  const start = after.blockNumber < span.from ? [span.from, 0] : [after.blockNumber, after.seq];
  const rest = `watcher = ${watcher} AND revision = 0 AND (block_number, seq) > (${start}) AND block_number <= ${span.to}
    ORDER BY block_number, seq LIMIT ${limit}`;
  return connection.batch<MessageRow>(selectRows(schema, rest));
}

/** Delivered rows are what is left of the running total, so they are never counted one by one. */
export async function countRows({ schema, watcher, connection }: Scope): Promise<Record<MessageState, number>> {
  const count = (state: MessageState) =>
    `(SELECT count(*) FROM ${schema}.messages WHERE watcher = ${watcher} AND ${STATE_CONDITIONS[state]})`;
  const [counts = [0, 0, 0, 0]] = await connection.batch<[number, number, number, number]>(`
    SELECT json_build_array(message_count, ${count("pending")}, ${count("dead")}, ${count("held")})
    FROM ${schema}.watchers WHERE key = ${watcher}`);
  const [total, pending, dead, held] = counts;
  return { pending, delivered: total - pending - dead - held, dead, held };
}
