import {
  assertCanonical,
  ChainWatcherError,
  childSignal,
  contains,
  lengthOf,
  type ScanContext,
  type Span,
} from "@chain-watcher/core";
import type { Endpoint } from "../rpc/endpoint.ts";
import type { EndpointPool } from "../rpc/endpoint-pool.ts";
import { checkHistory } from "./check-history.ts";
import type { LogQuery } from "./log-query.ts";
import { mergeLogs } from "./merge-logs.ts";
import type { Log } from "./parse-logs.ts";
import { readSpan } from "./read-span.ts";

/** Keeps memory bounded when a long range, sized on quiet blocks, runs into busy ones. */
const MAX_LOGS_PER_RANGE = 40_000;
const REMEMBERED_READS = 64;

export type LogReader = (
  queries: readonly LogQuery[],
  span: Span,
  context: ScanContext,
  bounded: boolean,
) => Promise<Log[]>;

/** Returns the function that reads a span's logs completely: checked, in chain order, each once. */
export function createLogReader(pool: EndpointPool): LogReader {
  const firstReads: (Span & { endpoint: Endpoint })[] = [];

  function noteFirstRead(span: Span, endpoint: Endpoint): void {
    const last = firstReads.at(-1);
    if (last?.endpoint === endpoint) last.to = Math.max(last.to, span.to);
    else firstReads.push({ ...span, endpoint });
    if (firstReads.length > REMEMBERED_READS) firstReads.shift();
  }

  /** An endpoint that left a log out once may do so again. Further tries take each endpoint in turn. */
  function forReread(endpoints: Endpoint[], span: Span, reread: number): Endpoint[] {
    const first = firstReads.findLast((read) => contains(read, span.from))?.endpoint ?? pool.preferred;
    const ordered = endpoints.toSorted((a, b) => Number(a === first) - Number(b === first));
    const turn = (reread - 1) % ordered.length;
    return [...ordered.slice(turn), ...ordered.slice(0, turn)];
  }

  return async (queries, span, context, bounded) => {
    if (queries.length === 0) return [];
    const { signal, reread } = context;
    const prefer = reread > 0 ? (endpoints: Endpoint[]) => forReread(endpoints, span, reread) : undefined;
    return pool.failOver("eth_getLogs", { signal, block: span.to, prefer }, async (endpoint) => {
      const logs = await readFrom(endpoint, queries, span, context, bounded && lengthOf(span) > 1);
      if (reread === 0 && !context.trusted) noteFirstRead(span, endpoint);
      return logs;
    });
  };
}

async function readFrom(
  endpoint: Endpoint,
  queries: readonly LogQuery[],
  span: Span,
  context: ScanContext,
  bounded: boolean,
) {
  const { signal, close } = childSignal(context.signal);
  let held = 0;

  async function check(logs: Log[]): Promise<void> {
    held += logs.length;
    if (bounded && held > MAX_LOGS_PER_RANGE) {
      throw new ChainWatcherError(
        "RANGE_TOO_LARGE",
        `Blocks ${span.from}-${span.to} hold too many logs for one range.`,
      );
    }
    if (context.trusted || logs.length === 0) return;
    const last = logs.reduce((latest, log) => (log.blockNumber > latest.blockNumber ? log : latest));
    assertCanonical(last, await context.header(last.blockNumber));
  }

  try {
    const old = span.from <= context.settledBlock;
    const history = old && checkHistory(endpoint, { ...span, to: Math.min(span.to, context.settledBlock) }, signal);
    const [{ logs }] = await Promise.all([readSpan({ endpoint, signal, check }, queries, span), history]);
    return mergeLogs(logs);
  } finally {
    close();
  }
}
