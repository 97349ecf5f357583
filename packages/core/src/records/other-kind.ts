import { blocksOf, type RememberedEvent } from "../memory/event.ts";
import { groupBy } from "../support/group-by.ts";
import { contains, type Span } from "../support/spans.ts";
import { type Found, logIndexOf, marksOf } from "./describe-records.ts";
import { transactionIn } from "./event-id.ts";
import type { Memory } from "./look-up.ts";
import { subjectsAgree } from "./recognise.ts";

type Test<Record> = (found: Found<Record>, event: RememberedEvent) => boolean;

const sameBlock: Test<unknown> = (found, event) =>
  contains(blocksOf(event), found.blockNumber) || contains(blocksOf(found), event.blockNumber);

const sameIndex: Test<unknown> = ({ record }, { logIndex }) =>
  logIndex !== undefined && logIndex === logIndexOf(record);

const lacksIndex: Test<unknown> = ({ record }, { logIndex }) =>
  logIndex === undefined || logIndexOf(record) === undefined;

/**
 * Leaves out the records that an earlier kind of scan handed over under other ids. Each of its events stands for one
 * record of its transaction or, if its id names none, of its block.
 */
export async function withoutThoseOfOtherKind<Record>(
  { ledger, source }: Pick<Memory<Record>, "ledger" | "source">,
  found: Found<Record>[],
  through: number,
): Promise<Found<Record>[]> {
  const from = found.reduce((first, item) => Math.min(first, blocksOf(item).from), Number.POSITIVE_INFINITY);
  if (from > through) return found;
  const known = await standingEvents(ledger, { from, to: through }, found.at(-1)?.blockNumber ?? through);
  const ids = new Set(found.map(({ id }) => id));
  const unmatched = [...known.values()].filter(({ id }) => !ids.has(id));
  const byTransaction = groupBy(unmatched, ({ id }) => transactionIn(id));

  /** For nodes that number logs differently. */
  const sameParties: Test<Record> = (item, event) => subjectsAgree(marksOf(item, source).subject, event.subject);

  function claim(item: Found<Record>, test: Test<Record>): boolean {
    for (const transaction of [String(Object(item.record).transactionHash).toLowerCase(), undefined]) {
      const events = byTransaction.get(transaction) ?? [];
      const index = events.findIndex((event) => sameBlock(item, event) && test(item, event));
      if (index >= 0) return events.splice(index, 1).length > 0;
    }
    return false;
  }
  const unclaimed = (left: Found<Record>[], test: Test<Record>) =>
    left.filter((item) => known.has(item.id) || !claim(item, test));
  return [sameIndex, sameParties, lacksIndex].reduce(unclaimed, found);
}

/** A remembered event may be pinned to a later block than its own. A recorded transfer is not, so those end at `last`. */
async function standingEvents(ledger: Memory<unknown>["ledger"], span: Span, last: number) {
  const remembered = await ledger.find({ states: ["replaying", "handled", "final", "kept"], span });
  const events = new Map(remembered.map((event) => [event.id, event]));
  for await (const page of ledger.recall({ span: { ...span, to: Math.min(span.to, last) } })) {
    for (const event of page) events.set(event.id, event);
  }
  return events;
}
