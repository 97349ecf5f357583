import type { Hex } from "@chain-watcher/evm";
import type { MessageRow } from "@chain-watcher/outbox";

// A message's hashes and addresses share one BLOB. Binding five values instead nearly doubles the cost of an insert.

/** Each field's offset and length, in bytes. */
const LAYOUT = {
  token: [0, 20],
  transactionHash: [20, 32],
  blockHash: [52, 32],
  from: [84, 20],
  to: [104, 20],
} as const;
export const PACKED_BYTES = 124;

type Field = keyof typeof LAYOUT;

export function pack(row: MessageRow, target: Buffer = Buffer.alloc(PACKED_BYTES)): Buffer {
  const hex =
    row.token.slice(2) + row.transactionHash.slice(2) + row.blockHash.slice(2) + row.from.slice(2) + row.to.slice(2);
  if (hex.length === 2 * PACKED_BYTES && target.write(hex, "hex") === PACKED_BYTES) return target;
  throw new Error(`the transfer in ${row.transactionHash} has a malformed hash or address`);
}

/** One field, from the BLOB in lower-case hex. */
export function unpack(hex: string, field: Field): Hex {
  const [offset, length] = LAYOUT[field];
  return `0x${hex.slice(2 * offset, 2 * (offset + length))}`;
}

/** SQL for one field's bytes. */
export const packedSql = (field: Field): string => `substr(packed, ${LAYOUT[field][0] + 1}, ${LAYOUT[field][1]})`;
