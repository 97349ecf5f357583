import { childSignal } from "./cancellation.ts";
import type { ChainView } from "./chain-view.ts";
import { ChainWatcherError } from "./errors.ts";
import type { Loop } from "./loop.ts";
import { type BlockHeader, requireHeader } from "./provider.ts";
import { type RangeSizer, RECORDS_PER_COMMIT } from "./range-sizer.ts";
import { readRecords } from "./read-records.ts";
import type { Found } from "./records.ts";
import { contains, type Span } from "./spans.ts";

const RANGES_AHEAD = 4;
const SLOW_READ_MS = 40;
const MAX_OVERLAP = 500;

/** A range that has been scanned and is ready to commit. */
export interface Read<Record> {
  span: Span;
  found: Found<Record>[];
  end: BlockHeader;
  /** The block before the range, as it stood after the scan. Absent where that needs no check. */
  parent: BlockHeader | undefined;
  /** Read after it settled, so it needs no reread. */
  trusted: boolean;
}

export interface ReadPlan {
  view: ChainView;
  sizer: RangeSizer;
  maxRanges: number;
  /** The first block of the previous range, from which the next one may start again. */
  overlapFrom: number | undefined;
  signal: AbortSignal;
}

/** Yields the ranges between the cursor and the confirmed head, in order. Repeatable scans are fetched ahead. */
export async function* readAhead<Record, Tx>(loop: Loop<Record, Tx>, plan: ReadPlan): AsyncGenerator<Read<Record>> {
  const { view, sizer } = plan;
  const repeatable = loop.adapters.scan.repeatable !== undefined;
  const { signal, close } = childSignal(plan.signal);
  const queue: Promise<Read<Record>>[] = [];
  let from = loop.ledger.checkpoint.blockNumber + 1;
  let started = 0;

  function fill(depth: number): void {
    while (queue.length < depth && from <= view.confirmed && started < plan.maxRanges) {
      // A range is either all settled or all not.
      const limit = repeatable && from <= view.settled ? Math.min(view.settled, view.confirmed) : view.confirmed;
      const span = { from, to: Math.min(limit, from + sizer.next() - 1) };
      const read = readRange(loop, span, started++ === 0, { ...plan, signal });
      read.catch(() => {}); // surfaces when its turn comes
      queue.push(read);
      from = span.to + 1;
    }
  }

  try {
    fill(1);
    for (let next = queue.shift(); next; next = queue.shift()) {
      const askedAt = performance.now();
      const read = await next;
      if (repeatable) fill(leadAfter(read, performance.now() - askedAt));
      yield read;
      fill(1);
    }
  } finally {
    close();
  }
}

/** Records that only wait their turn cost memory and collection time, so busy ranges from a quick node get less of a lead. */
function leadAfter({ found }: Read<unknown>, waitedMs: number): number {
  return found.length > RECORDS_PER_COMMIT / 8 && waitedMs < SLOW_READ_MS ? RANGES_AHEAD / 2 : RANGES_AHEAD;
}

async function readRange<Record, Tx>(
  loop: Loop<Record, Tx>,
  span: Span,
  first: boolean,
  { view, sizer, overlapFrom, signal }: ReadPlan,
): Promise<Read<Record>> {
  const { adapters, ledger, reader } = loop;
  const header = async (number: number) => requireHeader(await reader.header(number, signal), number);
  // Blocks that hold remembered events are being replayed. Only a reread checks that all of those are accounted for.
  const replayed = () => [...ledger.events.values()].some((event) => contains(span, event.blockNumber));
  const trusted = adapters.scan.repeatable !== undefined && span.to <= view.settled && !replayed();
  const scanned = first && !trusted ? withOverlap(loop, span, overlapFrom, sizer) : span;
  const hasParent = !first || ledger.checkpoint.blockHash !== null;

  const request = { span: scanned, scan: adapters.scan, sizer, signal, reread: 0, settledBlock: view.settled, trusted };
  const scan = () => readRecords(loop, { ...request, expected: [...ledger.undecided.values()] });

  if (trusted) {
    const checkParent = first && hasParent ? header(span.from - 1) : undefined;
    const [end, parent, found] = await Promise.all([header(span.to), checkParent, scan()]);
    return { span, found, end, parent, trusted };
  }
  const before = await header(span.to);
  const found = await scan();
  const [end, parent] = await Promise.all([header(span.to), hasParent ? header(span.from - 1) : undefined]);
  if (end.hash !== before.hash) {
    throw new ChainWatcherError("INCONSISTENT_ANSWER", `Block ${span.to} changed while it was being scanned.`);
  }
  return { span, found, end, parent, trusted };
}

/** Starts a poll where the one before started, as far as that costs no extra request. Most holes heal this way. */
function withOverlap<R, Tx>(
  { adapters, ledger }: Loop<R, Tx>,
  span: Span,
  overlapFrom: number | undefined,
  sizer: RangeSizer,
) {
  const unverified = ledger.checkpoint.unverified.at(-1);
  if (overlapFrom === undefined || unverified?.to !== span.from - 1) return span;
  const longest = Math.min(sizer.next(), adapters.scan.repeatable?.blocksPerRequest?.() ?? MAX_OVERLAP);
  const from = Math.max(overlapFrom, unverified.from, span.from - MAX_OVERLAP, span.to - longest + 1);
  return { from: Math.min(from, span.from), to: span.to };
}
