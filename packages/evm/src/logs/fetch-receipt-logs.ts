import { toQuantity } from "@chain-watcher/core";
import type { Endpoint } from "../rpc/endpoint.ts";
import { RpcFailure } from "../rpc/failure.ts";
import { RETRY_DELAYS_MS, retrying } from "../rpc/retrying.ts";

const SAYS_NOTHING_OF_THE_METHOD = new Set(["rate", "timeout", "unreachable"]);

/** All of a block's logs, unvalidated, from its receipts. Not every provider offers them. */
export async function fetchReceiptLogs(endpoint: Endpoint, block: number, signal: AbortSignal) {
  const ask = () => endpoint.call("eth_getBlockReceipts", [toQuantity(block)], { signal });
  const receipts = await retrying({ signal, delaysMs: RETRY_DELAYS_MS.slice(0, 1) }, ask).catch((error) => {
    if (!(error instanceof RpcFailure) || SAYS_NOTHING_OF_THE_METHOD.has(error.kind)) throw error;
  });
  return Array.isArray(receipts) ? receipts.flatMap((receipt): unknown => receipt?.logs) : undefined;
}
