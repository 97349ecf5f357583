import { type AddressFeed, type BookProgress, UNREAD_BOOK, watchedFrom } from "../adapters/address-feed.ts";
import type { Source } from "../adapters/source.ts";
import type { Checkpoint } from "../memory/checkpoint.ts";
import type { Found } from "../records/describe-records.ts";
import { guarded } from "../support/errors.ts";
import { REPLICA_LAG } from "../tip/chain-view.ts";
import { addBackfill, relaxTallies } from "./job-list.ts";

const MAX_MARKS = 128;
/** A planned first block lies hours or days ahead. */
const FURTHEST_AHEAD = 1_000_000;
const NEVER = Number.POSITIVE_INFINITY;

/** For a checkpoint that has reached `since`: the changes after `base`, up to `version`, have first blocks from `fromBlock` to `furthest`. */
type News = Record<"since" | "base" | "version" | "fromBlock" | "furthest", number>;

const UNKNOWN: News = { since: -1, base: -1, version: -1, fromBlock: NEVER, furthest: -1 };

/** Turns an address book's changes into jobs, and knows of those that are not on the list yet. */
export class BookIntake {
  /** Set from when a wrapped scan shows its book until that is looked at. */
  hasNewBook = false;

  #feed: AddressFeed | undefined;
  /** Nobody has named a book, and the store's own has been empty so far. */
  #isVacant: boolean;
  readonly #onAdd: (fromBlock: number) => void;
  #news = UNKNOWN;
  /** What this process has added, until a look at the book that began afterwards has ended. */
  #added = { fromBlock: NEVER };

  constructor(named: AddressFeed | undefined, stored: AddressFeed | undefined, onAdd: () => void) {
    this.#feed = named ?? stored;
    this.#isVacant = !named;
    this.#onAdd = (fromBlock) => {
      this.#added = { fromBlock: Math.min(this.#added.fromBlock, fromBlock) };
      onAdd();
    };
    this.#feed?.onAdd(this.#onAdd);
  }

  /** Whether this is the watcher's book. A wrapper hides its scan's until the first read, so a vacancy goes to that. */
  follows(feed: AddressFeed): boolean {
    if (this.#isVacant && feed !== this.#feed) {
      this.#feed = feed;
      this.hasNewBook = true;
      feed.onAdd(this.#onAdd);
    }
    this.#isVacant = false;
    return feed === this.#feed;
  }

  /** The earliest block that an addition needs, if no job says so yet. */
  firstBlock({ version }: BookProgress): number {
    const { since, version: newest, fromBlock } = this.#news;
    return Math.min(this.#added.fromBlock, since === version || newest > version ? fromBlock : NEVER);
  }

  /** Reads the changes that the checkpoint has not taken in, and says whether any is new. */
  async look({ version: since }: BookProgress): Promise<boolean> {
    const [added, feed, wasVacant] = [this.#added, this.#feed, this.#isVacant];
    this.hasNewBook = false;
    const reading = <T>(task: () => Promise<T>) => guarded("STORE_FAILED", "Reading the address book failed", task);
    const news = since === this.#news.since ? { ...this.#news } : await reading(() => noNews(feed, since));
    const before = news.version;
    await reading(async () => {
      for await (const page of feed?.changesSince(before) ?? []) {
        for (const { version, fromBlock, removed } of page) {
          news.version = version;
          if (removed || fromBlock === undefined) continue;
          news.fromBlock = Math.min(news.fromBlock, fromBlock);
          news.furthest = Math.max(news.furthest, fromBlock);
        }
      }
    });
    // The checkpoint's progress may be with a book that is yet to be shown.
    this.#news = wasVacant && news.version === 0 ? UNKNOWN : news;
    this.#isVacant &&= news.version === 0;
    if (added === this.#added) this.#added = { fromBlock: NEVER };
    return news.version > before;
  }

  /** The checkpoint with the changes last looked at, or nothing if there were none. They were made by the block that `head` gives now. */
  async adopt(checkpoint: Checkpoint, head: () => Promise<number>): Promise<Checkpoint | undefined> {
    const { since, base, version, fromBlock, furthest } = this.#news;
    if (since !== checkpoint.book.version || version === since) return undefined;
    const [book, cursor] = [base === since ? checkpoint.book : UNREAD_BOOK, checkpoint.blockNumber];
    const until = (await head()) + REPLICA_LAG;
    const marks = thinned([...book.marks, { version, from: cursor + 1, until }]);
    const misdated = furthest > until + FURTHEST_AHEAD && {
      misdated: { version, beyond: Math.min(until + FURTHEST_AHEAD, book.misdated?.beyond ?? NEVER) },
    };
    const adopted = relaxTallies({ ...checkpoint, book: { ...book, version, marks, ...misdated } });
    return fromBlock <= cursor ? addBackfill(adopted, { from: fromBlock, to: cursor }, base) : adopted;
  }
}

/** Versions only rise, so a book that has not reached the checkpoint's is another book, and is read from its start. */
async function noNews(feed: AddressFeed | undefined, since: number): Promise<News> {
  const pages = since > 0 ? feed?.changesSince(since - 1)[Symbol.asyncIterator]() : undefined;
  const base = pages && !(await pages.next()).done ? since : 0;
  return { ...UNKNOWN, since, base, version: base };
}

/** The next mark stands in for one that is dropped, which only keeps a removed address watched for longer. */
function thinned(marks: BookProgress["marks"]): BookProgress["marks"] {
  return marks.length > MAX_MARKS ? marks.filter((_, index) => (marks.length - index) % 2 === 1) : marks;
}

/** Ends the removals whose last block has been verified. */
export function retireMarks(book: BookProgress, verifiedBlock: number): BookProgress {
  const open = book.marks.findIndex(({ until }) => until > verifiedBlock);
  const over = open < 0 ? book.marks.length : open;
  const retired = Math.max(book.retired, book.marks[over - 1]?.version ?? 0);
  return over === 0 ? book : { ...book, retired, marks: book.marks.slice(over) };
}

/** Whether the first read of a record's block was looking for it. */
export function wasWatched<Record>(
  { book, reconfigured }: Checkpoint,
  source: Pick<Source<Record>, "addedBy">,
  { record, blockNumber }: Found<Record>,
): boolean {
  const addedBy = source.addedBy?.(record) ?? book.version;
  return blockNumber > (reconfigured?.to ?? -1) && blockNumber >= watchedFrom(book, addedBy);
}
