import type { ChainReader } from "../adapters/chain-reader.ts";
import type { Source } from "../adapters/source.ts";
import type { Checkpoint } from "../memory/checkpoint.ts";
import type { Ledger } from "../memory/ledger.ts";
import { hasCode } from "../support/errors.ts";
import type { Found } from "./describe-records.ts";
import { isLogId, stemOf } from "./event-id.ts";
import { keysOf, lookUp } from "./plan-tasks.ts";

// A record of an old block may have been handled under an id that can no longer be worked out. Handing it over under
// a guess could credit it twice, or pass it off as another payment.

const MAX_NAMED = 10;

interface Parts<Record> {
  ledger: Pick<Ledger<unknown>, "checkpoint" | "find" | "recall">;
  source: Pick<Source<Record>, "marks" | "repeats">;
  chain: Pick<ChainReader, "receipt">;
  derivesIds: boolean;
}

/** Up to this block, the ids that another kind of scan gave are forgotten. */
export const otherKindLostThrough = ({ otherKindThrough = -1, forgottenThrough = -1 }: Checkpoint): number =>
  Math.min(otherKindThrough, forgottenThrough);

const firstBlockOf = ({ blockNumber, earliest = blockNumber }: Found<unknown>) => earliest;

/** The records whose ids are lost, in chain order, and what to say of them. */
export async function findLostIds<Record>(parts: Parts<Record>, found: Found<Record>[], signal: AbortSignal) {
  const [renamed, shifted] = [await ofOtherKind(parts, found), await amongSiblings(parts, found, signal)];
  const doubted = new Set([...renamed, ...shifted]);
  const lost = found.filter((item) => doubted.has(item));
  return lost.length > 0 ? { lost, problem: describeLost(lost, renamed.length > 0) } : undefined;
}

function describeLost(lost: Found<unknown>[], wereRenamed: boolean): string {
  const cause = wereRenamed
    ? "Another kind of scan read these blocks first"
    : "Their transactions may have several logs, and the scan may have returned others of them before";
  const named = lost
    .slice(0, MAX_NAMED)
    .map(({ record, id, blockNumber }) => `${Object(record).transactionHash ?? id} in block ${blockNumber}`);
  const others =
    lost.length > MAX_NAMED ? `, and ${lost.length - MAX_NAMED} more up to block ${lost.at(-1)?.blockNumber}` : "";
  return `Old records were left out, since the ids that they may have had are forgotten: ${named.join(", ")}${others}. ${cause}. Compare them with your books by hand, then drop the job if the status lists it.`;
}

async function ofOtherKind<Record>(parts: Parts<Record>, found: Found<Record>[]): Promise<Found<Record>[]> {
  const old = found.filter((item) => firstBlockOf(item) <= otherKindLostThrough(parts.ledger.checkpoint));
  const known = await lookUp(parts, old, "handled");
  return old.filter(({ id }) => !known.has(id));
}

/** The last block whose records may once have come with other siblings, and been forgotten since. */
function unsureThrough({ ledger, source }: Pick<Parts<never>, "ledger" | "source">, { id }: Found<unknown>): number {
  const { forgottenThrough = -1, finalBlock, book, reconfigured } = ledger.checkpoint;
  if (!source.repeats) return forgottenThrough;
  // A repeatable scan's answer changes only with its filter, which takes a log's twins all or none.
  return !isLogId(id) && (book.version > 0 || reconfigured) ? finalBlock : -1;
}

/** Where siblings come and go, a count is certain only for a log that has none. */
async function amongSiblings<Record>(parts: Parts<Record>, found: Found<Record>[], signal: AbortSignal) {
  const { ledger, chain, derivesIds } = parts;
  const counted = found.filter(({ record }) => derivesIds && Object(record).eventId === undefined);
  const old = counted.filter((item) => firstBlockOf(item) <= unsureThrough(parts, item));
  if (old.length === 0) return [];
  const known = (await ledger.find({ keys: keysOf(old) })).filter(({ state }) => state !== "past");
  const remembered = new Set(known.map(({ id }) => stemOf(id)));
  const lost: Found<Record>[] = [];
  for (const item of old.filter(({ id }) => !remembered.has(stemOf(id)))) {
    const receipt = await chain.receipt(Object(item.record).transactionHash, signal).catch((error) => {
      if (!hasCode(error, "INVALID_OPTIONS")) throw error;
    });
    if (!receipt || (receipt.blockNumber <= unsureThrough(parts, item) && siblingsIn(receipt.logs, item) > 1))
      lost.push(item);
  }
  return lost;
}

function siblingsIn(logs: unknown, { id, record }: Found<unknown>): number {
  const nameOf = (log: unknown) => `${Object(log).address} ${Object(log).topics}`.toLowerCase();
  return [logs].flat().filter((log) => !isLogId(id) || nameOf(log) === nameOf(record)).length;
}
