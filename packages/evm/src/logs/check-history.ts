import { abortable, createMutex, lengthOf, type Span, toQuantity } from "@chain-watcher/core";
import type { Endpoint } from "../rpc/endpoint.ts";
import { RpcFailure } from "../rpc/failure.ts";

const SAMPLES = 6;
const EMPTY_ANSWERS_AS_PROOF = 5;
const MAX_INCONCLUSIVE_CHECKS = 3;

interface History {
  /** The endpoint has shown logs for this block, and nodes prune from the old end. */
  provenFrom: number;
  inconclusive: number;
  oneAtATime: ReturnType<typeof createMutex>;
}

const histories = new WeakMap<Endpoint, History>();

/**
 * Some nodes answer `[]` for history they have dropped. Before an endpoint's old blocks are trusted,
 * it must return logs for one whose bloom says it has some.
 */
export function checkHistory(endpoint: Endpoint, span: Span, signal: AbortSignal): Promise<void> {
  const history = histories.get(endpoint) ?? {
    provenFrom: Number.POSITIVE_INFINITY,
    inconclusive: 0,
    oneAtATime: createMutex(),
  };
  histories.set(endpoint, history);
  const checking = history.oneAtATime(async () => {
    if (span.from >= history.provenFrom) return;
    // On a quiet chain, or where unfiltered queries are refused, there is nothing to learn.
    if ((await showsLogs(endpoint, span, signal)) || ++history.inconclusive % MAX_INCONCLUSIVE_CHECKS === 0) {
      history.provenFrom = span.from;
    }
  });
  return abortable(checking, signal);
}

async function showsLogs(endpoint: Endpoint, span: Span, signal: AbortSignal): Promise<boolean> {
  const step = Math.ceil(lengthOf(span) / SAMPLES);
  for (let block = span.from; block <= span.to; block += step) {
    // One empty answer may come from a lagging replica, so the same block is asked about again.
    let count = await countPromisedLogs(endpoint, block, signal);
    for (let asked = 1; count === 0; asked++) {
      if (asked === EMPTY_ANSWERS_AS_PROOF) {
        const message = `it returns no logs for block ${block}, which has some: its history is pruned`;
        throw new RpcFailure({ kind: "pruned", message });
      }
      count = await countPromisedLogs(endpoint, block, signal);
    }
    if (count !== undefined) return true;
  }
  return false;
}

/** How many logs the endpoint returns for a block whose bloom promises some. */
async function countPromisedLogs(endpoint: Endpoint, block: number, signal: AbortSignal): Promise<number | undefined> {
  const number = toQuantity(block);
  try {
    const { logsBloom } = Object(await endpoint.call("eth_getBlockByNumber", [number, false], { signal }));
    if (typeof logsBloom !== "string" || !/[1-9a-f]/i.test(logsBloom)) return undefined;
    const logs = await endpoint.call("eth_getLogs", [{ fromBlock: number, toBlock: number }], { signal });
    return Array.isArray(logs) ? logs.length : undefined;
  } catch (error) {
    if (!(error instanceof RpcFailure) || !["unknown", "filter", "range", "size", "lag"].includes(error.kind))
      throw error;
    return error.kind === "size" ? 1 : undefined;
  }
}
