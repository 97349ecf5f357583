import type { BookChange, BookProgress } from "../adapters/address-feed.ts";
import { shortDigest } from "../support/short-digest.ts";

// A memory book gives its entries new versions at each start. So that they do not pass for new, the checkpoint lists
// those that it has taken in, as `<digest of the address>,<first block>,<the version that it came with>`,
// and for a while after its removal, the version of that.

/** Up to 300 kB. Any more count as new each time. */
const MAX_ENTRIES = 10_000;
/** In place of the list: whatever the book holds when it is next seen. */
export const ALL_ENTRIES = "*";

interface Entry {
  fromBlock: number;
  version: number;
  /** The version that removed it, or 0. */
  removedBy: number;
}

const fromText = (digits = "0") => Number.parseInt(digits, 36);

/** The entries whose payments have been read for, or have their jobs. */
export class CoveredEntries {
  readonly #all: boolean;
  readonly #entries = new Map<string, Entry>();

  constructor(text = "") {
    this.#all = text === ALL_ENTRIES;
    for (const [, key = "", block, version, removedBy] of text.matchAll(/(\w+),(\w+),(\w+)(?:,(\w+))?/g)) {
      this.#entries.set(key, {
        fromBlock: fromText(block),
        version: fromText(version),
        removedBy: fromText(removedBy),
      });
    }
  }

  /** The version with which an entry first came, if it did. One that has been removed counts only as that. */
  versionOf({ address, fromBlock = 0, removed }: Omit<BookChange, "version">): number | undefined {
    const entry = this.#entries.get(shortDigest(address));
    const isSame = entry && entry.fromBlock <= fromBlock && (removed || !entry.removedBy);
    return isSame ? entry.version : this.#all ? 0 : undefined;
  }

  /** `before` is what a book that was filled anew held the last time. */
  apply(change: BookChange, before: CoveredEntries | undefined): void {
    const { fromBlock, version, removed } = change;
    const key = shortDigest(change.address);
    const entry = this.#entries.get(key);
    if (removed && entry) entry.removedBy = version;
    if (removed) return;
    this.#entries.delete(key);
    if (fromBlock === undefined || this.#entries.size === MAX_ENTRIES) return;
    this.#entries.set(key, { fromBlock, version: before?.versionOf(change) ?? version, removedBy: 0 });
  }

  /** No job asks about a version that is retired, so 0 will do for those, and such removals are left out. */
  toText({ retired }: BookProgress): string {
    const lines = [...this.#entries].flatMap(([key, { fromBlock, version, removedBy }]) => {
      const numbers = [fromBlock, version > retired ? version : 0, ...(removedBy ? [removedBy] : [])];
      return removedBy && removedBy <= retired ? [] : [key, ...numbers.map((number) => number.toString(36))].join();
    });
    return lines.join(" ");
  }
}
