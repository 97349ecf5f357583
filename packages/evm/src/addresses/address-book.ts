import {
  type AddressFeed,
  ChainWatcherError,
  createBreather,
  guarded,
  type MaybePromise,
  toWholeNumber,
} from "@chain-watcher/core";
import { chunk } from "../logs/log-query.ts";
import { parseAddress } from "./address.ts";

/** The most addresses that one scan watches. */
export const MAX_ADDRESSES = 5_000_000;
const MAX_LABEL_LENGTH = 256;
const PAGE = 2_000;
/** A checksum takes some microseconds. */
const CHECKS_PER_BREATH = 250;

/** A watched address, in lower case. */
export interface WatchedAddress {
  address: string;
  /** Comes back on the address's transfers. */
  label?: string | undefined;
  /** The first block that counts. Without it, or if it is a million past the head, whatever the watcher reads from now on counts. */
  fromBlock?: number | undefined;
}

/** An address, or an address with its own label and first block. */
export type AddressInput =
  string | { address: string; label?: string | undefined; fromBlock?: number | bigint | undefined };

/** An address as one change left it. */
export interface AddressChange extends WatchedAddress {
  /** Unique in the book. A change that commits later has a higher version. */
  version: number;
  removed: boolean;
  /** A later change to the address has taken its place. */
  superseded?: boolean | undefined;
}

/** What an address book is kept in. Implement it to keep the book in your own tables. */
export interface AddressStorage {
  /**
   * Adds or updates addresses; each appears once. An existing entry keeps its label unless a new one is given, and the
   * lower of the two first blocks. A removed entry starts afresh. Only a changed entry gets a new version.
   */
  put(entries: readonly WatchedAddress[]): MaybePromise<void>;
  /** Marks addresses as removed, each with a new version, and keeps the rest. Returns how many were being watched. */
  delete(addresses: readonly string[]): MaybePromise<number>;
  /** Up to `limit` changes with a version above `version`, lowest first. A watcher that was down needs the superseded ones too. */
  changesSince(version: number, limit: number): MaybePromise<AddressChange[]>;
  /** The same writes, as part of the caller's transaction. */
  within?(tx: object): Pick<AddressStorage, "put" | "delete">;
}

/** What applies to every address of one `add`. */
interface AddOptions {
  fromBlock?: number | bigint | undefined;
  label?: string | undefined;
}

/** Your own PostgreSQL transaction: a `pg` client, or anything that runs SQL in it and resolves to the rows. */
interface InPostgres {
  tx?: { query(text: string): PromiseLike<unknown> } | undefined;
}

/** Your own better-sqlite3 connection, inside a transaction. The call is then synchronous. */
interface InSqlite {
  tx: { readonly inTransaction: boolean };
}

/** The addresses that a watcher watches. It may be changed while the watcher runs, and serve several. */
export interface AddressBook extends AddressFeed {
  /**
   * Watches addresses. Once this resolves, no transfer from `fromBlock` on is missed. Adding one again changes nothing,
   * unless it brings a new label or an earlier block. If any address is invalid, none is added.
   * With `tx`, it takes effect when that transaction commits.
   */
  add(addresses: AddressInput | Iterable<AddressInput>, options: AddOptions & InSqlite): void;
  add(addresses: AddressInput | Iterable<AddressInput>, options?: AddOptions & InPostgres): Promise<void>;
  /** Stops watching later blocks. Payments made until now are still found and corrected. Returns how many were watched. */
  remove(addresses: string | Iterable<string>, options: InSqlite): number;
  remove(addresses: string | Iterable<string>, options?: InPostgres): Promise<number>;
  list(): AsyncIterable<WatchedAddress>;
  changesSince(version: number): AsyncIterable<AddressChange[]>;
  readonly storage: AddressStorage;
}

/** Makes an address book over any storage. */
export function createAddressBook(storage: AddressStorage): AddressBook {
  // Weak, so that a book does not keep every watcher that ever used it alive.
  const listeners = new Set<WeakRef<(fromBlock: number) => void>>();

  function announce(entries: WatchedAddress[]): void {
    const earliest = entries.reduce(
      (first, { fromBlock = first }) => Math.min(first, fromBlock),
      Number.POSITIVE_INFINITY,
    );
    for (const reference of listeners) {
      const listener = reference.deref();
      if (listener) listener(earliest);
      else listeners.delete(reference);
    }
  }

  async function addInPages(inputs: Iterable<AddressInput>, defaults: AddOptions): Promise<void> {
    const entries = new Map<string, WatchedAddress>();
    await forEachGently(inputs, (input) => addEntry(entries, parseEntry(input, defaults)));
    const added = [...entries.values()];
    await writePages(added, (page) => storage.put(page));
    announce(added);
  }

  async function removeInPages(addresses: Iterable<string>): Promise<number> {
    const unique = new Set<string>();
    await forEachGently(addresses, (address) => unique.add(parseAddress(address, "addresses")));
    const counts = await writePages([...unique], (page) => storage.delete(page));
    return counts.reduce((sum, count) => sum + count, 0);
  }

  function within(tx: object) {
    if (storage.within) return storage.within(tx);
    throw new ChainWatcherError("INVALID_OPTIONS", "This address book cannot join a transaction.", {
      settings: ["tx"],
    });
  }

  // With `tx`, nothing is awaited before the write: a SQLite transaction is synchronous.
  function add(addresses: AddressInput | Iterable<AddressInput>, options: AddOptions & { tx?: object } = {}) {
    if (options.tx === undefined) return addInPages(toIterable(addresses), options);
    const entries = new Map<string, WatchedAddress>();
    for (const input of toIterable(addresses)) addEntry(entries, parseEntry(input, options));
    const added = [...entries.values()];
    const writing = within(options.tx).put(added);
    return writing ? writing.then(() => announce(added)) : announce(added);
  }

  function remove(addresses: string | Iterable<string>, { tx }: { tx?: object } = {}) {
    if (tx === undefined) return removeInPages(toIterable(addresses));
    const unique = new Set([...toIterable(addresses)].map((address) => parseAddress(address, "addresses")));
    return within(tx).delete([...unique]);
  }

  return {
    storage,
    changesSince: (version) => changePages(storage, version),
    onAdd: (listener) => void listeners.add(new WeakRef(listener)),
    add: add as AddressBook["add"],
    remove: remove as AddressBook["remove"],
    async *list() {
      for await (const page of changePages(storage, 0)) {
        for (const { address, label, fromBlock } of page.filter(isListed)) yield { address, label, fromBlock };
      }
    },
  };
}

/** Whether a change is the present entry of a watched address. */
export const isListed = ({ removed, superseded }: AddressChange): boolean => !removed && !superseded;

/** Lets the host's own requests run while a long list is checked. */
export async function forEachGently<T>(items: Iterable<T>, visit: (item: T) => void): Promise<void> {
  const breathe = createBreather();
  let visited = 0;
  for (const item of items) {
    visit(item);
    if (++visited % CHECKS_PER_BREATH === 0) await breathe();
  }
}

async function writePages<T, Result>(items: T[], write: (page: T[]) => MaybePromise<Result>): Promise<Result[]> {
  const breathe = createBreather();
  const results: Result[] = [];
  for (const page of chunk(items, PAGE)) {
    results.push(await guarded("STORE_FAILED", "Changing the address book failed", () => write(page)));
    await breathe();
  }
  return results;
}

async function* changePages(storage: AddressStorage, since: number): AsyncGenerator<AddressChange[]> {
  const breathe = createBreather();
  for (let version = since; ; await breathe()) {
    const page = await storage.changesSince(version, PAGE);
    const last = page.at(-1);
    if (!last) return;
    yield page;
    version = last.version;
  }
}

export function toIterable<T extends AddressInput>(given: T | Iterable<T>): Iterable<T> {
  return typeof given !== "string" && Symbol.iterator in Object(given) ? (given as Iterable<T>) : [given as T];
}

/** The rule of {@link AddressStorage.put}. */
export function mergeEntries(older: WatchedAddress | undefined, newer: WatchedAddress): WatchedAddress {
  if (!older) return newer;
  const blocks = [older.fromBlock, newer.fromBlock].filter((block) => block !== undefined);
  const fromBlock = blocks.length > 0 ? Math.min(...blocks) : undefined;
  return { address: newer.address, label: newer.label ?? older.label, fromBlock };
}

function addEntry(entries: Map<string, WatchedAddress>, entry: WatchedAddress): void {
  entries.set(entry.address, mergeEntries(entries.get(entry.address), entry));
  if (entries.size > MAX_ADDRESSES) throw tooManyAddresses();
}

export function parseEntry(input: AddressInput, defaults: AddOptions): WatchedAddress {
  const given = typeof input === "string" ? { address: input } : Object(input);
  const address = parseAddress(given.address, "addresses");
  const [label, block] = [given.label ?? defaults.label, given.fromBlock ?? defaults.fromBlock];
  const fromBlock = toWholeNumber(block);
  if (block !== undefined && fromBlock === undefined) throw invalid(`fromBlock of ${address} must be a block number.`);
  const problem = label === undefined ? undefined : labelProblem(label);
  if (problem) throw invalid(`The label of ${address} ${problem}.`);
  return { address, label, fromBlock };
}

/** What is wrong with a label, if anything. */
export function labelProblem(label: unknown): string | undefined {
  if (typeof label !== "string") return "is not text";
  if (label.length > MAX_LABEL_LENGTH) return `is longer than ${MAX_LABEL_LENGTH} characters`;
  // PostgreSQL cannot store a NUL, and no store keeps half a surrogate pair.
  return /[\0\p{Cs}]/u.test(label) ? "holds a character that cannot be stored" : undefined;
}

export const tooManyAddresses = () =>
  invalid(`One scan watches at most ${MAX_ADDRESSES} addresses. Split them between watchers.`);

const invalid = (message: string) => new ChainWatcherError("INVALID_OPTIONS", message, { settings: ["addresses"] });
