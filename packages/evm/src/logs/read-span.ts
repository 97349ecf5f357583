import { ChainWatcherError, type Span } from "@chain-watcher/core";
import { checkFork } from "./check-forks.ts";
import { fetchPiece, type LogRead, type Piece } from "./fetch-piece.ts";
import { fetchReceipts, logsIn } from "./fetch-receipts.ts";
import { limitsOf, type Ticket } from "./log-limits.ts";
import { type LogQuery, splitQuery, widthOf } from "./log-query.ts";
import { parseLogs } from "./parse-logs.ts";

/**
 * Reads every log of `queries` in `span` from one endpoint into `read.held`, in as many requests as its limits call
 * for. Like the functions below, it returns how many logs the endpoint has there, wanted or not.
 */
export function readSpan(read: LogRead, queries: readonly LogQuery[], span: Span): Promise<number> {
  const fitting = queries.flatMap((query) => splitQuery(query, limitsOf(read.endpoint, query.broad).filterWidth));
  return sum(fitting.map((query) => readInPieces(read, query, span)));
}

async function sum(counts: Promise<number>[]): Promise<number> {
  return (await Promise.all(counts)).reduce((total, count) => total + count, 0);
}

async function readInPieces(read: LogRead, query: LogQuery, span: Span): Promise<number> {
  const limits = limitsOf(read.endpoint, query.broad);
  const pieces: Promise<number>[] = [];
  const last = () => Math.min(span.to, read.held.through);
  let failed = false;
  for (let from = span.from; from <= last() && !failed; ) {
    const ticket = await limits.admit(last() - from + 1, read.beganAt);
    const piece = readPiece(read, query, { from, to: from + ticket.blocks - 1 }, ticket);
    piece.catch(() => {
      failed = true;
    });
    pieces.push(piece);
    from += ticket.blocks;
  }
  return sum(pieces);
}

async function readPiece(read: LogRead, query: LogQuery, span: Span, ticket: Ticket): Promise<number> {
  // While this piece waited, the limit may have fallen or the read's end moved back.
  const fits = widthOf(query) <= limitsOf(read.endpoint, query.broad).filterWidth && span.from <= read.held.through;
  const fetching = fits ? fetchPiece(read, query, span, ticket.untried) : Promise.resolve({ type: "refused" } as const);
  const outcome = await fetching.finally(ticket.release);

  if (outcome.type === "refused") return readSpan(read, [query], span);
  if (outcome.type === "answered") return completeAnswer(read, query, span, outcome);
  const first = await readCrowdedBlock(read, query, span.from);
  if (first === undefined) throw outcome.failure;
  return first + (await readSpan(read, [query], { from: span.from + 1, to: span.to }));
}

/** Where an answer may have been cut short without a word, reads again in smaller parts. */
async function completeAnswer(read: LogRead, query: LogQuery, span: Span, answer: Piece): Promise<number> {
  const limits = limitsOf(read.endpoint, query.broad);
  const round = limits.couldBeRoundCap(answer.count);
  if (!round && !limits.couldBeCap(answer.count)) return answer.count;

  // A size that is merely the largest so far is far more common than a cap, so only its end is read again.
  const { from, earlier } = round ? { from: span.from, earlier: 0 } : answer.lastBlock;
  const part = { from, to: span.to };
  const finer = await (from > span.from ? readSpan(read, [query], part) : readFiner(read, query, span));
  if (span.from < span.to && earlier + (finer ?? 0) < answer.count) {
    const message = `${read.endpoint.name} gave fewer logs for the parts of blocks ${span.from}-${span.to} than for the whole.`;
    throw new ChainWatcherError("INCONSISTENT_ANSWER", message);
  }
  const count = Math.max(answer.count, earlier + (finer ?? 0));
  if (count > answer.count) limits.cutAt(answer.count);
  else if (round) limits.wholeAt(answer.count);
  return count;
}

function readFiner(read: LogRead, query: LogQuery, { from, to }: Span): Promise<number | undefined> {
  if (from === to) return readCrowdedBlock(read, query, from);
  // Off centre, so that the halves of an honestly round answer are not round again.
  const middle = from + Math.floor((to - from) * 0.47);
  return sum([readSpan(read, [query], { from, to: middle }), readSpan(read, [query], { from: middle + 1, to })]);
}

/** A single block that exceeds a cap: asks for fewer addresses at a time, or else for the block's receipts. */
async function readCrowdedBlock(read: LogRead, query: LogQuery, block: number): Promise<number | undefined> {
  const span = { from: block, to: block };
  const width = widthOf(query);
  if (width > 1) return readSpan(read, splitQuery(query, Math.ceil(width / 2)), span);
  const all = logsIn((await fetchReceipts(read, block)) ?? []);
  // A crowded block has logs, so a node that shows none does not have the block.
  if (all.length === 0) return query.broad && readSpan(read, query.broad.narrow(), span);
  const logs = parseLogs(all, query, span, false);
  await checkFork(logs, read.context);
  read.held.add(logs);
  return logs.length;
}
