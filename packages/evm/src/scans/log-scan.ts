import {
  type BlockRange,
  digestOfText,
  type JsonRpcClient,
  parseOptions,
  repeatableSource,
  type ScanContext,
  type SourceSettings,
  type Span,
  wholeNumber,
} from "@chain-watcher/core";
import type { AbiEvent, DecodeEventLogReturnType, GetEventArgs } from "viem";
import { z } from "zod";
import { parseAddress } from "../addresses/address.ts";
import { describeSet } from "../addresses/configured-addresses.ts";
import { limitsOf } from "../logs/log-limits.ts";
import type { LogQuery } from "../logs/log-query.ts";
import { createLogReader } from "../logs/log-reader.ts";
import { type Log, parseLogs } from "../logs/parse-logs.ts";
import { poolOf } from "../rpc/rpc-provider.ts";
import { type CallableScan, readDirectly, sharedProvider } from "./callable-scan.ts";
import { createEventDecoder } from "./event-decoder.ts";
import { createFastLogIds, once, verifyChain } from "./scan-support.ts";
import { subscribe } from "./subscribe.ts";
import { type TopicFilter, topicFilterSchema } from "./topic-filter.ts";

/** The options of {@link logScan}. */
export interface LogScanOptions<Event extends AbiEvent | undefined = undefined> {
  provider: JsonRpcClient;
  /** The contracts to watch. An empty list watches nothing. */
  address: string | readonly string[];
  /** Refuses a provider of any other chain. Default: the provider's chain. */
  chainId?: number;
  /** Only this event, decoded into `args`. A log that shares its topic but not its shape is skipped. */
  event?: Event;
  /** Filters on the event's indexed arguments. */
  args?: Event extends AbiEvent ? GetEventArgs<[Event], string> : never;
  /** A raw filter, in place of `args`. Default: every log. */
  topics?: TopicFilter;
}

/** A log with its id, and with its decoded arguments if the scan was given an event. */
export type ScannedLog<Event extends AbiEvent | undefined = undefined> = Log & {
  eventId: string;
} & (Event extends AbiEvent ? DecodeEventLogReturnType<[Event]> : unknown);

/** A scan for logs. Give it to the watcher as it is, and filter in `handle`: a wrapper loses its speed. */
export type LogScan<Event extends AbiEvent | undefined = undefined> = CallableScan<ScannedLog<Event>>;

const eventError = 'must be an ABI event that is not anonymous, such as parseAbiItem("event Paid(uint256 invoice)")';
const isEvent = ({ type, inputs, anonymous }: AbiEvent) => type === "event" && Array.isArray(inputs) && !anonymous;

const schema = z
  .strictObject({
    provider: z.unknown(),
    address: z.unknown(),
    chainId: wholeNumber(1).optional(),
    event: z.custom<AbiEvent>((event) => isEvent(Object(event)), eventError).optional(),
    args: z.unknown().optional(),
    topics: topicFilterSchema.default([]),
  })
  .refine(({ event, args }) => event || args === undefined, { path: ["args"], error: "needs an event" });

/**
 * Finds the logs of some contracts, typed and decoded if given a viem ABI event.
 *
 * @example
 * const event = parseAbiItem("event Paid(address indexed payer, uint256 invoice)");
 * const scan = logScan({ provider, address: shop, event });
 */
export function logScan<const Event extends AbiEvent | undefined = undefined>(
  options: LogScanOptions<Event>,
): LogScan<Event> {
  const settings = parseOptions("logScan", schema, options);
  const addresses = [...new Set([options.address].flat().map((address) => parseAddress(address, "address")))];
  const pool = poolOf(options.provider);
  const readLogs = createLogReader(pool);

  const prepared = once(async (signal) => {
    const decoder = settings.event && (await createEventDecoder(settings.event, settings.args, settings.topics));
    const topics = decoder?.topics ?? settings.topics;
    // A trailing null would make geth leave out logs that have no topic there.
    const trimmed = topics.slice(0, topics.findLastIndex(Boolean) + 1);
    const query = { lists: [addresses, ...trimmed] };
    const [chainId, queries] = [await verifyChain(pool, settings.chainId, signal), addresses.length > 0 ? [query] : []];
    return { chainId, topics: trimmed, query, queries, decode: decoder?.decode };
  });

  async function name(logs: Log[], signal?: AbortSignal): Promise<ScannedLog<Event>[]> {
    const { chainId, decode } = await prepared(signal);
    const nextId = createFastLogIds(chainId);
    const named = logs.map((log) => Object.assign(log, { eventId: nextId(log) }));
    return (decode ? named.filter((log) => decode(log)) : named) as ScannedLog<Event>[];
  }

  const readerOf = (queries: LogQuery[]) => async (span: Span, context: ScanContext) => {
    const { logs, through } = await readLogs(queries, span, context);
    return { records: await name(logs), through };
  };
  const read = async (span: Span, context: ScanContext) =>
    readerOf((await prepared(context.signal)).queries)(span, context);

  async function readerFor(pages: AsyncIterable<string>) {
    const queries: LogQuery[] = [];
    for await (const page of pages) queries.push(...JSON.parse(page));
    return readerOf(queries);
  }

  async function identify(signal: AbortSignal) {
    const { chainId, topics } = await prepared(signal);
    const filter = topics.map((list) => (list ? describeSet([...new Set(list)]) : "any")).join(" ") || "any";
    return { kind: "logs", chainId: String(chainId), address: describeSet(addresses), topics: filter };
  }

  const wanted = async () => ({ queries: (await prepared()).queries, complete: true, covers: () => true });
  const blocksPerRequest = () => limitsOf(pool.preferred, false).blocksPerRequest;
  const toSource = (given: SourceSettings) =>
    repeatableSource<ScannedLog<Event>>(
      {
        identify,
        read,
        async *describeFilter(signal) {
          yield JSON.stringify((await prepared(signal)).queries);
        },
        readerFor,
        blocksPerRequest,
        freeBlocks: blocksPerRequest,
        marks: (log) => ({ fingerprint: digestOfText(log.data), subject: "" }),
        fromReceipt: async (logs, block, { signal }) =>
          name(parseLogs(logs, (await prepared(signal)).query, { from: block, to: block }, false)),
        subscribe: (onRecords, _contextFor, signal) => subscribe(pool, { wanted, decode: name, onRecords, signal }),
      },
      { ...given, provider: sharedProvider(given, options.provider, pool) },
    );
  const scan = (range: BlockRange, context?: ScanContext) => readDirectly(pool, read, range, context);
  return Object.assign(scan, { toSource });
}
