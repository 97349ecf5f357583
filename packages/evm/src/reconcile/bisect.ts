import { lengthOf, type Span } from "@chain-watcher/core";
import type { Audit } from "./audit.ts";
import { type Baseline, forEachChange } from "./books.ts";
import { readBalances } from "./read-balances.ts";

/**
 * Narrows a difference down to the blocks where it arose. Where a node lacks old state, or `budget.calls` runs out,
 * the spans stay wide.
 */
export async function bisect(audit: Audit, baseline: Baseline, difference: bigint): Promise<Span[]> {
  const { address } = baseline;
  const { budget } = audit;
  const whole = { from: baseline.blockNumber + 1, to: audit.cursor.number };
  if (budget.calls <= 0) return [whole];
  const changes: [blockNumber: number, change: bigint][] = [];
  await forEachChange(audit.books, audit.token, whole, (party, change, blockNumber) => {
    if (party === address) changes.push([blockNumber, change]);
  });

  async function differenceAt(block: number): Promise<bigint | undefined> {
    const [balance] = (await readBalances(audit, [address], block)) ?? [];
    const recorded = changes.reduce((sum, [at, change]) => (at <= block ? sum + change : sum), baseline.balance);
    return balance === undefined ? undefined : balance - recorded;
  }

  async function search(span: Span, before: bigint, after: bigint): Promise<Span[]> {
    if (before === after) return [];
    const middle = span.from + Math.floor((span.to - span.from) / 2);
    const between = lengthOf(span) > 1 && budget.calls-- > 0 ? await differenceAt(middle) : undefined;
    if (between === undefined) return [span];
    const earlier = await search({ from: span.from, to: middle }, before, between);
    return [...earlier, ...(await search({ from: middle + 1, to: span.to }, between, after))];
  }

  return search(whole, 0n, difference);
}
