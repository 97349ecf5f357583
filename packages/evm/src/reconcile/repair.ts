import { addSpan, describeError, hasCode, type Span } from "@chain-watcher/core";
import { type Audit, addUp, differenceOf, hasAllRecords, type Line } from "./audit.ts";
import { bisect } from "./bisect.ts";

/** How far back to look when there is no opening balance to bisect from: about three hours of Base. */
const BLIND_RESCAN_BLOCKS = 50_000;

/** An address whose balance did not match its recorded transfers. */
export interface Difference {
  token: string;
  address: string;
  /** The chain's balance minus the recorded one, in atomic units. Positive: incoming money is missing from the records. */
  amountAtomic: string;
  /** Where it arose. These blocks were rescanned. */
  blocks: Span[];
  repaired: boolean;
}

/** Rescans where the lines' differences arose. `failure` says why that could not be done. */
export async function repair(audit: Audit, lines: Line[]): Promise<{ differences: Difference[]; failure?: string }> {
  const suspects: { line: Line; amount: bigint; blocks: Span[] }[] = [];
  for (const line of lines) suspects.push({ line, amount: differenceOf(line), blocks: await locate(audit, line) });
  const spans = suspects.flatMap(({ blocks }) => blocks).reduce<Span[]>(addSpan, []);
  if (spans.length === 0) return { differences: [] };

  const failure = await rescanAll(audit, spans);
  await addUp(audit, lines);
  const differences = suspects.flatMap(({ line, amount, blocks }) => {
    const repaired = differenceOf(line) === 0n;
    // With no baseline, what remains may simply be the opening balance.
    if (!repaired && !line.baseline) return [];
    return { token: audit.token, address: line.address, amountAtomic: String(amount), blocks, repaired };
  });
  return { differences, failure };
}

async function locate(audit: Audit, line: Line): Promise<Span[]> {
  if (line.baseline) return bisect(audit, line.baseline, differenceOf(line));
  const to = audit.cursor.number;
  return hasAllRecords(audit, line) ? [{ from: Math.max(line.firstBlock, to - BLIND_RESCAN_BLOCKS + 1), to }] : [];
}

/** A failure is returned, not thrown, since the difference must be reported all the same. */
async function rescanAll({ rescan, signal }: Audit, spans: Span[]): Promise<string | undefined> {
  let failure: string | undefined;
  for (const span of spans) {
    try {
      await rescan(span);
    } catch (error) {
      if (signal?.aborted || hasCode(error, "STOPPED")) throw error;
      failure = `a rescan failed: ${describeError(error)}`;
      if (!hasCode(error, "HISTORY_UNAVAILABLE")) break; // later blocks may still be there
    }
  }
  return failure;
}
