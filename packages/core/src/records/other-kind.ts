import type { RememberedEvent } from "../memory/event.ts";
import { contains, type Span } from "../support/spans.ts";
import { type Found, logIndexOf } from "./describe-records.ts";
import { transactionIn } from "./event-id.ts";
import type { Memory } from "./plan-tasks.ts";

type Test = (found: Found<unknown>, event: RememberedEvent) => boolean;

const blocksOf = ({
  blockNumber,
  earliest = blockNumber,
}: Pick<RememberedEvent, "blockNumber" | "earliest">): Span => ({
  from: earliest,
  to: blockNumber,
});

const sameBlock: Test = (found, event) =>
  contains(blocksOf(event), found.blockNumber) || contains(blocksOf(found), event.blockNumber);
const sameIndex: Test = ({ record }, { logIndex }) => logIndex !== undefined && logIndex === logIndexOf(record);

/**
 * Leaves out the records that an earlier kind of scan handed over under other ids. Each of its events stands for one
 * record of its transaction or, if its id names none, of its block.
 */
export async function withoutThoseOfOtherKind<Record>(
  ledger: Memory<Record>["ledger"],
  found: Found<Record>[],
  through: number,
): Promise<Found<Record>[]> {
  const from = found.reduce((first, item) => Math.min(first, blocksOf(item).from), Number.POSITIVE_INFINITY);
  if (from > through) return found;
  const ids = new Set(found.map(({ id }) => id));
  const known = await standingEvents(ledger, { from, to: through }, found.at(-1)?.blockNumber ?? through);
  const [knownIds, byTransaction] = [
    new Set(known.map(({ id }) => id)),
    new Map<string | undefined, RememberedEvent[]>(),
  ];
  for (const event of known.filter(({ id }) => !ids.has(id))) {
    const transaction = transactionIn(event.id);
    if (!byTransaction.get(transaction)?.push(event)) byTransaction.set(transaction, [event]);
  }

  function claim(item: Found<Record>, isClose: Test): boolean {
    const transaction = String(Object(item.record).transactionHash).toLowerCase();
    return [transaction, undefined].some((name) => {
      const events = byTransaction.get(name) ?? [];
      const index = events.findIndex((event) => isClose(item, event) && sameBlock(item, event));
      return index >= 0 && events.splice(index, 1);
    });
  }
  const unclaimed = (isClose: Test) => (item: Found<Record>) => knownIds.has(item.id) || !claim(item, isClose);
  return found.filter(unclaimed(sameIndex)).filter(unclaimed(() => true));
}

/** A remembered event may be pinned to a later block than its own. A recorded transfer is not, so those end at `last`. */
async function standingEvents(ledger: Memory<unknown>["ledger"], span: Span, last: number): Promise<RememberedEvent[]> {
  const remembered = await ledger.find({ states: ["replaying", "handled", "final", "kept"], span });
  const events = new Map(remembered.map((event) => [event.id, event]));
  for await (const page of ledger.recall({ span: { ...span, to: Math.min(span.to, last) } })) {
    for (const event of page) events.set(event.id, event);
  }
  return [...events.values()];
}
