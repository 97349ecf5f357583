import { type JsonRpcClient, milliseconds, parseOptions, type SourceSettings, wholeNumber } from "@chain-watcher/core";
import { z } from "zod";
import type { AddressBook, AddressInput } from "../addresses/address-book.ts";
import { configureAddresses } from "../addresses/configured-addresses.ts";
import { WatchList } from "../addresses/watch-list.ts";
import { poolOf } from "../rpc/rpc-provider.ts";
import { type CallableScan, sharedProvider } from "./callable-scan.ts";
import { emitterOf, type TransferFilter } from "./decode-transfers.ts";
import { directScan } from "./direct-scan.ts";
import { once, verifyChain } from "./scan-support.ts";
import { parseToken, resolveToken, type Token, type TokenInput } from "./tokens.ts";
import { atomicAtLeast, type Transfer } from "./transfer.ts";
import type { DirectionFilter } from "./transfer-queries.ts";
import type { Coverage } from "./transfer-reader.ts";
import { transferSource } from "./transfer-source.ts";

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
  /** `"incoming"` and `"outgoing"` leave out transfers between watched addresses. Default: `"both"`. */
  direction?: DirectionFilter;
  /** Smaller transfers are ignored. A string is in whole tokens (`"0.01"`), a bigint in atomic units. Default: 0. */
  minAmount?: string | bigint;
  /** With a database store: the time between checks of balances, or `false`. Default: an hour; longer above 30,000 addresses. */
  reconcileIntervalMs?: number | false;
}

/** A scan for transfers. Give it to the watcher as it is, and filter in `handle`: a wrapper loses its speed and its checks of balances. */
export type TransferScan<Found extends Transfer = Transfer> = CallableScan<Found>;

const amountError = 'must be a decimal string in whole tokens, such as "0.01", or a bigint in atomic units';

const schema = z
  .strictObject({
    provider: z.unknown(),
    token: z
      .array(
        z.union(
          [z.string(), z.object({ address: z.string(), decimals: wholeNumber(0, 255).optional() })],
          'must be a name such as "usdc", or an address',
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
    reconcileIntervalMs: z
      .union([z.literal(false), milliseconds], "must be a time in milliseconds, or false")
      .optional(),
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
  const pool = poolOf(options.provider);
  const configured = configureAddresses(options.addresses ?? []);
  const tokens = settings.token.map(parseToken);
  const { direction, addressBook: book, reconcileIntervalMs } = settings;

  const filter = once(async (signal): Promise<TransferFilter> => {
    const chainId = await verifyChain(pool, settings.chainId, signal);
    const resolved = await Promise.all(tokens.map((token) => resolveToken(pool, chainId, token, signal)));
    return { chainId, tokens: withMinimums(resolved, settings.minAmount), direction };
  });
  // Each reader has its own mirror of the book, since each has come its own way with it.
  const cover = (): Coverage => ({ pool, list: new WatchList(configured, book), direction, filter });

  function toSource(given: SourceSettings) {
    const provider = sharedProvider(given, options.provider, pool);
    return transferSource(cover(), { ...given, provider, book, configured, reconcileIntervalMs });
  }
  return Object.assign(directScan(cover(), book), { toSource });
}

function withMinimums(tokens: Token[], minimum: string | bigint): TransferFilter["tokens"] {
  const atomic = ({ decimals }: Token) => (typeof minimum === "string" ? atomicAtLeast(minimum, decimals) : minimum);
  return new Map(tokens.map((token) => [emitterOf(token), { ...token, minAmount: atomic(token) }]));
}
