import { type AddressBook, type AddressChange, createAddressBook, mergeEntries } from "./address-book.ts";

/** The newest version of any such book in this process. */
let newest = 0;

/**
 * An address book that lasts as long as the process. After a restart, add the addresses again with their
 * `fromBlock` before starting the watcher; those that are new to it are then backfilled.
 */
export function memoryAddressBook(): AddressBook {
  const latest = new Map<string, AddressChange>();
  /** In order of version. */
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

  const book = createAddressBook({
    put(entries) {
      for (const entry of entries) {
        const older = watched(entry.address);
        const merged = mergeEntries(older, entry);
        const same = older && older.label === merged.label && older.fromBlock === merged.fromBlock;
        if (!same) record({ ...merged, removed: false });
      }
    },
    delete(addresses) {
      const present = addresses.flatMap((address) => watched(address) ?? []);
      for (const entry of present) record({ ...entry, removed: true });
      return present.length;
    },
    changesSince(version, limit) {
      const start = indexAfter(version);
      const page = changes.slice(start, start + limit);
      return page.map((change) => (latest.get(change.address) === change ? change : { ...change, superseded: true }));
    },
  });
  return { ...book, isVolatile: true };
}
