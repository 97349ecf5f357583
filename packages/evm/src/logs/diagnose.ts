import { lengthOf, type Span } from "@chain-watcher/core";
import type { Endpoint } from "../rpc/endpoint.ts";
import { RpcFailure } from "../rpc/failure.ts";
import { type LogQuery, toFilter, widthOf } from "./log-query.ts";

// Providers word their refusals in countless ways, so what was wrong with a query is found by control queries.

const NO_ADDRESS = `0x${"0".repeat(40)}`;
const NO_TOPIC = `0x${"e".repeat(64)}`;

/** What made a query too large: its blocks, its longest list, or the logs of its first block alone. */
export type Culprit = "blocks" | "width" | "crowded";

interface Asker {
  endpoint: Endpoint;
  signal: AbortSignal;
}

/** Sends a query for one block, once, and returns how it failed, if it did. */
async function failureOf({ endpoint, signal }: Asker, query: LogQuery, block: number, mayBeTooLarge = true) {
  const filter = toFilter(query, { from: block, to: block });
  try {
    await endpoint.call("eth_getLogs", [filter], { signal, mayBeTooLarge, once: true });
    return undefined;
  } catch (error) {
    if (error instanceof RpcFailure) return error;
    throw error;
  }
}

/** Sends a query that is below every cap. If this fails, size is not what is wrong. */
export function failureOfSmallest(asker: Asker, { lists: [emitters] }: LogQuery, block: number) {
  return failureOf(asker, { lists: [[emitters?.[0] ?? NO_ADDRESS], [NO_TOPIC]] }, block, false);
}

/** The block to run controls on: the one most likely to be the trouble. */
export const controlBlock = ({ kind }: RpcFailure, span: Span): number => (kind === "lag" ? span.to : span.from);

/** The culprit that the refusal names, if the query can be made smaller in that way. */
export function statedCulprit({ kind }: RpcFailure, query: LogQuery, span: Span): Culprit | undefined {
  if ((kind === "range" || kind === "size") && lengthOf(span) > 1) return "blocks";
  if (kind === "filter" && widthOf(query) > 1) return "width";
  return kind === "size" ? "crowded" : undefined;
}

/** For a query that keeps failing while the smallest one works. */
export async function findCulprit(asker: Asker, failure: RpcFailure, query: LogQuery, span: Span): Promise<Culprit> {
  const block = controlBlock(failure, span);
  if (lengthOf(span) > 1 && !(await failureOf(asker, query, block))) return "blocks";
  if (widthOf(query) > 1 && (await failureOf(asker, matchingNothing(query), block))) return "width";
  return "crowded";
}

/** A query just as wide. */
function matchingNothing(query: LogQuery): LogQuery {
  const [emitters = null, events = null, ...rest] = query.lists;
  const eventsAreWidest = events?.length === widthOf(query);
  return { lists: eventsAreWidest ? [[NO_ADDRESS], events, ...rest] : [emitters, [NO_TOPIC], ...rest] };
}
