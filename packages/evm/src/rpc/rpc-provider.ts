import {
  type BlockHeader,
  type BlockTag,
  ChainWatcherError,
  defaultLogger,
  type JsonRpcClient,
  type Logger,
  milliseconds,
  type Provider,
  parseHeader,
  parseOptions,
  rawRequestOf,
  redactorOf,
  toQuantity,
} from "@chain-watcher/core";
import { z } from "zod";
import { clientTransport } from "./client-transport.ts";
import { Endpoint } from "./endpoint.ts";
import { EndpointPool } from "./endpoint-pool.ts";
import { parseHttpUrl } from "./http.ts";
import { httpTransport } from "./http-transport.ts";

const TIMEOUT_MS = 15_000;
const MAX_ENDPOINTS = 16;

/** A provider over one or more JSON-RPC endpoints. Nothing is cached but the chain id. */
export interface RpcProvider {
  /** A raw request, in the shape that viem's `custom` transport takes. */
  request(call: { method: string; params?: unknown }, options?: { signal?: AbortSignal }): Promise<unknown>;
  getBlockNumber(): Promise<number>;
  getBlock(block: number | bigint | BlockTag): Promise<BlockHeader | null>;
}

/** The options of {@link rpcProvider}. */
export interface RpcProviderOptions {
  /** The deadline of one request, reply included. Default: 15,000. */
  timeoutMs?: number;
  /** Told when an endpoint is left for another. Default: the console. */
  logger?: Logger;
}

const schema = z.object({
  urls: z
    .array(
      z
        .unknown()
        .transform(parseHttpUrl)
        .pipe(z.instanceof(URL, { error: "must be an http:// or https:// URL" })),
    )
    .min(1, "must name an endpoint")
    .max(MAX_ENDPOINTS, `must name at most ${MAX_ENDPOINTS} endpoints`),
  timeoutMs: milliseconds.default(TIMEOUT_MS),
});

const pools = new WeakMap<object, EndpointPool>();

/**
 * Connects to one endpoint, or several in order of preference. Each one's chain id is checked and its limits are
 * learned; one that fails or falls behind is left, and tried again later. No error names a URL.
 *
 * @example
 * const provider = rpcProvider([process.env.RPC_URL, process.env.SPARE_RPC_URL]);
 */
export function rpcProvider(urls: string | readonly string[], options: RpcProviderOptions = {}): RpcProvider {
  const parsed = parseOptions("rpcProvider", schema, { ...options, urls: [urls].flat() });
  const several = parsed.urls.length > 1;
  const endpoints = parsed.urls.map((url, index) => {
    const name = several ? `RPC endpoint ${index + 1}` : "The RPC endpoint";
    return new Endpoint(name, httpTransport(url, parsed.timeoutMs), several);
  });
  return providerOver(new EndpointPool(endpoints, options.logger ?? defaultLogger));
}

/** A scan's `wrapProvider`: a watcher on the same viem or ethers client then shares the scan's retries and pacing. */
export function sharePacing(client: JsonRpcClient): (provider: Provider) => Provider {
  return (provider) => (provider === client ? providerOver(poolOf(client)) : provider);
}

function providerOver(pool: EndpointPool): RpcProvider {
  const provider: RpcProvider = {
    async request({ method, params = [] }, { signal } = {}) {
      if (method === "eth_chainId") return toQuantity(await pool.chainId(signal));
      if (method === "eth_blockNumber") return toQuantity(await pool.head(signal));
      const list = params as unknown[];
      const optional = method !== "eth_getBlockByNumber" || list[0] === "finalized";
      return pool.request(method, list, { signal, optional });
    },
    getBlockNumber: () => pool.head(),
    getBlock: (block) => fetchHeader(pool, typeof block === "string" ? block : Number(block)),
  };
  pools.set(provider, pool);
  return provider;
}

export async function fetchHeader(pool: EndpointPool, block: number | BlockTag, signal?: AbortSignal) {
  const params = [typeof block === "number" ? toQuantity(block) : block, false];
  return parseHeader(await pool.request("eth_getBlockByNumber", params, { signal }), block);
}

/** The endpoints behind a provider. A viem or ethers client counts as one, and keeps what is learned about it. */
export function poolOf(provider: JsonRpcClient): EndpointPool {
  const known = pools.get(provider);
  if (known) return known;
  const request = rawRequestOf(Object(provider));
  if (!request) {
    const message =
      "provider must be rpcProvider(url), a viem client or an ethers JsonRpcProvider: a scan sends raw requests.";
    throw new ChainWatcherError("INVALID_OPTIONS", message, { settings: ["provider"] });
  }
  const transport = clientTransport(request, redactorOf(provider), TIMEOUT_MS);
  const pool = new EndpointPool([new Endpoint("The provider", transport, false)], {});
  pools.set(provider, pool);
  return pool;
}
