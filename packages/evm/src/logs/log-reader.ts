import {
  assertCanonical,
  ChainWatcherError,
  childSignal,
  lengthOf,
  type ScanContext,
  type Span,
} from "@chain-watcher/core";
import type { Endpoint } from "../rpc/endpoint.ts";
import type { EndpointPool } from "../rpc/endpoint-pool.ts";
import { RpcFailure } from "../rpc/failure.ts";
import { createHistoryCheck } from "./check-history.ts";
import type { LogRead } from "./fetch-piece.ts";
import type { LogQuery } from "./log-query.ts";
import { mergeLogs } from "./merge-logs.ts";
import type { Log } from "./parse-logs.ts";
import { ReadOrder } from "./read-order.ts";
import { readSpan } from "./read-span.ts";

/** Keeps memory bounded when a long range, sized on quiet blocks, runs into busy ones. */
const MAX_LOGS_PER_RANGE = 40_000;

/** `bounded` lets the read fail with `RANGE_TOO_LARGE`, for a caller that will then ask for less. */
export type LogReader = (
  queries: readonly LogQuery[],
  span: Span,
  context: ScanContext,
  bounded: boolean,
) => Promise<Log[]>;

/** Returns the function that reads a span's logs completely: checked, in chain order, each once. */
export function createLogReader(pool: EndpointPool): LogReader {
  const order = new ReadOrder(pool);
  const checkHistory = createHistoryCheck();

  return async (queries, span, context, bounded) => {
    if (queries.length === 0) return [];
    const settled = { from: span.from, to: Math.min(span.to, context.settledBlock) };
    const prefer = (endpoints: Endpoint[]) => order.arrange(endpoints, span, context);

    return pool.failOver("eth_getLogs", { signal: context.signal, block: span.to, prefer }, async (endpoint) => {
      const { signal, close } = childSignal(context.signal);
      const read = { endpoint, signal, check: createCheck(span, context, bounded) };
      try {
        const history = lengthOf(settled) > 0 && checkHistory(endpoint, settled, signal);
        const [{ logs }] = await Promise.all([readSpan(read, queries, span), history]);
        order.served(endpoint, span, context);
        return mergeLogs(logs);
      } catch (error) {
        if (error instanceof RpcFailure && error.kind === "pruned") order.lacksHistory(endpoint);
        throw error;
      } finally {
        close();
      }
    });
  };
}

function createCheck(span: Span, context: ScanContext, bounded: boolean): LogRead["check"] {
  let held = 0;
  return async (logs) => {
    held += logs.length;
    if (bounded && lengthOf(span) > 1 && held > MAX_LOGS_PER_RANGE) {
      const message = `Blocks ${span.from}-${span.to} hold too many logs for one range.`;
      throw new ChainWatcherError("RANGE_TOO_LARGE", message);
    }
    if (context.trusted || logs.length === 0) return;
    const last = logs.reduce((latest, log) => (log.blockNumber > latest.blockNumber ? log : latest));
    assertCanonical(last, await context.header(last.blockNumber));
  };
}
