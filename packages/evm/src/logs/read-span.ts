import { lengthOf, type Span, toQuantity } from "@chain-watcher/core";
import { RpcFailure } from "../rpc/failure.ts";
import { fetchPiece, type LogRead } from "./fetch-piece.ts";
import { limitsOf, type Ticket } from "./log-limits.ts";
import { type LogQuery, splitQuery, widthOf } from "./log-query.ts";
import { type Log, parseLogs } from "./parse-logs.ts";

/** Logs, and how many the node sent before the unwanted ones were dropped. */
interface Answer {
  logs: Log[];
  count: number;
}

/** Whether an answer of this size looks like a cap that the provider applied without saying so. */
export function isSuspiciouslyRound(count: number): boolean {
  if (count < 50) return false;
  return count % (count <= 1000 ? 50 : 500) === 0 || Number.isInteger(Math.log2(count));
}

/** Reads every log of `queries` in `span` from one endpoint, in as many requests as its limits call for. */
export async function readSpan(read: LogRead, queries: readonly LogQuery[], span: Span): Promise<Answer> {
  const fitting = queries.flatMap((query) => splitQuery(query, limitsOf(read.endpoint, query.broad).filterWidth));
  return combine(fitting.map((query) => readInPieces(read, query, span)));
}

async function combine(parts: Promise<Answer>[]): Promise<Answer> {
  const answers = await Promise.all(parts);
  const logs = ([] as Log[]).concat(...answers.map((answer) => answer.logs));
  return { logs, count: answers.reduce((sum, { count }) => sum + count, 0) };
}

async function readInPieces(read: LogRead, query: LogQuery, span: Span): Promise<Answer> {
  const limits = limitsOf(read.endpoint, query.broad);
  const pieces: Promise<Answer>[] = [];
  let failed = false;
  for (let from = span.from; from <= span.to && !failed; ) {
    const ticket = await limits.admit(span.to - from + 1);
    const piece = readPiece(read, query, { from, to: from + ticket.blocks - 1 }, ticket);
    piece.catch(() => {
      failed = true;
    });
    pieces.push(piece);
    from += ticket.blocks;
  }
  return combine(pieces);
}

async function readPiece(read: LogRead, query: LogQuery, span: Span, ticket: Ticket): Promise<Answer> {
  const limits = limitsOf(read.endpoint, query.broad);
  const fits = widthOf(query) <= limits.filterWidth; // the limit may have fallen while this piece waited
  const fetching = fits ? fetchPiece(read, query, span, ticket.untried) : Promise.resolve({ type: "refused" } as const);
  const outcome = await fetching.finally(ticket.release);

  if (outcome.type === "refused") return readSpan(read, [query], span);
  if (outcome.type === "crowded") {
    const first = await readCrowdedBlock(read, query, span.from, outcome.failure.kind === "size");
    if (!first) throw outcome.failure;
    return combine([Promise.resolve(first), readSpan(read, [query], { from: span.from + 1, to: span.to })]);
  }
  if (!isSuspiciouslyRound(outcome.count)) return outcome;

  const finer =
    lengthOf(span) > 1 ? await readHalves(read, query, span) : await readCrowdedBlock(read, query, span.from, true);
  if (!finer) return outcome;
  if (finer.count > outcome.count) limits.cappedAt(outcome.count);
  // Both, in case the finer reads met a lagging replica. Repeats are merged later.
  return { logs: outcome.logs.concat(finer.logs), count: Math.max(outcome.count, finer.count) };
}

function readHalves(read: LogRead, query: LogQuery, { from, to }: Span): Promise<Answer> {
  // Off centre, so that the halves of an honestly round answer are not round again.
  const middle = from + Math.floor((to - from) * 0.47);
  return combine([readSpan(read, [query], { from, to: middle }), readSpan(read, [query], { from: middle + 1, to })]);
}

/** A single block that exceeds a cap: asks for fewer addresses at a time, or else for the block's receipts. */
async function readCrowdedBlock(read: LogRead, query: LogQuery, block: number, certain: boolean) {
  const span = { from: block, to: block };
  const width = widthOf(query);
  if (certain && width > 1) return readSpan(read, splitQuery(query, Math.ceil(width / 2)), span);
  const logs = await readReceipts(read, query, span);
  if (logs) return { logs, count: logs.length };
  return query.broad && readSpan(read, query.broad.narrow(), span);
}

async function readReceipts({ endpoint, signal, check }: LogRead, query: LogQuery, span: Span) {
  const receipts = await endpoint.call("eth_getBlockReceipts", [toQuantity(span.from)], { signal }).catch((error) => {
    if (!(error instanceof RpcFailure)) throw error; // not every provider offers the method
  });
  if (!Array.isArray(receipts)) return undefined;
  const logs = parseLogs(
    receipts.flatMap((receipt) => receipt?.logs),
    query,
    span,
    false,
  );
  await check(logs);
  return logs;
}
