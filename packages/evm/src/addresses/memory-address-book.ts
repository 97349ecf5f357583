import { type AddressBook, type AddressChange, createAddressBook, mergeEntries } from "./address-book.ts";

/**
 * An address book that lasts as long as the process. After a restart, add the addresses again with their
 * `fromBlock` before starting the watcher; they are then backfilled again.
 */
export function memoryAddressBook(): AddressBook {
  const latest = new Map<string, AddressChange>();
  /** Indexed by version. A superseded change leaves a hole. */
  const byVersion: (AddressChange | undefined)[] = [undefined];
  let backfilled = 0;

  function record(change: Omit<AddressChange, "version">): void {
    byVersion[latest.get(change.address)?.version ?? 0] = undefined;
    const versioned = { ...change, version: byVersion.length };
    latest.set(change.address, versioned);
    byVersion.push(versioned);
  }

  const watched = (address: string) => (latest.get(address)?.removed === false ? latest.get(address) : undefined);

  return createAddressBook({
    put(entries) {
      for (const entry of entries) {
        const older = watched(entry.address);
        const merged = mergeEntries(older, entry);
        const same = older && older.label === merged.label && older.fromBlock === merged.fromBlock;
        if (!same) record({ ...merged, removed: false });
      }
    },
    delete(addresses) {
      const present = addresses.filter(watched);
      for (const address of present) record({ address, removed: true });
      return present.length;
    },
    changesSince(version, limit) {
      const changes: AddressChange[] = [];
      for (let next = version + 1; next < byVersion.length && changes.length < limit; next++) {
        const change = byVersion[next];
        if (change) changes.push(change);
      }
      return changes;
    },
    backfilledVersion: () => backfilled,
    markBackfilled(version) {
      backfilled = Math.max(backfilled, version);
    },
  });
}
