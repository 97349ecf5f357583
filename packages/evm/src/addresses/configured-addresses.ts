import { createHash } from "node:crypto";
import { ChainWatcherError, createBreather } from "@chain-watcher/core";
import {
  type AddressInput,
  forEachGently,
  MAX_ADDRESSES,
  parseEntry,
  toIterable,
  tooManyAddresses,
} from "./address-book.ts";
import { AddressMap } from "./address-map.ts";

/** So many are checked as the scan is created. The rest of a longer list is checked between other work. */
const CHECKED_AT_ONCE = 2_000;

/** What is known about one watched address. */
export interface Watched {
  label: string | undefined;
  /** Without it, the watcher's start block. */
  fromBlock: number | undefined;
  /** 0 for a configured address. */
  version: number;
  removed: boolean;
  /** It was watched without a first block before it was given this one, which can therefore only reach further back. */
  fromStart?: boolean | undefined;
  /** Its entry before it was last added, as the removal left it. */
  earlier?: Watched | undefined;
  /** For a removed address, the version that it had before. */
  addedBy?: number;
}

/** The addresses that a scan was created with. */
export interface Configured {
  entries: AddressMap<Watched>;
  /** Resolves, once they are all in `entries`, to a name for the set. */
  identity: Promise<string>;
}

const UNLABELLED: Watched = { label: undefined, fromBlock: undefined, version: 0, removed: false };

export function configureAddresses(given: AddressInput | Iterable<AddressInput>): Configured {
  const entries = new AddressMap<Watched>();
  function add(input: AddressInput): void {
    const { address, label, fromBlock } = parseEntry(input, {});
    if (fromBlock !== undefined) throw noBackfill(address);
    if (label !== undefined) entries.set(address, { ...UNLABELLED, label });
    else if (!entries.get(address)) entries.set(address, UNLABELLED);
  }

  const inputs = [...toIterable(given)];
  if (inputs.length > MAX_ADDRESSES) throw tooManyAddresses();
  for (const input of inputs.splice(0, CHECKED_AT_ONCE)) add(input);
  const identity = forEachGently(inputs, add).then(() => describeShards(entries));
  identity.catch(() => {}); // thrown when the scan is first used
  return { entries, identity };
}

const nameOf = (count: number, digest: string) => `${count} addresses (${digest.slice(0, 16)})`;

/** A name for a set of addresses that is the same in any order. */
export function describeSet(addresses: string[]): string {
  const list = addresses.toSorted().join();
  return addresses.length <= 2
    ? list || "none"
    : nameOf(addresses.length, createHash("sha256").update(list).digest("hex"));
}

/** The same as {@link describeSet}, a shard at a time. */
async function describeShards({ size, shards }: AddressMap<unknown>): Promise<string> {
  if (size <= 2) return describeSet(shards.flatMap((shard) => [...shard.keys()]));
  const [digest, breathe] = [createHash("sha256"), createBreather()];
  for (const [index, shard] of shards.entries()) {
    digest.update(`${index > 0 ? "," : ""}${[...shard.keys()].sort().join()}`);
    await breathe();
  }
  return nameOf(size, digest.digest("hex"));
}

function noBackfill(address: string): ChainWatcherError {
  const message = `addresses: ${address} has a fromBlock, but configured addresses begin at startBlock. Add it to an addressBook instead.`;
  return new ChainWatcherError("INVALID_OPTIONS", message, { settings: ["addresses"] });
}
