import {
  type Answer,
  type BlockRange,
  cacheHeaders,
  parseQuantity,
  type ScanContext,
  type Source,
  type SourceSettings,
  type Span,
} from "@chain-watcher/core";
import type { EndpointPool } from "../rpc/endpoint-pool.ts";
import { fetchHeader, providerOver } from "../rpc/rpc-provider.ts";

/** A built-in scan. A watcher takes its source; anyone else, a wrapper included, calls it. */
export interface CallableScan<Record> {
  (range: BlockRange, context?: ScanContext): Promise<Record[]>;
  /** For the watcher. Not for your own use. */
  toSource(settings: SourceSettings): Source<Record>;
}

/** A watcher on the same viem or ethers client as its scan shares the scan's retries and pacing. */
export function sharedProvider({ provider }: SourceSettings, client: object, pool: EndpointPool) {
  return provider === client ? providerOver(pool) : provider;
}

/** The context for a read that no watcher asked for. It trusts nothing. */
export function standaloneContext(pool: EndpointPool, signal: AbortSignal = new AbortController().signal): ScanContext {
  const header = cacheHeaders((number) => fetchHeader(pool, number, signal));
  return { signal, reread: 0, startBlock: 0, settledBlock: -1, expected: [], header };
}

/** Reads a whole range. Without a watcher's context that fails past the node's head, where logs are silently missing. */
export async function readDirectly<Record>(
  pool: EndpointPool,
  read: (span: Span, context: ScanContext) => Promise<Answer<Record>>,
  range: BlockRange,
  given: ScanContext | undefined,
): Promise<Record[]> {
  const [first, to] = [parseQuantity(range.fromBlock, "fromBlock"), parseQuantity(range.toBlock, "toBlock")];
  // What the watcher remembers is about the wrapper's records, not about these.
  const context = given ? { ...given, expected: [] } : standaloneContext(pool);
  if (!given) await context.header(to);
  let records: Record[] = [];
  for (let from = first; from <= to; ) {
    const answer = await read({ from, to }, context);
    records = records.concat(answer.records);
    from = answer.through + 1;
  }
  return records;
}
