import type { BookChange, BookProgress } from "../adapters/address-feed.ts";
import { shortDigest } from "../support/short-digest.ts";

// A memory book gives its entries new versions at each start. So that they do not pass for new, the checkpoint lists
// those that it has taken in, as `<digest of the address>,<first block>,<the version that it came with>`.

/** Up to 300 kB. Any more count as new each time. */
const MAX_ENTRIES = 10_000;
/** In place of the list: whatever the book holds when it is next seen. */
export const ALL_ENTRIES = "*";

interface Entry {
  fromBlock: number;
  version: number;
}

/** The entries whose payments have been read for, or have their jobs. */
export class CoveredEntries {
  readonly #all: boolean;
  readonly #entries = new Map<string, Entry>();

  constructor(text = "") {
    this.#all = text === ALL_ENTRIES;
    for (const [, key = "", block = "", version = ""] of text.matchAll(/(\w+),(\w+),(\w+)/g)) {
      this.#entries.set(key, { fromBlock: Number.parseInt(block, 36), version: Number.parseInt(version, 36) });
    }
  }

  /** The version with which an address was first covered from this block, if it is. */
  versionOf(address: string, fromBlock: number): number | undefined {
    const entry = this.#entries.get(shortDigest(address));
    return entry && entry.fromBlock <= fromBlock ? entry.version : this.#all ? 0 : undefined;
  }

  apply({ address, fromBlock, version, removed }: BookChange): void {
    const key = shortDigest(address);
    this.#entries.delete(key);
    if (removed || fromBlock === undefined || this.#entries.size === MAX_ENTRIES) return;
    this.#entries.set(key, { fromBlock, version });
  }

  /** No job asks about a version that is retired, so 0 will do for those. */
  toText({ retired }: BookProgress): string {
    const line = ([key, { fromBlock, version }]: [string, Entry]) =>
      `${key},${fromBlock.toString(36)},${(version > retired ? version : 0).toString(36)}`;
    return [...this.#entries].map(line).join(" ");
  }
}
