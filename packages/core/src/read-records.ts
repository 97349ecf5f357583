import { abortable } from "./cancellation.ts";
import { ChainWatcherError, guarded } from "./errors.ts";
import type { Loop } from "./loop.ts";
import { type BlockHeader, cacheHeaders } from "./provider.ts";
import type { RangeSizer } from "./range-sizer.ts";
import { describeRecords, type Found } from "./records.ts";
import type { Scan, ScanContext } from "./scan.ts";
import { lengthOf, type Span } from "./spans.ts";

export interface ReadRequest<Record> extends Pick<ScanContext, "signal" | "reread" | "trusted" | "settledBlock"> {
  span: Span;
  scan: Scan<Record>;
  expected: ScanContext["expected"];
  /** Learns from how the read went. */
  sizer: RangeSizer;
}

/** Scans a span, and checks that the answer comes from the canonical chain. */
export async function readRecords<Record, Tx>(
  { adapters, settings, reader, ledger }: Loop<Record, Tx>,
  { span, scan, sizer, ...request }: ReadRequest<Record>,
): Promise<Found<Record>[]> {
  const { startBlock, identity } = ledger.checkpoint;
  const needsBlocks = adapters.scan.repeatable !== undefined;
  const header = cacheHeaders((number) => reader.header(number, request.signal));

  const found = await guarded("SCAN_FAILED", `Scanning blocks ${span.from}-${span.to} failed`, async () => {
    const range = { fromBlock: BigInt(span.from), toBlock: BigInt(span.to) };
    const scanning = scan(range, { ...request, startBlock, header });
    // A user's own scan is always waited for, so that it never overlaps a later run.
    const answer = await (needsBlocks ? abortable(scanning, request.signal) : scanning);
    const scope = identity.chainId ?? settings.id;
    return describeRecords(answer, span, { scope, eventId: adapters.eventId, needsBlocks });
  }).catch((error) => {
    if (!request.signal.aborted) sizer.failed(lengthOf(span), error);
    throw error;
  });
  sizer.succeeded(lengthOf(span), found.length);

  const last = found.at(-1);
  if (last?.blockHash && !request.trusted) assertCanonical(last, await header(last.blockNumber));
  return found;
}

/** One answer comes from one node, so if its last log is canonical, so are the rest. */
export function assertCanonical(log: { blockHash: string | null }, canonical: BlockHeader): void {
  if (log.blockHash === canonical.hash) return;
  const message = `The provider returned logs of block ${canonical.number} from a fork that is not canonical.`;
  throw new ChainWatcherError("INCONSISTENT_ANSWER", message);
}
