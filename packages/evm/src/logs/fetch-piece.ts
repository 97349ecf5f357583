import { contains, hasCode, lengthOf, type ScanContext, type Span } from "@chain-watcher/core";
import type { Endpoint } from "../rpc/endpoint.ts";
import { RpcFailure } from "../rpc/failure.ts";
import { Cost, RetryBudget } from "../rpc/retry-budget.ts";
import { checkFork, checkRemovals } from "./check-forks.ts";
import { controlBlock, failureOfSmallest, findCulprit, refusesDepth, statedCulprit } from "./diagnose.ts";
import type { HeldLogs } from "./held-logs.ts";
import { limitsOf } from "./log-limits.ts";
import { type LogQuery, toFilter, widthOf } from "./log-query.ts";
import { parseLogs } from "./parse-logs.ts";

const JUST_NOW_MS = 2_000;

/** One read of logs from one endpoint. */
export interface LogRead {
  endpoint: Endpoint;
  signal: AbortSignal;
  held: HeldLogs;
  /** By `performance.now()`. */
  beganAt: number;
  context: ScanContext;
}

/** The size of the answer to one query. Its logs are held by the read. */
export interface Piece {
  /** How many logs the node sent, before the unwanted ones were dropped. */
  count: number;
  /** The block of the last of those, and how many of them are in earlier blocks. */
  lastBlock: { from: number; earlier: number };
}

/** What became of one query. After `refused`, the endpoint's limits have been lowered: ask again. */
export type Outcome = ({ type: "answered" } & Piece) | { type: "refused" } | { type: "crowded"; failure: RpcFailure };

/** Sends one query. If it is refused, finds out whether fewer blocks or fewer addresses would help. */
export async function fetchPiece(read: LogRead, query: LogQuery, span: Span, untried: boolean): Promise<Outcome> {
  const limits = limitsOf(read.endpoint, query.broad);
  const [blocks, width] = [lengthOf(span), widthOf(query)];
  const result = await askPatiently(read, query, span, untried);
  if (!(result instanceof RpcFailure)) {
    limits.answered(blocks, width, result.count);
    return { type: "answered", ...result };
  }
  const culprit = statedCulprit(result, query, span) ?? (await findCulprit(read, result, query, span));
  if (culprit === "crowded") return { type: "crowded", failure: result };
  if (culprit === "blocks") limits.blocks.refused(blocks, result.hintedBlocks);
  else limits.width.refused(width);
  return { type: "refused" };
}

/**
 * Returns the answer, or a failure that is about the query's size; any other failure is thrown. Each refusal is
 * followed at once by the smallest query, which a cap lets through and an outage or a rate limit does not.
 */
async function askPatiently(read: LogRead, query: LogQuery, span: Span, untried: boolean): Promise<Piece | RpcFailure> {
  const budget = new RetryBudget(read.endpoint, read.signal);
  let [passed, throttled] = [0, false];
  for (;;) {
    const result = await ask(read, query, span, !throttled);
    if (!(result instanceof Error)) return result;
    if (!(result instanceof RpcFailure) || result.kind === "rate") {
      if (await budget.allows(result)) continue;
      throw result;
    }
    const controls = controlsToBlameSize(result, query, span, untried);
    const control = controls === 0 ? undefined : await failureOfSmallest(read, query, controlBlock(result, span));
    [passed, throttled] = [control ? 0 : passed + 1, control?.kind === "rate"];
    if (passed >= controls) return result;
    // The watcher loses nothing by hearing early that recent blocks, such as a poll's overlap, are out of reach.
    const hasty = control && result.kind === "pruned" && span.from > read.context.settledBlock;
    if (hasty || !(await budget.allows(result, control ? undefined : Cost.slight))) {
      throw await explain(read, query, span, result);
    }
  }
}

/** How often in a row the smallest query must pass before the refusal is put down to size. */
function controlsToBlameSize(failure: RpcFailure, query: LogQuery, span: Span, untried: boolean): number {
  // A range that has worked before is probably not what is wrong, so it takes more to blame it.
  if (statedCulprit(failure, query, span)) return failure.kind === "range" && !untried ? 1 : 0;
  return failure.kind === "timeout" ? 1 : untried ? 3 : 5;
}

/** Returns the failure to report, once it is clear that the query is not too large. */
async function explain(read: LogRead, query: LogQuery, span: Span, failure: RpcFailure): Promise<RpcFailure> {
  const { endpoint, context } = read;
  const answered = failure.kind !== "timeout" && failure.kind !== "unreachable";
  if (answered && (await refusesDepth(read, query, span.from))) {
    return failure.kind === "pruned" && span.from <= context.settledBlock ? failure : failure.as("deep");
  }
  // Answering some queries and not others may be throttling in strange words.
  const limits = limitsOf(endpoint, query.broad);
  const partly = performance.now() - limits.answeredAt < JUST_NOW_MS;
  if (failure.kind === "unknown" && partly && !limits.down) endpoint.slowDown();
  limits.down = true;
  return failure.kind === "pruned" ? failure.as("unknown") : failure;
}

/** Returns the answer, the refusal, or what is wrong with the answer: another replica may serve it right. */
async function ask(read: LogRead, query: LogQuery, span: Span, mayBeTooLarge: boolean): Promise<Piece | Error> {
  const { endpoint, signal, held, context } = read;
  try {
    // Some nodes say null for an empty list.
    const result = await endpoint.call("eth_getLogs", [toFilter(query, span)], { signal, mayBeTooLarge });
    const answer = result === null ? [] : result;
    const logs = parseLogs(answer, query, span);
    await Promise.all([checkFork(logs, context), checkRemovals(answer as [], context)]);
    held.add(logs);
    // Emptied, since the promises that brought it would keep it until the next full garbage collection.
    return measure((answer as []).splice(0), span);
  } catch (error) {
    if (error instanceof RpcFailure || hasCode(error, "INCONSISTENT_ANSWER")) return error as Error;
    throw error;
  }
}

function measure(sent: { blockNumber: unknown }[], span: Span): Piece {
  const last = sent.at(-1)?.blockNumber;
  const earlier = sent.findLastIndex(({ blockNumber }) => blockNumber !== last) + 1;
  const from = Number(last);
  return { count: sent.length, lastBlock: contains(span, from) ? { from, earlier } : { from: span.from, earlier: 0 } };
}
