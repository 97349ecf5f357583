export interface BookChange {
  address: string;
  version: number;
  fromBlock?: number | undefined;
  removed: boolean;
}

/** What a watcher needs to know of an address book: when it changed, and how far back that reaches. */
export interface AddressFeed {
  /** It ends with its process, and is filled again in the next, under higher versions. */
  readonly isVolatile?: boolean;
  /** The changes with a version above `version`, lowest first, in pages. */
  changesSince(version: number): AsyncIterable<readonly BookChange[]>;
  /** Tells `listener`, which is held weakly, of each `add` in this process: its earliest block, or infinity. */
  onAdd(listener: (fromBlock: number) => void): void;
}

/** How far one watcher has taken in its address book. */
export interface BookProgress {
  /** The changes up to here have their backfills on the job list. */
  version: number;
  /** The removals up to here are over. */
  retired: number;
  /** The changes since then, oldest first. Those up to `version` were first used on block `from`, and made by block `until`. */
  marks: { version: number; from: number; until: number }[];
  /** In the changes up to `version`, a first block above `beyond` cannot have been meant for this chain. */
  misdated?: { version: number; beyond: number };
  /** The entries of a memory book, as `CoveredEntries` writes them. */
  covered?: string;
}

export const UNREAD_BOOK: BookProgress = { version: 0, retired: 0, marks: [] };

const markOf = ({ marks }: BookProgress, version: number) => marks.find((mark) => mark.version >= version);

/** The last block in which an address that was removed by this version of the book is still watched. */
export function watchedUntil(book: BookProgress, version: number): number {
  return version <= book.retired ? -1 : (markOf(book, version)?.until ?? Number.POSITIVE_INFINITY);
}

/** The first block whose first read had this version of the book. */
export function watchedFrom(book: BookProgress, version: number): number {
  return version <= book.retired ? 0 : (markOf(book, version)?.from ?? Number.POSITIVE_INFINITY);
}

/** Whether a first block is to be ignored, such as a timestamp or another chain's height. */
export function isMisdated({ misdated }: BookProgress, version: number, fromBlock: number): boolean {
  return misdated !== undefined && version <= misdated.version && fromBlock > misdated.beyond;
}

/** The same progress for a filter that must go on knowing the addresses whose removal is over. */
export function unretired(book: BookProgress, verifiedBlock: number): BookProgress {
  return { ...book, retired: 0, marks: [{ version: book.retired, from: 0, until: verifiedBlock }, ...book.marks] };
}
