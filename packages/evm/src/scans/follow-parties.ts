import { isUnmarked, type ScanContext, transactionIn } from "@chain-watcher/core";
import type { WatchList } from "../addresses/watch-list.ts";
import { type Follows, isWanted, type TransferFilter } from "./decode-transfers.ts";
import type { Transfer } from "./transfer.ts";

/** The sides of a transfer that were watched. */
function watchedSides({ direction, from, to }: Transfer): string[] {
  return direction === "incoming" ? [to] : direction === "outgoing" ? [from] : [to, from];
}

/** Tells a wrapper's watcher which addresses of the book these transfers were found for. */
export function reportParties(transfers: readonly Transfer[], list: WatchList, { sighted }: ScanContext): void {
  for (const transfer of transfers) {
    const { transactionHash, blockNumber, label } = transfer;
    for (const address of watchedSides(transfer)) {
      if (!list.isConfigured(address)) sighted?.({ transactionHash, blockNumber, address, ...(label && { label }) });
    }
  }
}

/** How to find a wrapper's known events again, in blocks where their addresses no longer count. */
export function followParties({ expected }: ScanContext) {
  const known = expected.flatMap(({ parties = [] }) => parties);
  const byName = new Map(known.map((party) => [`${party.transactionHash} ${party.address}`, party]));
  const partyOf = (transaction: string, address: string | undefined) => byName.get(`${transaction} ${address}`);
  // These have no parties, so any address that the book knows will do.
  const unmarked = new Set(expected.filter(isUnmarked).map(({ id }) => transactionIn(id)));
  if (known.length + unmarked.size === 0) return undefined;

  const follows: Follows = (_eventId, { transactionHash, blockNumber }, { address, entry }) => {
    if (entry && entry.first <= blockNumber && blockNumber <= entry.last) return false;
    return partyOf(transactionHash, address) !== undefined || (entry !== undefined && unmarked.has(transactionHash));
  };

  /** A transaction may hold more than the filter wants, and an address that has left the book has lost its label. */
  function asBefore(transfers: Transfer[], { tokens, direction }: TransferFilter): Transfer[] {
    const least = new Map([...tokens.values()].map(({ address, minAmount }) => [address, minAmount]));
    return transfers
      .filter((each) => isWanted(direction, least.get(each.token) ?? 0n, each.direction, BigInt(each.amountAtomic)))
      .map((each) => ({ ...each, label: each.label ?? partyOf(each.transactionHash, watchedSides(each)[0])?.label }));
  }

  return { addresses: known.map(({ address }) => address), follows, asBefore };
}
