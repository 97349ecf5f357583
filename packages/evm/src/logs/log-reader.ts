import { childSignal, type ScanContext, type Span } from "@chain-watcher/core";
import type { EndpointPool } from "../rpc/endpoint-pool.ts";
import { RpcFailure } from "../rpc/failure.ts";
import { HistoryCheck } from "./check-history.ts";
import { HeldLogs } from "./held-logs.ts";
import type { LogQuery } from "./log-query.ts";
import type { Log } from "./parse-logs.ts";
import { ReadOrder } from "./read-order.ts";
import { readSpan } from "./read-span.ts";

/** Every log from the span's first block to `through`: checked, in chain order, each once. */
export interface LogAnswer {
  logs: Log[];
  /** At least the span's first block. It is short of the last where the rest is better read apart: ask again. */
  through: number;
}

export type LogReader = (queries: readonly LogQuery[], span: Span, context: ScanContext) => Promise<LogAnswer>;

/** Make one for each scan: it remembers which endpoint served which blocks. */
export function createLogReader(pool: EndpointPool): LogReader {
  const order = new ReadOrder(pool);
  const histories = new Map(pool.endpoints.map((endpoint) => [endpoint, new HistoryCheck(endpoint)]));

  return async (queries, wanted, context) => {
    if (queries.length === 0) return { logs: [], through: wanted.to };
    const { span, prefer } = order.plan(wanted, context);
    const beganAt = performance.now();

    return pool.failOver("eth_getLogs", { signal: context.signal, block: span.to, prefer }, async (endpoint) => {
      const { signal, close } = childSignal(context.signal);
      const history = histories.get(endpoint) as HistoryCheck;
      try {
        const held = await history.vouchFor(span, context, signal, async () => {
          const read = { endpoint, signal, context, held: new HeldLogs(span), beganAt };
          await readSpan(read, queries, span);
          return read.held;
        });
        const logs = held.take();
        order.served(endpoint, { from: span.from, to: held.through });
        return { logs, through: held.through };
      } catch (error) {
        if (error instanceof RpcFailure && ["pruned", "deep"].includes(error.kind)) order.lacksHistory(endpoint);
        throw error;
      } finally {
        close();
      }
    });
  };
}
