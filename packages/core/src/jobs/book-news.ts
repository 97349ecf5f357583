import type { AddressFeed, BookChange, BookProgress, Filling } from "../adapters/address-feed.ts";
import { mix } from "./tally.ts";

export const NEVER = Number.POSITIVE_INFINITY;

/** What an address book holds for a checkpoint that has reached its version `since`: the changes after `base`, up to `version`. */
export interface News {
  since: number;
  base: number;
  version: number;
  /** The lowest and the highest first block among them. */
  fromBlock: number;
  furthest: number;
  removes: boolean;
  /** Set if the book came filled at this start and shares no change with the last one, as a memory book does. */
  refill?: Refill;
}

interface Refill {
  /** Of all the entries that have a first block. */
  digest: number;
  /** What the book was last filled with. */
  last: Filling | undefined;
  /** Of the entries that would have been part of that. */
  olderDigest: number;
  /** The lowest first block of the others. */
  newerFrom: number;
}

export const NO_NEWS: News = { since: -1, base: -1, version: -1, fromBlock: NEVER, furthest: -1, removes: false };

/** The book's first version above this one, or 0. */
async function versionAfter(feed: AddressFeed | undefined, version: number): Promise<number> {
  for await (const [first] of feed?.changesSince(version) ?? []) return first?.version ?? 0;
  return 0;
}

/** Versions only rise, so a book that has not reached the checkpoint's is another book, and is read from its start. */
export async function beginNews(feed: AddressFeed | undefined, progress: BookProgress, isNew: boolean): Promise<News> {
  const { version: since, filledWith: last } = progress;
  const base = since > 0 && (await versionAfter(feed, since - 1)) > 0 ? since : 0;
  const isRefill = isNew && (await versionAfter(feed, 0)) > since;
  const refill = { digest: 0, last, olderDigest: 0, newerFrom: NEVER };
  return { ...NO_NEWS, since, base, version: base, ...(isRefill && { refill }) };
}

/** The same news, with the changes that have been made since. */
export async function readNews(feed: AddressFeed | undefined, earlier: News): Promise<News> {
  const news = structuredClone(earlier);
  for await (const page of feed?.changesSince(earlier.version) ?? []) for (const change of page) note(news, change);
  return news;
}

function note(news: News, { address, version, fromBlock, removed }: BookChange): void {
  news.version = version;
  news.removes ||= removed;
  if (removed || fromBlock === undefined) return;
  news.fromBlock = Math.min(news.fromBlock, fromBlock);
  news.furthest = Math.max(news.furthest, fromBlock);
  const { refill } = news;
  if (!refill) return;
  const entry = mix(1, `${fromBlock} ${address}`);
  refill.digest += entry;
  if (fromBlock <= (refill.last?.furthest ?? -1)) refill.olderDigest += entry;
  else refill.newerFrom = Math.min(refill.newerFrom, fromBlock);
}

/** The first block to backfill. What a refill only repeats has been read for, or has its jobs already. */
export function firstNeeded({ fromBlock, refill }: News): number {
  return refill?.last && refill.olderDigest === refill.last.digest ? refill.newerFrom : fromBlock;
}

/** What the next refill may repeat. An address that was removed has gone unwatched, so then nothing counts. */
export function fillingAfter({ filledWith }: BookProgress, { refill, furthest, removes }: News): Filling | undefined {
  if (removes) return undefined;
  return refill ? { furthest, digest: refill.digest } : filledWith;
}
