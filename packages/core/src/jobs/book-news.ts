import type { AddressFeed, BookProgress } from "../adapters/address-feed.ts";
import { ALL_ENTRIES, CoveredEntries } from "../memory/covered-entries.ts";

export const NEVER = Number.POSITIVE_INFINITY;

/** What an address book holds for a checkpoint that has reached its version `since`: the changes after `base`, up to `version`. */
export interface News {
  since: number;
  base: number;
  version: number;
  /** The lowest first block that needs a backfill, and the highest of all. */
  fromBlock: number;
  furthest: number;
  /** If the checkpoint has seen none of its versions, but some of its entries: those. */
  before?: CoveredEntries;
}

export const NO_NEWS: News = { since: -1, base: -1, version: -1, fromBlock: NEVER, furthest: -1 };

/** The book's first version above this one, or 0. */
async function versionAfter(feed: AddressFeed | undefined, version: number): Promise<number> {
  for await (const [first] of feed?.changesSince(version) ?? []) return first?.version ?? 0;
  return 0;
}

/** Versions only rise, so a book that has not reached the checkpoint's is another book, and is read from its start. */
export async function beginNews(feed: AddressFeed | undefined, { version: since, covered }: BookProgress) {
  const isRefill = (feed?.isVolatile || covered === ALL_ENTRIES) && (await versionAfter(feed, 0)) > since;
  if (isRefill) return { ...NO_NEWS, since, base: since, version: since, before: new CoveredEntries(covered) };
  const reached = since > 0 ? await versionAfter(feed, since - 1) : 0;
  // Two processes' memory books draw their versions from one clock.
  const base = (feed?.isVolatile ? reached === since : reached > 0) ? since : 0;
  return { ...NO_NEWS, since, base, version: base };
}

/** The same news, with the changes that have been made since. */
export async function readNews(feed: AddressFeed | undefined, earlier: News): Promise<News> {
  const news = { ...earlier };
  for await (const page of feed?.changesSince(earlier.version) ?? []) {
    for (const { address, version, fromBlock, removed } of page) {
      news.version = version;
      if (removed || fromBlock === undefined) continue;
      news.furthest = Math.max(news.furthest, fromBlock);
      if (news.before?.versionOf({ address, fromBlock, removed }) === undefined)
        news.fromBlock = Math.min(news.fromBlock, fromBlock);
    }
  }
  return news;
}

/** What is `covered` once the news is taken in. A book that lasts needs no such list. */
export async function coveredAfter(feed: AddressFeed | undefined, { base, version, before }: News, book: BookProgress) {
  if (!feed?.isVolatile) return "";
  const covered = new CoveredEntries(before ? "" : book.covered);
  for await (const page of feed.changesSince(base)) {
    for (const change of page) if (change.version <= version) covered.apply(change, before);
  }
  return covered.toText(book);
}
