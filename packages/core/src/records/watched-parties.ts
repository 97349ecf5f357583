import type { Source } from "../adapters/source.ts";
import { blocksOf, type WatchedParty } from "../memory/event.ts";
import { groupBy } from "../support/group-by.ts";
import { lengthOf } from "../support/spans.ts";
import { type Found, marksOf } from "./describe-records.ts";
import { transactionIn } from "./event-id.ts";

// A wrapper's record need not say which address of the book it was found for. Its event remembers that, so that the
// wrapped scan can follow it through a reorg after the address has left the book.

/** Where more records could stand for a transfer, one of them remembers it. */
const MAX_OWNERS = 16;
const ANYWHERE = "";

/** What a wrapped scan tells of a transfer that it has returned. */
export type Sighting = WatchedParty & { blockNumber: number };

/** The most that a record says of where it is from: its transaction, or else its block. */
function placeOf(found: Found<unknown>): string {
  const transaction = transactionIn(`${Object(found.record).transactionHash} ${found.id}`);
  return transaction ?? (lengthOf(blocksOf(found)) === 1 ? String(found.blockNumber) : ANYWHERE);
}

/** Gives each party to the records of its place that name it, or else to all of them. */
export function attachParties<Record>(
  found: readonly Found<Record>[],
  sightings: readonly Sighting[],
  source: Pick<Source<Record>, "marks">,
): void {
  const byPlace = new Map([
    ...groupBy(sightings, ({ transactionHash }) => transactionHash),
    ...groupBy(sightings, ({ blockNumber }) => String(blockNumber)),
    [ANYWHERE, sightings],
  ]);
  for (const [place, records] of groupBy(sightings.length > 0 ? found : [], placeOf)) {
    const mentions = records.flatMap((item) =>
      marksOf(item, source)
        .subject.split(" ")
        .map((address) => ({ address, item })),
    );
    const byAddress = groupBy(mentions, ({ address }) => address);
    const all = records.map((item) => ({ item }));
    for (const [index, { blockNumber: _block, ...party }] of (byPlace.get(place) ?? []).entries()) {
      const owners = byAddress.get(party.address) ?? all;
      const turn = index % owners.length;
      for (const { item } of owners.length > MAX_OWNERS ? owners.slice(turn, turn + 1) : owners) {
        item.parties ??= [];
        item.parties.push(party);
      }
    }
  }
}
