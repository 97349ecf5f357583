import { backoffMs, hasCode, lengthOf, pause, type Span } from "@chain-watcher/core";
import type { Endpoint } from "../rpc/endpoint.ts";
import { type FailureKind, RpcFailure } from "../rpc/failure.ts";
import { limitsOf } from "./log-limits.ts";
import { type LogQuery, toFilter, widthOf } from "./log-query.ts";
import { type Log, parseLogs } from "./parse-logs.ts";

const FIRST_RETRY_MS = 40;
const MAY_PASS = new Set<FailureKind>(["unknown", "lag", "unreachable"]);

/** One read of logs from one endpoint. */
export interface LogRead {
  endpoint: Endpoint;
  signal: AbortSignal;
  /** Vets each answer's logs before they are accepted. */
  check(logs: Log[]): Promise<void>;
}

/** What became of one query. After `refused`, the endpoint's limits have been lowered: ask again. */
export type Outcome =
  { type: "answered"; logs: Log[]; count: number } | { type: "refused" } | { type: "crowded"; failure: RpcFailure };

/** Sends one query. If it is refused, finds out whether fewer blocks or fewer addresses would help. */
export async function fetchPiece(read: LogRead, query: LogQuery, span: Span, untried: boolean): Promise<Outcome> {
  const limits = limitsOf(read.endpoint, query.broad);
  const [blocks, width] = [lengthOf(span), widthOf(query)];
  try {
    const { logs, count } = await askPatiently(read, query, span, untried);
    limits.answered(blocks, width, count);
    return { type: "answered", logs, count };
  } catch (failure) {
    if (!(failure instanceof RpcFailure)) throw failure;
    if (failure.kind === "timeout") limits.blocks.refused(blocks); // for the next try, here or after a failover
    const culprit = await diagnose(read, query, span, failure);
    if (culprit === "blocks") limits.blocks.refused(blocks, failure.hintedBlocks);
    else if (culprit === "width") limits.width.refused(width);
    else if (failure.kind === "size" || failure.kind === "unknown") return { type: "crowded", failure };
    else throw failure;
    return { type: "refused" };
  }
}

async function askPatiently({ endpoint, signal, check }: LogRead, query: LogQuery, span: Span, untriedSize: boolean) {
  // A size that has worked before is probably not what is wrong, so it gets more tries.
  const attempts = untriedSize ? 3 : 5;
  for (let attempt = 1; ; attempt++) {
    try {
      const answer = await endpoint.call("eth_getLogs", [toFilter(query, span)], { signal, untriedSize });
      const logs = parseLogs(answer, query, span);
      const { length: count } = answer as unknown[];
      await check(logs);
      return { logs, count };
    } catch (error) {
      const mayPass = error instanceof RpcFailure ? MAY_PASS.has(error.kind) : hasCode(error, "INCONSISTENT_ANSWER");
      if (!mayPass || attempt === attempts) throw error;
      await pause(backoffMs(attempt, FIRST_RETRY_MS, Number.POSITIVE_INFINITY), signal);
    }
  }
}

/**
 * Where the wording does not say, a control query does: if the smallest version of the query works, its size was
 * the problem. If that fails too it was not, and no limit is lowered.
 */
async function diagnose(read: LogRead, query: LogQuery, span: Span, { kind }: RpcFailure) {
  const [longer, wider] = [lengthOf(span) > 1, widthOf(query) > 1];
  if (longer && (kind === "range" || kind === "size")) return "blocks";
  if (wider && kind === "filter") return "width";
  if (!MAY_PASS.has(kind) && kind !== "filter" && kind !== "range") return undefined;

  const block = kind === "lag" ? span.to : span.from;
  const works = (control: LogQuery) =>
    read.endpoint.call("eth_getLogs", [toFilter(control, { from: block, to: block })], { signal: read.signal }).then(
      () => true,
      () => false,
    );
  if (longer && (await works(query))) return "blocks";
  if (wider && (await works({ lists: query.lists.map((list) => list?.slice(0, 1) ?? null) }))) return "width";
  return undefined;
}
