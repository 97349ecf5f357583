import type { Hex } from "@chain-watcher/evm";
import type { MessageRow } from "./message-row.ts";

// A row's hashes and addresses go to the database as one binary value: five apart nearly double the cost of an insert.
// SQLite also stores them that way, so the layout is part of its schema.

/** Each field's offset and length, in bytes. */
export const PACKED_LAYOUT = {
  token: [0, 20],
  transactionHash: [20, 32],
  blockHash: [52, 32],
  from: [84, 20],
  to: [104, 20],
} as const;
export const PACKED_BYTES = 124;

export type PackedField = keyof typeof PACKED_LAYOUT;

export function pack(row: MessageRow, target: Buffer = Buffer.alloc(PACKED_BYTES), offset = 0): Buffer {
  const hex =
    row.token.slice(2) + row.transactionHash.slice(2) + row.blockHash.slice(2) + row.from.slice(2) + row.to.slice(2);
  if (hex.length === 2 * PACKED_BYTES && target.write(hex, offset, "hex") === PACKED_BYTES) return target;
  throw new Error(`the transfer in ${row.transactionHash} has a malformed hash or address`);
}

/** One field, from the packed value in lower-case hex. */
export function unpack(hex: string, field: PackedField): Hex {
  const [offset, length] = PACKED_LAYOUT[field];
  return `0x${hex.slice(2 * offset, 2 * (offset + length))}`;
}
