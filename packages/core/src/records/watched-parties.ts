import type { WatchedParty } from "../memory/event.ts";
import { groupBy } from "../support/group-by.ts";
import type { Found } from "./describe-records.ts";
import { transactionIn } from "./event-id.ts";
import { addressesIn } from "./fingerprint.ts";

// A wrapper's record need not say which address of the book it was found for. Its events remember that, so that the
// wrapped scan can follow them through a reorg after the address has left the book.

/** What a wrapped scan tells of a transfer that it has returned. */
export type Sighting = WatchedParty & { transactionHash: string };

const partiesOf = (sightings: Sighting[]): WatchedParty[] => [
  ...new Map(sightings.map(({ address, label }) => [address, { address, ...(label && { label }) }])).values(),
];

/** The records of a transaction share its parties out, since a reorg moves them all. Any other gets those that it names. */
export function attachParties(found: readonly Found<unknown>[], sightings: readonly Sighting[]): void {
  if (sightings.length === 0) return;
  const byTransaction = groupBy(sightings, ({ transactionHash }) => transactionHash);
  const byAddress = groupBy(sightings, ({ address }) => address);
  for (const [transaction = "", siblings] of groupBy(found, ({ id }) => transactionIn(id))) {
    const shared = partiesOf(byTransaction.get(transaction) ?? []);
    for (const [index, item] of siblings.entries()) {
      const own = () => partiesOf(addressesIn(item.record).flatMap((address) => byAddress.get(address)?.[0] ?? []));
      const parties = transaction ? shared.filter((_, each) => each % siblings.length === index) : own();
      if (parties.length > 0) item.parties = parties;
    }
  }
}
