import { AsyncLocalStorage } from "node:async_hooks";
import {
  ambientContext,
  type BlockRange,
  type BookProgress,
  ChainWatcherError,
  groupBy,
  isLogId,
  REPLICA_LAG,
  type ScanContext,
  type Span,
  transactionIn,
  UNREAD_BOOK,
} from "@chain-watcher/core";
import type { AddressBook } from "../addresses/address-book.ts";
import type { WatchList } from "../addresses/watch-list.ts";
import { readDirectly } from "./callable-scan.ts";
import { type Follows, isWanted, type TransferFilter } from "./decode-transfers.ts";
import type { Transfer } from "./transfer.ts";
import { type Coverage, createTransferReader } from "./transfer-reader.ts";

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
    const follows = book && outer?.expected.length ? followRemoved(outer, list) : undefined;
    // Versions mean nothing in another book.
    const narrowed = { addedAfter: progress && addedAfter };
    const read = async (span: Span, context: ScanContext) =>
      reader.readFor(
        await filter(context.signal),
        list.members(follows ? -1 : span.from, narrowed.addedAfter),
        span,
        { ...context, ...narrowed },
        follows,
      );
    const transfers = await readDirectly(pool, read, range, given);
    // A transaction may hold more than what was handled of it.
    return follows ? transfers.filter(wantedBy(await filter(signal))) : transfers;
  };
}

function wantedBy({ tokens, direction }: TransferFilter): (transfer: Transfer) => boolean {
  const least = new Map([...tokens.values()].map(({ address, minAmount }) => [address, minAmount]));
  return (transfer) =>
    isWanted(direction, least.get(transfer.token) ?? 0n, transfer.direction, BigInt(transfer.amountAtomic));
}

function secondBook(): ChainWatcherError {
  const message =
    "The scan reads a second address book, whose fromBlock the watcher cannot backfill. Use one book object for all of its scans, and give that to the watcher as addressBook.";
  return new ChainWatcherError("INVALID_OPTIONS", message, { settings: ["addressBook"] });
}

/** A wrapper's record stands for its transfer, or failing that its transaction, or failing that its addresses. */
function followRemoved({ expected, startBlock }: ScanContext, list: WatchList): Follows {
  const named = expected.flatMap((event) => {
    const { id, subject = "" } = event;
    return (isLogId(id) ? id : (transactionIn(id) ?? subject)).split(" ").map((name) => ({ name, ...event }));
  });
  const byName = groupBy(named, ({ name }) => name);
  const countsIn = (entry: ReturnType<WatchList["lookUp"]>, block: number) =>
    entry !== undefined && entry.first <= block && block <= entry.last;
  return (eventId, { transactionHash, blockNumber }, { address, entry }) => {
    if (entry === undefined || countsIn(entry, blockNumber)) return false;
    // A record that was found for another address, such as a sweep from this one, says nothing of this one's payments.
    return [eventId, transactionHash, address]
      .flatMap((name) => byName.get(name) ?? [])
      .some(({ subject = "", blockNumber: found }) => {
        return (
          countsIn(entry, found) || !subject.split(" ").some((other) => countsIn(list.lookUp(other, startBlock), found))
        );
      });
  };
}
