import {
  type BlockRange,
  ChainWatcherError,
  describeError,
  digestOfText,
  type JsonRpcClient,
  parseOptions,
  type RepeatableTraits,
  type ScanContext,
  wholeNumber,
} from "@chain-watcher/core";
import type { AbiEvent, DecodeEventLogReturnType, GetEventArgs } from "viem";
import { z } from "zod";
import { parseAddress } from "../addresses/address.ts";
import { describeSet } from "../addresses/watch-list.ts";
import { limitsOf } from "../logs/log-limits.ts";
import { createLogReader } from "../logs/log-reader.ts";
import type { Log } from "../logs/parse-logs.ts";
import { poolOf } from "../rpc/rpc-provider.ts";
import { createFastLogIds, once, standaloneContext, toSpan, verifyChain } from "./scan-support.ts";

/** As in `eth_getLogs`: up to four positions, each a topic, a list of alternatives, or `null` for any. */
export type TopicFilter = readonly (string | readonly string[] | null)[];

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

/** A repeatable scan for logs. Give it to the watcher as it is: a wrapper would hide its rereads. */
export interface LogScan<Event extends AbiEvent | undefined = undefined> {
  (range: BlockRange, context?: ScanContext): Promise<ScannedLog<Event>[]>;
  repeatable: RepeatableTraits<ScannedLog<Event>>;
}

const topicError = "must be 0x and 64 hex digits (pad an address to 32 bytes), a list of those, or null";
const topic = z
  .string()
  .regex(/^0x[\da-f]{64}$/i, topicError)
  .toLowerCase();
const alternatives = z
  .array(topic)
  .min(1, "must not be an empty list, which nodes read as any topic: use null for that");

/** Validates a {@link TopicFilter}, and gives each position as a list or `null`. */
export const topicFilterSchema = z
  .array(z.union([z.null(), topic.transform((one) => [one]), alternatives], topicError), "must be a list")
  .max(4, "must have at most four positions");

const schema = z.object({ chainId: wholeNumber(1).optional(), topics: topicFilterSchema.default([]) });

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
    const decoder = options.event && (await createDecoder(options.event, options.args, settings.topics));
    const topics = decoder?.topics ?? settings.topics;
    // A trailing null would make geth leave out logs that have no topic there.
    const trimmed = topics.slice(0, topics.findLastIndex(Boolean) + 1);
    return { chainId: await verifyChain(pool, settings.chainId, signal), topics: trimmed, decode: decoder?.decode };
  });

  async function scan(range: BlockRange, given?: ScanContext): Promise<ScannedLog<Event>[]> {
    const context = given ?? standaloneContext(pool);
    const { chainId, topics, decode } = await prepared(context.signal);
    const queries = addresses.length > 0 ? [{ lists: [addresses, ...topics] }] : [];
    const logs = await readLogs(queries, toSpan(range), context, given !== undefined);
    const nextId = createFastLogIds(chainId);
    const named = logs.map((log) => Object.assign(log, { eventId: nextId(log) }));
    const wanted = decode ? named.filter((log) => decode(log)) : named;
    return wanted as ScannedLog<Event>[];
  }

  const traits: RepeatableTraits<ScannedLog<Event>> = {
    fingerprint: (log) => digestOfText(log.data),
    blocksPerRequest: () => limitsOf(pool.preferred, false).blocksPerRequest,
    async prepare(signal) {
      const { chainId, topics } = await prepared(signal);
      const filter = topics.map((list) => (list ? describeSet([...new Set(list)]) : "any")).join(" ") || "any";
      return { chainId: String(chainId), address: describeSet(addresses), topics: filter };
    },
  };
  return Object.assign(scan, { repeatable: traits });
}

/** viem is loaded only here, so that programs which never decode an event do not wait for it. */
async function createDecoder(event: AbiEvent, args: unknown, given: (string[] | null)[]) {
  const { decodeEventLog, encodeEventTopics } = await import("viem/utils");
  const abi = [event];
  let encoded: (string[] | null)[];
  try {
    encoded = topicFilterSchema.parse(encodeEventTopics({ abi, eventName: event.name, args: args as undefined }));
  } catch (error) {
    const problem = error instanceof z.ZodError ? error.issues[0]?.message : describeError(error);
    throw new ChainWatcherError("INVALID_OPTIONS", `logScan: args do not fit the event: ${problem}`, {
      settings: ["args"],
    });
  }
  const [selector] = encoded[0] ?? [];
  if (given[0] && !given[0].includes(selector ?? "")) {
    const message = `logScan: the first topic is not that of event ${event.name}, which is ${selector}.`;
    throw new ChainWatcherError("INVALID_OPTIONS", message, { settings: ["topics", "event"] });
  }
  const indexed = event.inputs.filter((input) => input.indexed).length;

  /** Adds the decoded fields to the log, if it has the event's shape. */
  function decode(log: Log): boolean {
    try {
      if (log.topics.length !== indexed + 1) return false;
      Object.assign(log, decodeEventLog({ abi, data: log.data, topics: log.topics as [Log["data"]], strict: true }));
      return true;
    } catch {
      return false;
    }
  }

  return { topics: [0, 1, 2, 3].map((position) => encoded[position] ?? given[position] ?? null), decode };
}
