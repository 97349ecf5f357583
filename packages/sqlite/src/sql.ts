import { PACKED_LAYOUT, type PackedField } from "@chain-watcher/outbox";

/** SQL that turns `0x…` text into bytes, and back. */
export const toBytes = (expression: string): string => `unhex(substr(${expression}, 3))`;
export const toHex = (column: string): string => `'0x' || lower(hex(${column}))`;

/** SQL for the bytes of one of a message's hashes or addresses. */
export function packedSql(field: PackedField): string {
  const [offset, length] = PACKED_LAYOUT[field];
  return `substr(packed, ${offset + 1}, ${length})`;
}
