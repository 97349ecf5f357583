import {
  type BookProgress,
  type Pushes,
  repeatableSource,
  type ScanContext,
  type Source,
  type SourceSettings,
} from "@chain-watcher/core";
import type { AddressBook } from "../addresses/address-book.ts";
import { type Configured, configureAddresses, describeSet } from "../addresses/configured-addresses.ts";
import { type AddressSet, WatchList } from "../addresses/watch-list.ts";
import { type Log, parseLogs } from "../logs/parse-logs.ts";
import { createAudit } from "../reconcile/reconcile.ts";
import { ADDRESSES_PER_SUBSCRIPTION, MAX_SUBSCRIPTIONS } from "../rpc/pushes.ts";
import { decodeTransfers } from "./decode-transfers.ts";
import { describeFilter, parseFilter } from "./stored-filter.ts";
import { type Feed, subscribe, type Wanted } from "./subscribe.ts";
import { TRANSFER_TOPIC, type Transfer } from "./transfer.ts";
import { sidesOf, transferQueries } from "./transfer-queries.ts";
import { type Coverage, createTransferReader } from "./transfer-reader.ts";

export interface TransferSourceOptions extends SourceSettings {
  book: AddressBook | undefined;
  configured: Configured;
  reconcileIntervalMs: number | false | undefined;
}

const watchedParty = ({ direction, from, to }: Transfer) => (direction === "outgoing" ? from : to);

/** An `erc20Scan`, as its watcher sees it. */
export function transferSource(coverage: Coverage, options: TransferSourceOptions): Source<Transfer> {
  const { pool, list, direction, filter } = coverage;
  const reader = createTransferReader(coverage);
  const decode = async (logs: Log[], context: ScanContext) =>
    decodeTransfers(logs, await filter(context.signal), list, context);
  let feed: Feed<Transfer> | undefined;
  let synced: BookProgress | undefined;

  async function identify(signal: AbortSignal) {
    const [{ chainId, tokens }, addresses] = await Promise.all([filter(signal), options.configured.identity]);
    const token = describeSet([...tokens.values()].map(({ address }) => address));
    const minAmount = [...new Set([...tokens.values()].map((each) => String(each.minAmount)))].sort().join();
    return { kind: "transfers", chainId: String(chainId), token, addresses, direction, minAmount };
  }

  async function readerFor(pages: AsyncIterable<string>): Promise<Source<Transfer>["read"]> {
    const { filter, addresses } = await parseFilter(pages, options.configured);
    const list = new WatchList(configureAddresses(addresses), options.book);
    const { read } = createTransferReader({ pool, list, direction: filter.direction, filter: async () => filter });
    return (span, context) => list.sync(synced).then(() => read(span, context));
  }

  async function wanted(): Promise<Wanted<Transfer>> {
    const tokens = [...(await filter()).tokens.keys()];
    const { groups, complete } = list.newest(ADDRESSES_PER_SUBSCRIPTION, MAX_SUBSCRIPTIONS / sidesOf(direction));
    const named = (group: string[]): AddressSet => ({ ...list.members(0), size: group.length, list: () => group });
    const queries = groups.flatMap((group) => transferQueries(tokens, named(group), direction, false));
    return { queries, complete, covers: (transfer) => groups.some((group) => group.includes(watchedParty(transfer))) };
  }

  return repeatableSource<Transfer>(
    {
      identify,
      read: reader.read,
      async *describeFilter(signal) {
        yield* describeFilter(await filter(signal), options.configured);
      },
      readerFor,
      followsExpected: true,
      blocksPerRequest: reader.blocksPerRequest,
      freeBlocks: reader.freeBlocks,
      marks: (transfer) => ({ fingerprint: transfer.amountAtomic, subject: watchedParty(transfer) }),
      book: options.book,
      addedBy: (transfer) => list.lookUp(watchedParty(transfer), 0)?.version ?? 0,
      async sync(progress) {
        const { version } = list;
        await list.sync(progress);
        synced = progress;
        if (list.version !== version) feed?.refresh();
      },
      async fromReceipt(logs, block, context) {
        const query = { lists: [[...(await filter(context.signal)).tokens.keys()], [TRANSFER_TOPIC]] };
        return decode(parseLogs(logs, query, { from: block, to: block }, false), context);
      },
      subscribe(onRecords, contextFor, signal): Pushes<Transfer> | undefined {
        feed = subscribe(pool, { wanted, decode: (logs) => decode(logs, contextFor()), onRecords, signal });
        return feed;
      },
      audit: createAudit(coverage, reader, options.reconcileIntervalMs),
    },
    options,
  );
}
