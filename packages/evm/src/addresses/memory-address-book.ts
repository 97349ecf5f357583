import {
  type AddressBook,
  type AddressChange,
  createAddressBook,
  mergeEntries,
  type WatchedAddress,
} from "./address-book.ts";

/** The newest version of any such book in this process. */
let newest = 0;

/** The `earlier` of an entry that takes the place of `old`. */
function pastOf(old: AddressChange | undefined, merged: WatchedAddress): AddressChange["earlier"] {
  if (!old?.removed) return old && old.fromBlock === undefined && merged.fromBlock !== undefined ? {} : old?.earlier;
  const first = Math.min(old.fromBlock ?? -1, (old.earlier ?? old).fromBlock ?? -1);
  return { label: old.label, fromBlock: first < 0 ? undefined : first, version: old.version };
}

/**
 * An address book that lasts as long as the process. After a restart, add the addresses again with their
 * `fromBlock` before starting the watcher; they are then backfilled again.
 */
export function memoryAddressBook(): AddressBook {
  const latest = new Map<string, AddressChange>();
  /** In order of version. A superseded change is passed over. */
  const changes: AddressChange[] = [];

  function record(change: Omit<AddressChange, "version">): void {
    // By the clock, so that a checkpoint from before a restart has seen none of them.
    newest = Math.max(newest + 1, Date.now() * 1000);
    const versioned = { ...change, version: newest };
    latest.set(change.address, versioned);
    changes.push(versioned);
  }

  function indexAfter(version: number): number {
    let [low, high] = [0, changes.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((changes[middle] as AddressChange).version > version) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  const watched = (address: string) => (latest.get(address)?.removed === false ? latest.get(address) : undefined);

  return createAddressBook({
    put(entries) {
      for (const entry of entries) {
        const older = watched(entry.address);
        const merged = mergeEntries(older, entry);
        const same = older && older.label === merged.label && older.fromBlock === merged.fromBlock;
        if (!same) record({ ...merged, removed: false, earlier: pastOf(latest.get(entry.address), merged) });
      }
    },
    delete(addresses) {
      const present = addresses.flatMap((address) => watched(address) ?? []);
      for (const entry of present) record({ ...entry, removed: true });
      return present.length;
    },
    changesSince(version, limit) {
      const page: AddressChange[] = [];
      for (let index = indexAfter(version); index < changes.length && page.length < limit; index++) {
        const change = changes[index] as AddressChange;
        if (latest.get(change.address) === change) page.push(change);
      }
      return page;
    },
  });
}
