// The SQL that means the same in both databases. A message's times are Unix milliseconds on the database's clock.
// Its `due_at` is 0 until it first fails, so such messages go first, and no clock can delay them.
import { transactionKey } from "@chain-watcher/core";
import type { MessageState, TransferFilter } from "../driver.ts";
import { DIRECTIONS, PACKED } from "./codes.ts";

/** A dead message is tried again for this long, if the receiver may be what is broken. */
const STRANDED_MS = 3 * 86_400_000;

/** The most messages of one state that one `prove` changes. Their acceptance brings the next. */
export const ROWS_PER_PROOF = 2_000;

/** `state <> 1` is spelled out wherever it holds, so that the index of undelivered messages is used. */
export const IN_STATE: Record<MessageState, string> = {
  pending: "state <> 1 AND held = 0 AND state = 0",
  dead: "state <> 1 AND held = 0 AND state = 2",
  held: "state <> 1 AND held = 1",
  delivered: "state = 1",
};

export const isStrandedAndDue = (now: string): string => `
  unproven_at > ${now} - ${STRANDED_MS} AND state = 2 AND held = 0 AND (due_at <= ${now} OR tried_at > ${now})`;

export const isWaiting = (now: string): string =>
  `state <> 1 AND held IN (0, 1) AND state IN (0, 2) AND due_at > ${now}`;

/** `outcome` is SQL for a settlement's outcome, as text. */
export const setSettled = (outcome: string, delayMs: string, now: string): string => `
  state = CASE ${outcome} WHEN 'delivered' THEN 1 WHEN 'dead' THEN 2 ELSE state END,
  attempts = attempts + CASE ${outcome} WHEN 'postponed' THEN 0 ELSE 1 END,
  unproven_at = CASE
    WHEN ${outcome} = 'delivered' THEN NULL
    WHEN due_at = 0 OR (${outcome} = 'dead' AND unproven_at IS NOT NULL) THEN ${now}
    ELSE unproven_at END,
  tried_at = ${now}, due_at = ${now} + ${delayMs}`;

export const SET_REQUEUED = "state = 0, attempts = 0, due_at = 0, unproven_at = NULL";

/** Unlike an operator's requeue, this leaves a revived message as one that has failed: its next death is for good. */
export const setProven = (now: string): string => `
  unproven_at = NULL, state = 0,
  attempts = CASE WHEN state = 2 THEN 0 ELSE attempts END, due_at = CASE WHEN state = 2 THEN ${now} ELSE due_at END`;

/** `state` is SQL for the state that a commit gives it. A dead message that it revives is due at once. */
export const setDueIfRevived = (state: string): string =>
  `due_at = CASE WHEN m.state = ${state} THEN m.due_at ELSE 0 END`;

export function packedField(field: keyof typeof PACKED): string {
  const [offset, length] = PACKED[field];
  return `substr(packed, ${offset + 1}, ${length})`;
}

/** Text that is not hex matches nothing. */
const bytesOf = (hex: string): Buffer => Buffer.from(/^0x([\da-f]{2})+$/i.test(hex) ? hex.slice(2) : "", "hex");

/** The conditions on a transfer `t`. `bind` gives the SQL for a value. */
export function conditionsOf(filter: TransferFilter, bind: (value: string | number | Buffer) => string): string[] {
  const { address, transactionHash: hash, since, until, label, direction } = filter;
  const seconds = (time: Date) => bind(Math.ceil(time.getTime() / 1000));
  return [
    address && `${bind(bytesOf(address))} IN (${packedField("from")}, ${packedField("to")})`,
    hash && `t.key = ${bind(transactionKey(hash))} AND ${packedField("transactionHash")} = ${bind(bytesOf(hash))}`,
    since && `block_timestamp >= ${seconds(since)}`,
    until && `block_timestamp < ${seconds(until)}`,
    label !== undefined && `label = ${bind(label)}`,
    direction && `direction = ${bind(DIRECTIONS.indexOf(direction))}`,
  ].filter((condition) => typeof condition === "string" && condition !== "") as string[];
}
