import { createHash } from "node:crypto";
import { ChainWatcherError, createMutex } from "@chain-watcher/core";
import {
  type AddressChange,
  type AddressInput,
  type AddressStorage,
  changePages,
  MAX_ADDRESSES,
  parseEntry,
  toIterable,
  tooManyAddresses,
} from "./address-book.ts";
import { AddressSieve } from "./address-sieve.ts";

/** What is known about one watched address. */
export interface Watched {
  label: string | undefined;
  /** Without it, the watcher's start block. */
  fromBlock: number | undefined;
  /** 0 for a configured address. */
  version: number;
  /** The configured entry that the address book has overridden. */
  configured?: Watched | undefined;
}

/** Some of the watched addresses, as they stand at the moment of asking. */
export interface Members {
  readonly size: number;
  has(address: string): boolean;
  /** A quick test of an address or its topic. `false` is certain. */
  mayHave(hex: string): boolean;
  list(): readonly string[];
  /** They are the entries with a version above this. */
  afterVersion: number;
}

/** Addresses that joined the book together, and the earliest block any of them needs. */
interface Additions {
  members: Members;
  fromBlock: number;
  done(): Promise<void>;
}

const UNLABELLED: Watched = { label: undefined, fromBlock: undefined, version: 0 };

/** The first block whose transfers count for this address. */
export function firstBlockOf({ fromBlock, configured }: Watched, startBlock: number): number {
  return Math.min(
    fromBlock ?? startBlock,
    configured ? firstBlockOf(configured, startBlock) : Number.POSITIVE_INFINITY,
  );
}

/** A name for a set of addresses that is the same in any order. */
export function describeSet(addresses: string[]): string {
  if (addresses.length <= 2) return addresses.toSorted().join(",") || "none";
  const digest = createHash("sha256").update(addresses.toSorted().join()).digest("hex");
  return `${addresses.length} addresses (${digest.slice(0, 16)})`;
}

/** The configured addresses together with a mirror of the address book, which is kept current change by change. */
export class WatchList {
  readonly entries = new Map<string, Watched>();
  /** Identifies the configured addresses. */
  readonly identity: string;

  /** The book's version that the mirror has reached. */
  #version = 0;
  /** Read once: if the mark moves later, that may be another watcher's doing. */
  #backfilledAtStart: number | undefined;
  readonly #storage: AddressStorage | undefined;
  readonly #sieve = new AddressSieve();
  readonly #oneAtATime = createMutex();
  #waiting: { addresses: string[]; fromBlock: number; afterVersion: number } | undefined;
  /** Batches that were handed out, oldest first. The book's mark only moves past an unbroken run of finished ones. */
  readonly #running: { version: number; finished: boolean }[] = [];

  constructor(configured: AddressInput | Iterable<AddressInput>, storage: AddressStorage | undefined) {
    for (const input of toIterable(configured)) {
      const { address, label, fromBlock } = parseEntry(input, {});
      if (fromBlock !== undefined) throw noBackfill(address);
      this.#sieve.add(address);
      if (label !== undefined) this.entries.set(address, { ...UNLABELLED, label });
      else if (!this.entries.has(address)) this.entries.set(address, UNLABELLED);
      if (this.entries.size > MAX_ADDRESSES) throw tooManyAddresses();
    }
    this.identity = describeSet([...this.entries.keys()]);
    this.#storage = storage;
  }

  get everyone(): Members {
    const { entries } = this;
    return {
      get size() {
        return entries.size;
      },
      has: (address) => entries.has(address),
      mayHave: this.#sieve.mayHave,
      list: () => [...entries.keys()],
      afterVersion: -1,
    };
  }

  /** The book's changes up to this version need no more backfill. */
  async backfilledVersion(): Promise<number> {
    return (await this.#storage?.backfilledVersion()) ?? 0;
  }

  sync(): Promise<void> {
    return this.#oneAtATime(async () => {
      if (!this.#storage) return;
      this.#backfilledAtStart ??= await this.backfilledVersion();
      const backfilled = this.#backfilledAtStart;
      for await (const page of changePages(this.#storage, this.#version)) {
        for (const change of page) this.#apply(change, change.version > backfilled);
        if (this.entries.size > MAX_ADDRESSES) throw tooManyAddresses();
      }
    });
  }

  /** Everything added since the last call, as one batch. */
  takeAdditions(): Additions | undefined {
    const waiting = this.#waiting;
    if (!waiting) return undefined;
    this.#waiting = undefined;
    const batch = { version: this.#version, finished: false };
    this.#running.push(batch);
    const { addresses, afterVersion, fromBlock } = waiting;
    const has = (address: string) => (this.entries.get(address)?.version ?? -1) > afterVersion;
    const members = { size: addresses.length, has, mayHave: this.#sieve.mayHave, list: () => addresses, afterVersion };
    return { members, fromBlock, done: () => this.#finish(batch) };
  }

  #apply({ address, label, fromBlock, version, removed }: AddressChange, needsBackfill: boolean): void {
    this.#sieve.add(address);
    const current = this.entries.get(address);
    const configured = current?.version === 0 ? current : current?.configured;
    if (!removed) this.entries.set(address, { label: label ?? configured?.label, fromBlock, version, configured });
    else if (configured) this.entries.set(address, configured);
    else this.entries.delete(address);

    if (needsBackfill && !removed && fromBlock !== undefined) {
      this.#waiting ??= { addresses: [], fromBlock, afterVersion: this.#version };
      this.#waiting.addresses.push(address);
      this.#waiting.fromBlock = Math.min(this.#waiting.fromBlock, fromBlock);
    }
    this.#version = version;
  }

  async #finish(batch: { version: number; finished: boolean }): Promise<void> {
    batch.finished = true;
    for (let oldest = this.#running[0]; oldest?.finished; oldest = this.#running[0]) {
      await this.#storage?.markBackfilled(oldest.version);
      this.#running.shift();
    }
  }
}

function noBackfill(address: string): ChainWatcherError {
  const message = `addresses: ${address} has a fromBlock, but configured addresses begin at startBlock. Add it to an addressBook instead.`;
  return new ChainWatcherError("INVALID_OPTIONS", message, { settings: ["addresses"] });
}
