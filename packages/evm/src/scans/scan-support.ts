import { hash } from "node:crypto";
import {
  type BlockRange,
  ChainWatcherError,
  cacheHeaders,
  createLogIds,
  parseQuantity,
  type ScanContext,
  type Span,
} from "@chain-watcher/core";
import type { EndpointPool } from "../rpc/endpoint-pool.ts";
import { fetchHeader } from "../rpc/rpc-provider.ts";

const TOPIC_BYTES = 32;

/** The core's ids, with Node's SHA-256: it is several times faster than the portable one. */
export function createFastLogIds(chainId: number): ReturnType<typeof createLogIds> {
  // One buffer per number of topics. Most topics repeat from one log to the next, and are not decoded again.
  const inputs: { bytes: Buffer; topics: string[] }[] = [];
  return createLogIds(chainId, (topics) => {
    const input = inputs[topics.length] ?? { bytes: Buffer.alloc(topics.length * TOPIC_BYTES), topics: [] };
    inputs[topics.length] = input;
    topics.forEach((topic, position) => {
      if (topic !== input.topics[position]) input.bytes.write(topic.slice(2), position * TOPIC_BYTES, "hex");
      input.topics[position] = topic;
    });
    return hash("sha256", input.bytes);
  });
}

export function toSpan({ fromBlock, toBlock }: BlockRange): Span {
  return { from: parseQuantity(fromBlock, "fromBlock"), to: parseQuantity(toBlock, "toBlock") };
}

export async function verifyChain(pool: EndpointPool, expected: number | undefined, signal?: AbortSignal) {
  const chainId = await pool.chainId(signal);
  if (chainId === (expected ?? chainId)) return chainId;
  const message = `The provider serves chain ${chainId}, but chain ${expected} is being watched. Use an endpoint of chain ${expected}.`;
  throw new ChainWatcherError("WRONG_CHAIN", message, { settings: ["chainId"] });
}

/** Remembers the first success of `task`. Callers that arrive before it each run their own, with their own signal. */
export function once<T>(task: (signal?: AbortSignal) => Promise<T>): (signal?: AbortSignal) => Promise<T> {
  let result: T | undefined;
  return async (signal) => {
    result ??= await task(signal);
    return result;
  };
}

/** The context for a scan that is called directly rather than by a watcher. It trusts nothing. */
export function standaloneContext(pool: EndpointPool): ScanContext {
  const header = cacheHeaders((number) => fetchHeader(pool, number));
  const { signal } = new AbortController();
  return { signal, reread: 0, trusted: false, startBlock: 0, settledBlock: -1, expected: [], header };
}
