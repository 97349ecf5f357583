import type { ChainReader } from "../adapters/chain-reader.ts";
import type { Source } from "../adapters/source.ts";
import type { Checkpoint } from "../memory/checkpoint.ts";
import { blocksOf, isUnmarked, type RememberedEvent } from "../memory/event.ts";
import type { Ledger } from "../memory/ledger.ts";
import { type Counting, isCounted } from "../memory/retire.ts";
import { hasCode } from "../support/errors.ts";
import type { Found } from "./describe-records.ts";
import { isLogId, stemOf } from "./event-id.ts";
import { lookUp, type Memory } from "./look-up.ts";
import { groupByStem } from "./recognise.ts";

// Some ids were never kept: those that checkpoint format 1 or another kind of scan forgot, and the oldest in a plain
// store. Handing a record of that time over under a guess could credit it twice, or pass it off as another payment.

const MAX_NAMED = 10;

export interface IdMemory<Record> extends Memory<Record> {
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

/** For a read of old blocks. With `otherFilter`, even as many siblings as format 1 remembers may be other ones. */
export async function findLostIds<Record>(
  parts: IdMemory<Record>,
  found: Found<Record>[],
  { otherFilter, signal }: { otherFilter: boolean; signal: AbortSignal },
) {
  const { checkpoint } = parts.ledger;
  const { forgottenThrough = -1 } = checkpoint;
  const wasRenamed = (item: Found<Record>) => blocksOf(item).from <= otherKindLostThrough(checkpoint);
  const candidates = found.filter((item) => wasRenamed(item) || mayHaveShifted(parts, item));
  if (candidates.length === 0) return undefined;
  const known = await lookUp(parts, found, "handled");
  const unmarked = unmarkedByStem(otherFilter ? [...known.values()] : []);
  const surplus = new Set(findSurplus(parts, found, [...known.values()])?.lost);

  async function isLost(item: Found<Record>): Promise<boolean> {
    if (unmarked.has(stemOf(item.id))) return hadSiblings(parts.chain, item, Number.POSITIVE_INFINITY, signal);
    if (known.has(item.id) || blocksOf(item).from > forgottenThrough) return false;
    return wasRenamed(item) || hadSiblings(parts.chain, item, forgottenThrough, signal);
  }
  const lost: Found<Record>[] = [];
  for (const item of candidates) if (surplus.has(item) || (await isLost(item))) lost.push(item);
  return doubtAbout(lost, lost.some(wasRenamed));
}

/** For blocks that are read again. If they have more siblings than format 1 remembers, nothing says which are the new ones. */
export function findSurplus<Record>(parts: Counting, found: Found<Record>[], known: RememberedEvent[]) {
  const unmarked = unmarkedByStem(known);
  if (unmarked.size === 0) return undefined;
  const families = groupByStem(known);
  const candidates = found.filter((item) => unmarked.has(stemOf(item.id)) && isCounted(parts, item));
  const lost = [...groupByStem(candidates)].flatMap(([stem, siblings]) => {
    return siblings.length > new Set(families.get(stem)?.map(({ id }) => id)).size ? siblings : [];
  });
  return doubtAbout(lost, false);
}

const unmarkedByStem = (events: RememberedEvent[]) => groupByStem(events.filter(isUnmarked));

const doubtAbout = <Record>(lost: Found<Record>[], wereRenamed: boolean): Doubt<Record> | undefined =>
  lost.length > 0 ? { lost, problem: describeLost(lost, wereRenamed) } : undefined;

/** A repeatable scan returns the same siblings for as long as its filter stands. */
function mayHaveShifted<Record>(parts: IdMemory<Record>, item: Found<Record>): boolean {
  const { book, reconfigured } = parts.ledger.checkpoint;
  const mayDiffer = !parts.source.repeats || book.version > 0 || reconfigured !== undefined;
  return mayDiffer && isCounted(parts, item);
}

/** A count is certain for a log that has no siblings, and for one whose block turns out to be past `through`. */
async function hadSiblings(
  chain: IdMemory<unknown>["chain"],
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
    : "Their transactions may have several logs, and are from before the upgrade from 0.1.0, or before the oldest id that a plain store has room for";
  const all = new Set(
    lost.map(({ record, id, blockNumber }) => `${Object(record).transactionHash ?? id} in block ${blockNumber}`),
  );
  const named = [...all].slice(0, MAX_NAMED);
  const others =
    all.size > MAX_NAMED ? `, and ${all.size - MAX_NAMED} more up to block ${lost.at(-1)?.blockNumber}` : "";
  return `Old records were left out, since the ids that they may have had are forgotten: ${named.join(", ")}${others}. ${cause}. Compare them with your books by hand, then drop the job if the status lists it.`;
}
