import { type AddressFeed, type BookProgress, UNREAD_BOOK, watchedFrom } from "../adapters/address-feed.ts";
import type { Source } from "../adapters/source.ts";
import type { Checkpoint } from "../memory/checkpoint.ts";
import { ALL_ENTRIES } from "../memory/covered-entries.ts";
import type { Found } from "../records/describe-records.ts";
import { guarded } from "../support/errors.ts";
import { REPLICA_LAG } from "../tip/chain-view.ts";
import { beginNews, coveredAfter, NEVER, type News, NO_NEWS, readNews } from "./book-news.ts";
import { addBackfill, relaxTallies } from "./job-list.ts";

const MAX_MARKS = 128;
/** A planned first block lies hours or days ahead. */
const FURTHEST_AHEAD = 1_000_000;

/** Turns an address book's changes into jobs, and knows of those that are not on the list yet. */
export class BookIntake {
  #feed: AddressFeed | undefined;
  /** `vacant`: nobody has named a book, and the store's own has been empty so far. `new`: it is yet to be taken in. */
  #state: "vacant" | "new" | "known";
  readonly #onAdd: (fromBlock: number) => void;
  #news = NO_NEWS;
  /** What this process has added, until a look at the book that began afterwards has ended. */
  #added = { fromBlock: NEVER };

  constructor(named: AddressFeed | undefined, stored: AddressFeed | undefined, onAdd: () => void) {
    this.#feed = named ?? stored;
    this.#state = named ? "new" : "vacant";
    this.#onAdd = (fromBlock) => {
      this.#added = { fromBlock: Math.min(this.#added.fromBlock, fromBlock) };
      onAdd();
    };
    this.#feed?.onAdd(this.#onAdd);
  }

  get hasNewBook(): boolean {
    return this.#state === "new";
  }

  /** Whether this is the watcher's book. A wrapper hides its scan's until the first read, so a vacancy goes to that. */
  follows(feed: AddressFeed): boolean {
    if (this.#state !== "vacant") return feed === this.#feed;
    this.#state = feed === this.#feed ? "known" : "new";
    if (this.hasNewBook) feed.onAdd(this.#onAdd);
    this.#feed = feed;
    return true;
  }

  /** The earliest block that an addition needs, if no job says so yet. */
  firstBlock({ version }: BookProgress): number {
    const { since, version: newest, fromBlock } = this.#news;
    return Math.min(this.#added.fromBlock, since === version || newest > version ? fromBlock : NEVER);
  }

  /** Reads the changes that the checkpoint has not taken in, and says whether any is new. */
  async look(progress: BookProgress): Promise<boolean> {
    const [added, feed, state, last] = [this.#added, this.#feed, this.#state, this.#news];
    const reading = (task: () => Promise<News>) => guarded("STORE_FAILED", "Reading the address book failed", task);
    const before = progress.version === last.since ? last : await reading(() => beginNews(feed, progress));
    const news = await reading(() => readNews(feed, before));
    // The checkpoint's progress may be with a book that is yet to be shown.
    const staysVacant = state === "vacant" && news.version === 0;
    this.#news = staysVacant ? NO_NEWS : news;
    if (!staysVacant && this.#state === "vacant") this.#state = "known";
    if (added === this.#added) this.#added = { fromBlock: NEVER };
    return news.version > before.version;
  }

  /** The checkpoint with the changes last looked at, or nothing if there were none. They were made by the block that `head` gives now. */
  async adopt(checkpoint: Checkpoint, head: () => Promise<number>): Promise<Checkpoint | undefined> {
    const news = this.#news;
    const { since, base, version, fromBlock, furthest } = news;
    if (since !== checkpoint.book.version) return undefined;
    this.#state = "known";
    if (version === since) return undefined;
    const [book, cursor] = [base === since ? checkpoint.book : UNREAD_BOOK, checkpoint.blockNumber];
    const until = (await head()) + REPLICA_LAG;
    const marks = thinned([...book.marks, { version, from: cursor + 1, until }]);
    const misdated = furthest > until + FURTHEST_AHEAD && {
      misdated: { version, beyond: Math.min(until + FURTHEST_AHEAD, book.misdated?.beyond ?? NEVER) },
    };
    const covered = await coveredAfter(this.#feed, news, book);
    const adopted = relaxTallies({
      ...checkpoint,
      book: withCovered({ ...book, version, marks, ...misdated }, covered),
    });
    return fromBlock <= cursor ? addBackfill(adopted, { from: fromBlock, to: cursor, addedAfter: base }) : adopted;
  }

  /** A read that used no book has left the last one's entries unwatched. */
  afterRead(checkpoint: Checkpoint): Checkpoint {
    const { book } = checkpoint;
    const isOutdated = book.covered === ALL_ENTRIES || (book.covered && this.#state === "vacant");
    return isOutdated ? { ...checkpoint, book: withCovered(book, "") } : checkpoint;
  }
}

const withCovered = ({ covered: _old, ...book }: BookProgress, covered: string): BookProgress =>
  covered ? { ...book, covered } : book;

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
