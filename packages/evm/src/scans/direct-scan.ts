import { AsyncLocalStorage } from "node:async_hooks";
import {
  ambientContext,
  type BlockRange,
  type BookProgress,
  ChainWatcherError,
  REPLICA_LAG,
  type ScanContext,
  type Span,
  UNREAD_BOOK,
} from "@chain-watcher/core";
import type { AddressBook } from "../addresses/address-book.ts";
import { readDirectly } from "./callable-scan.ts";
import { followParties, reportParties } from "./follow-parties.ts";
import type { Transfer } from "./transfer.ts";
import { type Coverage, createTransferReader, including } from "./transfer-reader.ts";

/** A token scan as a wrapper calls it. It takes from the wrapper's watcher when addresses were removed, and what to follow. */
export function directScan(coverage: Coverage, book: AddressBook | undefined) {
  const { pool, list, filter } = coverage;
  const reader = createTransferReader(coverage);
  const contextOfWrapper = book && ambientContext(AsyncLocalStorage<ScanContext>);
  let noticed: BookProgress = UNREAD_BOOK;

  /** With no watcher of this book to ask, an address was removed when this process first saw that. */
  async function syncAlone(signal: AbortSignal | undefined): Promise<void> {
    await list.sync(noticed);
    const { version } = list;
    if (version > noticed.version && list.removedSince(noticed.version)) {
      const mark = { version, from: 0, until: (await pool.head(signal)) + REPLICA_LAG };
      noticed = { ...noticed, marks: [...noticed.marks, mark] };
      await list.sync(noticed);
    }
    noticed = { ...noticed, version };
  }

  return async (range: BlockRange, given?: ScanContext): Promise<Transfer[]> => {
    const outer = given ?? contextOfWrapper?.();
    const { progressWith, addedAfter, signal } = outer ?? {};
    const progress = book && progressWith?.(book);
    await (progress ? list.sync(progress) : syncAlone(signal));
    if (progressWith && !progress && list.hasFirstBlocks) throw secondBook();
    const following = book && outer && followParties(outer);
    // Versions mean nothing in another book.
    const narrowed = { addedAfter: progress && addedAfter };
    async function read(span: Span, context: ScanContext) {
      const members = list.members(following ? -1 : span.from, narrowed.addedAfter);
      const asked = including(members, following?.addresses ?? []);
      return reader.readFor(await filter(context.signal), asked, span, { ...context, ...narrowed }, following?.follows);
    }
    const found = await readDirectly(pool, read, range, given);
    const transfers = following?.asBefore(found, await filter(signal)) ?? found;
    if (book && outer) reportParties(transfers, list, outer);
    return transfers;
  };
}

function secondBook(): ChainWatcherError {
  const message =
    "The scan reads a second address book, whose fromBlock the watcher cannot backfill. Use one book object for all of its scans, and give that to the watcher as addressBook.";
  return new ChainWatcherError("INVALID_OPTIONS", message, { settings: ["addressBook"] });
}
