import { createBreather } from "@chain-watcher/core";
import type { AddressInput } from "../addresses/address-book.ts";
import type { Configured } from "../addresses/configured-addresses.ts";
import { emitterOf, type TransferFilter, type WatchedToken } from "./decode-transfers.ts";

// A token scan's filter as pages of JSON: the tokens and the direction, and then the fixed addresses. They are stored.

const ADDRESSES_PER_PAGE = 10_000;

type StoredToken = Omit<WatchedToken, "minAmount"> & { minAmount: string };

export async function* describeFilter({ tokens, ...filter }: TransferFilter, configured: Configured) {
  const stored = [...tokens.values()].map((token): StoredToken => ({ ...token, minAmount: String(token.minAmount) }));
  yield JSON.stringify({ ...filter, tokens: stored });
  await configured.identity;
  const breathe = createBreather();
  let page: AddressInput[] = [];
  for (const shard of configured.entries.shards) {
    for (const [address, { label }] of shard) page.push(label === undefined ? address : { address, label });
    if (page.length < ADDRESSES_PER_PAGE) continue;
    yield JSON.stringify(page);
    page = [];
    await breathe();
  }
  yield JSON.stringify(page);
}

/** A label may change without a reconfiguration, so an address that is still `configured` has its present one. */
export async function parseFilter(pages: AsyncIterable<string>, configured: Configured) {
  const parsed: unknown[] = [];
  for await (const page of pages) parsed.push(JSON.parse(page));
  const [head, ...lists] = parsed as [Omit<TransferFilter, "tokens"> & { tokens: StoredToken[] }, ...AddressInput[][]];
  const tokens = head.tokens.map((token): WatchedToken => ({ ...token, minAmount: BigInt(token.minAmount) }));
  const addresses = lists.flat().map((entry): AddressInput => {
    const address = typeof entry === "string" ? entry : entry.address;
    const present = configured.entries.get(address);
    return present ? { address, label: present.label } : entry;
  });
  return { filter: { ...head, tokens: new Map(tokens.map((token) => [emitterOf(token), token])) }, addresses };
}
