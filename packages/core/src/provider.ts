import { abortable } from "./cancellation.ts";
import { ChainWatcherError } from "./errors.ts";
import { describeError, redactorOf } from "./redact.ts";
import type { MaybePromise } from "./timing.ts";

/** For a provider with no timeout of its own. Long enough for `rpcProvider` to retry and fail over. */
const DEADLINE_MS = 120_000;

export type BlockTag = "safe" | "finalized";

/** A block's identity. `timestamp` is in Unix seconds. */
export interface BlockHeader {
  number: number;
  hash: string;
  timestamp?: number;
}

/** The least a provider needs. `getBlock` is asked for a tag only if `confirmations` is one. */
export interface PlainProvider {
  getBlockNumber(): MaybePromise<number | bigint>;
  getBlock(
    number: number,
  ): MaybePromise<{ number: number | bigint; hash: string | null; timestamp?: number | bigint } | null | undefined>;
}

/** A viem client, an ethers provider or `rpcProvider()`: anything that sends raw JSON-RPC requests. */
export type JsonRpcClient = { request: (...args: never[]) => unknown } | { send: (...args: never[]) => unknown };

/** Where the watcher learns about blocks. */
export type Provider = JsonRpcClient | PlainProvider;

export type RawRequest = (method: string, params: unknown[], signal?: AbortSignal) => Promise<unknown>;

/** A provider of any kind, validated and uncached. */
export interface ChainReader {
  /** Whether it is worth asking for a tag that the user did not name. */
  knowsTags: boolean;
  chainId(signal: AbortSignal): Promise<number | undefined>;
  head(signal: AbortSignal): Promise<number>;
  header(block: number | BlockTag, signal: AbortSignal): Promise<BlockHeader | null>;
}

export const toQuantity = (number: number): string => `0x${number.toString(16)}`;

/**
 * The client's raw request method, if it has one. viem and ethers cache their high-level calls,
 * so through those a before-and-after check could compare an answer with itself.
 */
export function rawRequestOf(provider: object): RawRequest | undefined {
  const { request, send } = provider as Record<string, unknown>;
  if (typeof request === "function") {
    return async (method, params, signal) => request.call(provider, { method, params }, { retryCount: 0, signal });
  }
  if (typeof send === "function") return async (method, params) => send.call(provider, method, params);
  return undefined;
}

export function isProvider(value: unknown): value is Provider {
  const { getBlockNumber, getBlock } = Object(value);
  return !!rawRequestOf(Object(value)) || (typeof getBlockNumber === "function" && typeof getBlock === "function");
}

/** A block number or index in any usual form, or `undefined` if it is not one. */
export function toWholeNumber(value: unknown): number | undefined {
  const numeric = typeof value === "number" || typeof value === "bigint" || (typeof value === "string" && value !== "");
  const number = numeric ? Number(value) : Number.NaN;
  return Number.isSafeInteger(number) && number >= 0 ? number : undefined;
}

export function parseQuantity(value: unknown, what: string): number {
  const number = toWholeNumber(value);
  if (number !== undefined) return number;
  throw new ChainWatcherError("INCONSISTENT_ANSWER", `The provider's ${what} is not a whole number.`);
}

export function parseHeader(reply: unknown, asked: number | BlockTag): BlockHeader | null {
  if (reply === null || reply === undefined) return null;
  const { number: given, hash, timestamp } = reply as Record<string, unknown>;
  const number = parseQuantity(given, "block number");
  if (typeof asked === "number" && number !== asked) {
    throw new ChainWatcherError("INCONSISTENT_ANSWER", `Asked for block ${asked}, the provider sent block ${number}.`);
  }
  if (typeof hash !== "string" || hash === "") {
    throw new ChainWatcherError("INCONSISTENT_ANSWER", `The provider sent block ${number} without a hash.`);
  }
  return { number, hash: hash.toLowerCase(), timestamp: toWholeNumber(timestamp) };
}

export function createChainReader(provider: Provider): ChainReader {
  const request = rawRequestOf(provider);
  const plain = provider as PlainProvider;
  const redact = redactorOf(provider);

  async function ask(what: string, signal: AbortSignal, call: () => unknown): Promise<unknown> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const deadline = new Promise((_, reject) => {
      timer = setTimeout(() => reject("no answer"), DEADLINE_MS);
    });
    try {
      return await abortable(Promise.race([call(), deadline]), signal);
    } catch (error) {
      if (error instanceof ChainWatcherError) throw error;
      // No cause is attached: a client's errors hold its host and key in too many places.
      throw new ChainWatcherError("PROVIDER_FAILED", `Reading ${what} failed: ${redact(describeError(error))}`);
    } finally {
      clearTimeout(timer);
    }
  }

  return {
    knowsTags: request !== undefined,
    async chainId(signal) {
      if (!request) return undefined;
      return parseQuantity(await ask("the chain id", signal, () => request("eth_chainId", [], signal)), "chain id");
    },
    async head(signal) {
      const call = () => (request ? request("eth_blockNumber", [], signal) : plain.getBlockNumber());
      return parseQuantity(await ask("the head", signal, call), "head");
    },
    async header(block, signal) {
      const params = [typeof block === "number" ? toQuantity(block) : block, false];
      const call = () => (request ? request("eth_getBlockByNumber", params, signal) : plain.getBlock(block as number));
      return parseHeader(await ask(`block ${block}`, signal, call), block);
    },
  };
}

/** For a block that should exist. A missing one is lag, never a reorg. */
export function requireHeader(header: BlockHeader | null, block: number | BlockTag): BlockHeader {
  if (header) return header;
  throw new ChainWatcherError("INCONSISTENT_ANSWER", `The provider does not have block ${block} yet.`);
}

/** Fetches each header once. Use one cache per read: a header kept any longer could hide a reorg. */
export function cacheHeaders(
  fetch: (number: number) => Promise<BlockHeader | null>,
): (number: number) => Promise<BlockHeader> {
  const headers = new Map<number, Promise<BlockHeader>>();
  return (number) => {
    const header = headers.get(number) ?? fetch(number).then((found) => requireHeader(found, number));
    headers.set(number, header);
    return header;
  };
}
