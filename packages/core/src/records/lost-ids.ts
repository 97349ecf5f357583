import type { ChainReader } from "../adapters/chain-reader.ts";
import type { Source } from "../adapters/source.ts";
import type { Checkpoint } from "../memory/checkpoint.ts";
import { blocksOf } from "../memory/event.ts";
import type { Ledger } from "../memory/ledger.ts";
import { countMayShift } from "../memory/retire.ts";
import { hasCode } from "../support/errors.ts";
import type { Found } from "./describe-records.ts";
import { isLogId } from "./event-id.ts";
import { lookUp, type Memory } from "./look-up.ts";

// Some ids were never kept: those that checkpoint format 1 or another kind of scan forgot, and the oldest in a plain
// store. Handing a record of that time over under a guess could credit it twice, or pass it off as another payment.

const MAX_NAMED = 10;

interface Parts<Record> extends Memory<Record> {
  ledger: Memory<Record>["ledger"] & Pick<Ledger<unknown>, "checkpoint">;
  source: Pick<Source<Record>, "marks" | "repeats">;
  chain: Pick<ChainReader, "receipt">;
}

/** Up to this block, the ids that another kind of scan gave are forgotten. */
export const otherKindLostThrough = ({ otherKindThrough = -1, forgottenThrough = -1 }: Checkpoint): number =>
  Math.min(otherKindThrough, forgottenThrough);

/** The records whose ids are lost, in chain order, and what to say of them. */
export interface Doubt<Record> {
  lost: Found<Record>[];
  problem: string;
}

export async function findLostIds<Record>(
  parts: Parts<Record>,
  found: Found<Record>[],
  signal: AbortSignal,
): Promise<Doubt<Record> | undefined> {
  const { checkpoint } = parts.ledger;
  const { forgottenThrough = -1 } = checkpoint;
  const wasRenamed = (item: Found<Record>) => blocksOf(item).from <= otherKindLostThrough(checkpoint);
  const isDoubtful = (item: Found<Record>) =>
    wasRenamed(item) || (blocksOf(item).from <= forgottenThrough && mayHaveShifted(parts, item));
  if (!found.some(isDoubtful)) return undefined;

  const known = await lookUp(parts, found, "handled");
  const lost: Found<Record>[] = [];
  for (const item of found.filter((item) => isDoubtful(item) && !known.has(item.id))) {
    if (wasRenamed(item) || (await hadSiblings(parts.chain, item, forgottenThrough, signal))) lost.push(item);
  }
  return lost.length > 0 ? { lost, problem: describeLost(lost, lost.some(wasRenamed)) } : undefined;
}

/** A repeatable scan returns the same siblings for as long as its filter stands. */
function mayHaveShifted<Record>(parts: Parts<Record>, { record, id }: Found<Record>): boolean {
  const { book, reconfigured } = parts.ledger.checkpoint;
  const mayDiffer = !parts.source.repeats || book.version > 0 || reconfigured !== undefined;
  return mayDiffer && Object(record).eventId === undefined && countMayShift(parts, id);
}

/** A count is certain for a log that has no siblings, and for one whose block turns out to be past `through`. */
async function hadSiblings(
  chain: Parts<unknown>["chain"],
  { id, record }: Found<unknown>,
  through: number,
  signal: AbortSignal,
): Promise<boolean> {
  const receipt = await chain.receipt(Object(record).transactionHash, signal).catch((error) => {
    if (!hasCode(error, "INVALID_OPTIONS")) throw error;
  });
  const nameOf = (log: unknown) => `${Object(log).address} ${Object(log).topics}`.toLowerCase();
  const isSibling = (log: unknown) => !isLogId(id) || nameOf(log) === nameOf(record);
  return !receipt || (receipt.blockNumber <= through && [receipt.logs].flat().filter(isSibling).length > 1);
}

function describeLost(lost: Found<unknown>[], wereRenamed: boolean): string {
  const cause = wereRenamed
    ? "Another kind of scan read these blocks first"
    : "Their transactions may have several logs, and are from before the oldest id that this store has kept";
  const named = lost
    .slice(0, MAX_NAMED)
    .map(({ record, id, blockNumber }) => `${Object(record).transactionHash ?? id} in block ${blockNumber}`);
  const others =
    lost.length > MAX_NAMED ? `, and ${lost.length - MAX_NAMED} more up to block ${lost.at(-1)?.blockNumber}` : "";
  return `Old records were left out, since the ids that they may have had are forgotten: ${named.join(", ")}${others}. ${cause}.`;
}
