import { Mutex } from "async-mutex";
import { defaultMarks, steadyMarks } from "../records/fingerprint.ts";
import { abortable, withGrace } from "../support/cancellation.ts";
import { ChainWatcherError } from "../support/errors.ts";
import { lengthOf, type Span } from "../support/spans.ts";
import { inContext } from "./ambient-context.ts";
import { toWholeNumber } from "./provider.ts";
import { createRangeSizer } from "./range-sizer.ts";
import type { ScanContext, ScanFunction } from "./scan.ts";
import type { Answer, Scan, Source, SourceSettings } from "./source.ts";

const RANGES_AHEAD = 4;
/** Where a scan does not say, it is taken to cost the same for up to this many blocks. */
export const FREE_BLOCKS = 500;

/** The only place that asks what kind of scan it was given. */
export function createSource<Record>(scan: Scan<Record>, settings: SourceSettings): Source<Record> {
  return scan.toSource?.(settings) ?? statefulSource(scan, settings);
}

/** A user's own scan may depend on what `handle` writes, so it runs in step with it. */
function statefulSource<Record>(scan: ScanFunction<Record>, settings: SourceSettings): Source<Record> {
  const turn = new Mutex();
  const inTurn = <T>(task: () => Promise<T>) => turn.runExclusive(task);
  const read = (span: Span, context: ScanContext) =>
    inTurn(() => withGrace(readWhole(scan, span, context), context.signal));
  const inStep = { freeBlocks: () => 0, rangesAhead: 0, inTurn, repeats: false };
  return repeatableSource<Record>({ read, marks: steadyMarks, ...inStep }, settings);
}

/** What a source that depends only on the chain must say of itself. `blocksPerRequest` is for one that splits its own reads. */
export type SourceParts<Record> = Pick<Source<Record>, "read"> &
  Partial<Source<Record>> & { blocksPerRequest?(addedAfter: number | undefined): number };

/** Completes a source with the defaults, and with ranges that adapt to how its reads go. */
export function repeatableSource<Record>(parts: SourceParts<Record>, settings: SourceSettings): Source<Record> {
  const splitsRequests = parts.blocksPerRequest !== undefined;
  const sizer = createRangeSizer(settings.blockRange, splitsRequests);
  return {
    provider: settings.provider,
    identify: async () => ({ kind: "custom" }),
    reach: ({ earlier, addedAfter } = {}) => sizer.next(earlier, parts.blocksPerRequest?.(addedAfter)),
    freeBlocks: () => FREE_BLOCKS,
    rangesAhead: RANGES_AHEAD,
    inTurn: (task) => task(),
    repeats: true,
    marks: defaultMarks,
    ...parts,
    async read(span, context) {
      try {
        const answer = await parts.read(span, context);
        sizer.succeeded(answer.through - span.from + 1, answer.records.length);
        return answer;
      } catch (error) {
        // A source that splits its own requests has dealt with caps already.
        if (!context.signal.aborted && !splitsRequests) sizer.failed(lengthOf(span));
        throw error;
      }
    },
  };
}

async function readWhole<Record>(
  scan: ScanFunction<Record>,
  span: Span,
  context: ScanContext,
): Promise<Answer<Record>> {
  context.signal.throwIfAborted();
  const range = { fromBlock: BigInt(span.from), toBlock: BigInt(span.to) };
  const records = await inContext(context, () => scan(range, context));
  if (!Array.isArray(records)) throw invalid("scan must return an array of records.");
  return { records, through: span.to };
}

/**
 * Declares that a scan depends only on the chain: it may be fetched ahead, and must return what it returned before.
 * Each record must have `blockNumber` and `blockHash`.
 *
 * @example
 * const scan = repeatable((range) => client.getLogs({ address, ...range }));
 */
export function repeatable<Record>(scan: ScanFunction<Record>): Scan<Record> {
  async function read(span: Span, context: ScanContext): Promise<Answer<Record>> {
    const answer = await abortable(readWhole(scan, span, context), context.signal);
    if (answer.records.every(namesItsBlock)) return answer;
    throw invalid("Each record of a repeatable scan must have blockNumber and blockHash.");
  }
  const call: ScanFunction<Record> = (range, context) => scan(range, context);
  return Object.assign(call, {
    toSource: (settings: SourceSettings) => repeatableSource<Record>({ read }, settings),
  });
}

function namesItsBlock(record: unknown): boolean {
  const { blockNumber, blockHash } = Object(record);
  return toWholeNumber(blockNumber) !== undefined && typeof blockHash === "string";
}

const invalid = (message: string) => new ChainWatcherError("INVALID_OPTIONS", message, { settings: ["scan"] });
