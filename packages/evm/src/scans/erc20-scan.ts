import {
  type BlockRange,
  type JsonRpcClient,
  lengthOf,
  parseOptions,
  type RepeatableTraits,
  repeatable,
  type ScanContext,
  wholeNumber,
} from "@chain-watcher/core";
import { z } from "zod";
import { parseAddress } from "../addresses/address.ts";
import type { AddressBook, AddressInput } from "../addresses/address-book.ts";
import { describeSet, WatchList } from "../addresses/watch-list.ts";
import { limitsOf } from "../logs/log-limits.ts";
import { createLogReader } from "../logs/log-reader.ts";
import type { EndpointPool } from "../rpc/endpoint-pool.ts";
import { poolOf } from "../rpc/rpc-provider.ts";
import { decodeTransfers, type TransferFilter } from "./decode-transfers.ts";
import { once, standaloneContext, toSpan, verifyChain } from "./scan-support.ts";
import { resolveToken, type TokenInput } from "./tokens.ts";
import { atomicAtLeast, type Transfer } from "./transfer.ts";
import { type AddressSet, type DirectionFilter, prefersBroad, transferQueries } from "./transfer-queries.ts";

const MAX_TOKENS = 1_000;

/** The options of {@link erc20Scan}. Give `addresses`, `addressBook` or both. */
export interface Erc20ScanOptions {
  provider: JsonRpcClient;
  /** One token or several. They share each query. */
  token: TokenInput | readonly TokenInput[];
  /** Refuses a provider of any other chain. Default: the provider's chain. */
  chainId?: number;
  /** Watched from the start block, for good: a stored checkpoint refuses another list. */
  addresses?: AddressInput | Iterable<AddressInput>;
  /** Addresses that come and go while the watcher runs. */
  addressBook?: AddressBook;
  /** Default: `"both"`. */
  direction?: DirectionFilter;
  /** Smaller transfers are ignored. A string is in whole tokens (`"0.01"`), a bigint in atomic units. Default: 0. */
  minAmount?: string | bigint;
}

/** A repeatable scan for transfers. Give it to the watcher as it is: a wrapper would hide its rereads and backfills. */
export interface TransferScan<Found extends Transfer = Transfer> {
  (range: BlockRange, context?: ScanContext): Promise<Found[]>;
  repeatable: RepeatableTraits<Found>;
}

/** What reconciliation needs to know about a scan. */
export interface ScanCoverage {
  pool: EndpointPool;
  list: WatchList;
  filter(signal?: AbortSignal): Promise<Omit<TransferFilter, "afterVersion">>;
}

export const coverageOf = new WeakMap<object, ScanCoverage>();

const amountError = 'must be a decimal string in whole tokens, such as "0.01", or a bigint in atomic units';

const schema = z
  .object({
    token: z
      .array(
        z.union(
          [z.string(), z.object({ address: z.string(), decimals: wholeNumber(0, 255).optional() })],
          'must be "usdc" or an address',
        ),
      )
      .min(1, "must name a token")
      .max(MAX_TOKENS, `must name at most ${MAX_TOKENS} tokens`),
    chainId: wholeNumber(1).optional(),
    addresses: z.unknown().optional(),
    addressBook: z.custom<AddressBook>((book) => Object(book).storage, "must be an address book").optional(),
    direction: z.enum(["incoming", "outgoing", "both"], 'must be "incoming", "outgoing" or "both"').default("both"),
    minAmount: z
      .union([z.string().regex(/^\d+(\.\d+)?$/, amountError), z.bigint().min(0n, amountError)], amountError)
      .default(0n),
  })
  .refine(({ addresses, addressBook }) => addresses !== undefined || addressBook, {
    path: ["addresses"],
    error: "or addressBook is required",
  });

/**
 * Finds the ERC-20 transfers of watched addresses, on any EVM chain. With few addresses it names them in the filter;
 * with many it reads all the token's transfers, whichever costs less.
 *
 * @example
 * const scan = erc20Scan({ provider, token: "usdc", addresses: [wallet], direction: "incoming" });
 */
export function erc20Scan(options: Erc20ScanOptions): TransferScan {
  const settings = parseOptions("erc20Scan", schema, { ...options, token: [options.token].flat() });
  const { direction, minAmount } = settings;
  const pool = poolOf(options.provider);
  const readLogs = createLogReader(pool);
  const list = new WatchList(options.addresses ?? [], settings.addressBook?.storage);
  const wanted = settings.token.map((token) => {
    const { address, decimals } = typeof token === "string" ? { address: token, decimals: undefined } : token;
    return { address: address.toLowerCase() === "usdc" ? ("usdc" as const) : parseAddress(address, "token"), decimals };
  });
  let drivenByWatcher = false;

  const filter = once(async (signal) => {
    const chainId = await verifyChain(pool, settings.chainId, signal);
    const resolved = await Promise.all(wanted.map((token) => resolveToken(pool, chainId, token, signal)));
    const least = (decimals: number) =>
      typeof minAmount === "string" ? atomicAtLeast(minAmount, decimals) : minAmount;
    const tokens = new Map(
      resolved.map((token) => [token.address as string, { ...token, minAmount: least(token.decimals) }]),
    );
    return { chainId, tokens, watched: list.entries, direction };
  });

  /** A scan for some of the watched addresses: all of them, or one batch of additions. */
  function scanFor(addresses: AddressSet, afterVersion: number) {
    const isBroad = (blocks: number) => prefersBroad(pool.preferred, addresses.size, direction, blocks);
    async function scan(range: BlockRange, given?: ScanContext): Promise<Transfer[]> {
      const [span, context] = [toSpan(range), given ?? standaloneContext(pool)];
      const current = await filter(context.signal);
      if (!drivenByWatcher) await list.sync();
      const sought = withSubjects(addresses, context);
      const queries = transferQueries([...current.tokens.keys()], sought, direction, isBroad(lengthOf(span)));
      const logs = await readLogs(queries, span, context, given !== undefined);
      return decodeTransfers(logs, { ...current, afterVersion }, context);
    }
    const blocksPerRequest = () => limitsOf(pool.preferred, isBroad(Number.POSITIVE_INFINITY)).blocksPerRequest;
    return { scan, blocksPerRequest };
  }

  const { entries } = list;
  const everyone = {
    get size() {
      return entries.size;
    },
    has: (address: string) => entries.has(address),
    list: () => [...entries.keys()],
  };
  const { scan, blocksPerRequest } = scanFor(everyone, -1);

  const traits: RepeatableTraits<Transfer> = {
    blocksPerRequest,
    fingerprint: (transfer) => transfer.amountAtomic,
    subject: (transfer) =>
      direction === "outgoing" || transfer.direction === "outgoing" ? transfer.from : transfer.to,
    async prepare(signal) {
      const { chainId, tokens } = await filter(signal);
      const minimums = [...new Set([...tokens.values()].map((token) => String(token.minAmount)))].sort().join();
      return {
        chainId: String(chainId),
        token: describeSet([...tokens.keys()]),
        addresses: list.identity,
        direction,
        minAmount: minimums,
      };
    },
    sync() {
      drivenByWatcher = true;
      return list.sync();
    },
    takeBackfill() {
      const batch = list.takeAdditions();
      if (!batch) return undefined;
      const { addresses, afterVersion, fromBlock, done } = batch;
      const has = (address: string) => (entries.get(address)?.version ?? -1) > afterVersion;
      const { scan: scanAdded, ...addedTraits } = scanFor(
        { size: addresses.length, has, list: () => addresses },
        afterVersion,
      );
      return { fromBlock, done, scan: repeatable(scanAdded, addedTraits) };
    },
  };

  coverageOf.set(scan, { pool, list, filter });
  return Object.assign(scan, { repeatable: traits });
}

/** Adds the addresses of expected transfers that are no longer watched. */
function withSubjects(addresses: AddressSet, { expected }: ScanContext): AddressSet {
  const extra = new Set(expected.flatMap(({ subject }) => (subject && !addresses.has(subject) ? [subject] : [])));
  if (extra.size === 0) return addresses;
  return {
    size: addresses.size + extra.size,
    has: (address) => addresses.has(address) || extra.has(address),
    list: () => [...addresses.list(), ...extra],
  };
}
