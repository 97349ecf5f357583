import { type BookProgress, CoveredEntries, isMisdated, UNREAD_BOOK, watchedUntil } from "@chain-watcher/core";
import { Mutex } from "async-mutex";
import { type AddressBook, type AddressChange, MAX_ADDRESSES, tooManyAddresses } from "./address-book.ts";
import { AddressMap } from "./address-map.ts";
import type { Configured, Watched } from "./configured-addresses.ts";

/** The addresses that one read looks for. */
export interface AddressSet {
  readonly size: number;
  has(address: string): boolean;
  /** A quick test of an address or its topic. `false` is certain. */
  mayHave(hex: string): boolean;
  list(): readonly string[];
}

/** The configured addresses together with a mirror of the address book, which is kept current change by change. */
export class WatchList {
  /** The book's version that the mirror has reached. */
  version = 0;
  /** Whether any change has had a `fromBlock`. */
  hasFirstBlocks = false;

  readonly #configured: Configured;
  readonly #book: AddressBook | undefined;
  readonly #booked = new AddressMap<Watched>();
  /** The book's addresses by version, oldest first. An address stands here once for each of its changes. */
  readonly #changes: { addresses: string[]; versions: number[] } = { addresses: [], versions: [] };
  /** Removed, and still watched in their last blocks. */
  readonly #leaving = new Set<string>();
  readonly #oneAtATime = new Mutex();
  #progress: BookProgress = UNREAD_BOOK;
  /** Parsed when a backfill first asks. */
  #covered: CoveredEntries | undefined;

  constructor(configured: Configured, book: AddressBook | undefined) {
    this.#configured = configured;
    this.#book = book;
  }

  /** Whether any removal is newer than this version. */
  removedSince(version: number): boolean {
    return [...this.#leaving].some((address) => (this.#booked.get(address)?.version ?? 0) > version);
  }

  /** Takes in the book's changes, and lets go of the removals that are over. */
  sync(progress = this.#progress): Promise<void> {
    return this.#oneAtATime.runExclusive(async () => {
      await this.#configured.identity;
      const retiring = progress.retired > this.#progress.retired;
      if (progress.covered !== this.#progress.covered) this.#covered = undefined;
      this.#progress = progress;
      for await (const page of this.#book?.changesSince(this.version) ?? []) {
        for (const change of page) this.#apply(change);
        if (this.#booked.size + this.#configured.entries.size > MAX_ADDRESSES) throw tooManyAddresses();
      }
      for (const address of retiring ? this.#leaving : []) {
        if ((this.#booked.get(address)?.version ?? 0) <= progress.retired) this.#drop(address);
      }
    });
  }

  #apply(change: AddressChange): void {
    const { address, label, fromBlock, version, removed } = change;
    this.version = version;
    this.hasFirstBlocks ||= fromBlock !== undefined;
    if (removed && version <= this.#progress.retired) {
      this.#drop(address);
      return;
    }
    const before = this.#booked.get(address);
    const past = before?.removed
      ? { fromStart: undefined, earlier: this.#unretired(before) }
      : { fromStart: before && this.#hasNoFirstBlock(before), earlier: before?.earlier };
    this.#booked.set(address, {
      label: label ?? (removed ? before?.label : undefined),
      fromBlock,
      version,
      removed,
      ...past,
      ...(removed && before && { addedBy: before.addedBy ?? before.version }),
    });
    if (!change.superseded) {
      this.#changes.addresses.push(address);
      this.#changes.versions.push(version);
    }
    if (removed) this.#leaving.add(address);
    else this.#leaving.delete(address);
  }

  /** So that an address which is reused for years keeps only its recent entries. */
  #unretired(entry: Watched | undefined): Watched | undefined {
    if (!entry || entry.version <= this.#progress.retired) return undefined;
    for (let newer = entry; newer.earlier; newer = newer.earlier) {
      if (newer.earlier.version > this.#progress.retired) continue;
      newer.earlier = undefined;
      break;
    }
    return entry;
  }

  #hasNoFirstBlock(entry: Watched): boolean {
    return (
      entry.fromStart || entry.fromBlock === undefined || isMisdated(this.#progress, entry.version, entry.fromBlock)
    );
  }

  #blocksOf(entry: Watched, startBlock: number): { first: number; last: number } {
    const { fromBlock = startBlock, removed, version } = entry;
    return {
      first: this.#hasNoFirstBlock(entry) ? Math.min(fromBlock, startBlock) : fromBlock,
      last: removed ? watchedUntil(this.#progress, version) : Number.POSITIVE_INFINITY,
    };
  }

  #drop(address: string): void {
    this.#booked.delete(address);
    this.#leaving.delete(address);
  }

  /** The blocks in which an address counts, and its entry. */
  lookUp(address: string, startBlock: number): (Watched & { first: number; last: number }) | undefined {
    const [configured, booked] = [this.#configured.entries.get(address), this.#booked.get(address)];
    if (!booked) return configured && { ...configured, first: startBlock, last: Number.POSITIVE_INFINITY };
    const label = booked.removed && configured ? configured.label : (booked.label ?? configured?.label);
    const entry = configured ? { ...booked, label, removed: false, fromStart: true } : booked;
    return { ...entry, ...this.#blocksOf(entry, startBlock) };
  }

  /** The entry under which an address counted in a block before its present entry's first, if it did. */
  earlierAt(present: Watched, block: number, startBlock: number): Watched | undefined {
    for (let entry = present.earlier; entry; entry = entry.earlier) {
      const { first, last } = this.#blocksOf(entry, startBlock);
      if (first <= block) return block <= last ? entry : undefined;
    }
    return undefined;
  }

  /** Whether an address joined the book after this version, rather than leaving it, or being added again to a new memory book. */
  joinedAfter(address: string, after: number): boolean {
    const { version: last = 0, addedBy: version = last, fromBlock, removed = false } = this.#booked.get(address) ?? {};
    this.#covered ??= new CoveredEntries(this.#progress.covered);
    return version > after && (this.#covered.versionOf({ address, fromBlock, removed }) ?? version) > after;
  }

  isConfigured(address: string): boolean {
    return this.#configured.entries.get(address) !== undefined;
  }

  /** Everyone who counts in `fromBlock` or later; or, in a backfill, those whose entry changed after a version. */
  members(fromBlock: number, addedAfter?: number): AddressSet {
    const [configured, booked] = [this.#configured.entries, this.#booked];
    const counts = (entry: Watched | undefined) =>
      entry !== undefined &&
      (!entry.removed || watchedUntil(this.#progress, entry.version) >= fromBlock) &&
      (addedAfter === undefined || (entry.version > addedAfter && (entry.fromBlock ?? entry.earlier) !== undefined));
    if (addedAfter !== undefined) {
      const recent = this.#changes.addresses.slice(
        this.#changes.versions.findLastIndex((version) => version <= addedAfter) + 1,
      );
      const list = () => [...new Set(recent)].filter((address) => counts(booked.get(address)));
      return {
        size: recent.length,
        has: (address) => counts(booked.get(address)),
        mayHave: (hex) => booked.mayHave(hex),
        list,
      };
    }
    const has = (address: string) => configured.get(address) !== undefined || counts(booked.get(address));
    return {
      size: configured.size + booked.size,
      has,
      mayHave: (hex) => configured.mayHave(hex) || booked.mayHave(hex),
      list: () => [...this.addresses()].filter(has),
    };
  }

  /** Each once, the removed ones that are still watched among them. */
  *addresses(): Generator<string> {
    for (const shard of this.#configured.entries.shards) yield* shard.keys();
    for (const shard of this.#booked.shards) {
      for (const address of shard.keys()) if (!this.isConfigured(address)) yield address;
    }
  }

  /** Up to `most` groups of `size` addresses, the newest first. A new address changes only the first group. */
  newest(size: number, most: number): { groups: string[][]; complete: boolean } {
    const { addresses } = this.#changes;
    const groups: string[][] = [];
    let start = Math.floor((addresses.length - 1) / size) * size;
    for (; start >= 0 && groups.length < most; start -= size)
      groups.push([...new Set(addresses.slice(start, start + size))]);
    const room = (most - groups.length) * size;
    const fixed: string[] = [];
    for (const shard of this.#configured.entries.shards)
      if (fixed.length < room) fixed.push(...[...shard.keys()].slice(0, room - fixed.length));
    for (let index = 0; index < fixed.length; index += size) groups.push(fixed.slice(index, index + size));
    return { groups, complete: start < 0 && fixed.length === this.#configured.entries.size };
  }
}
