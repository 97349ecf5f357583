import { ChainWatcherError } from "../support/errors.ts";
import { type Found, marksOf } from "./describe-records.ts";
import { stemOf } from "./event-id.ts";
import { steadyTraits } from "./fingerprint.ts";
import { knownSiblings, type Memory } from "./look-up.ts";
import { groupByStem, lookAlikes } from "./recognise.ts";

/**
 * A record that looks like a known one, but for an id, is either its sibling or the same payment with an id that the
 * scan makes up each time. Asking the scan again tells which: what differs between two answers is no trait.
 */
export async function ignoreRandomFields<Record>(
  { ledger, source }: Pick<Memory<Record>, "ledger" | "source">,
  found: readonly Found<Record>[],
  askAgain: () => Promise<Found<Record>[]>,
): Promise<void> {
  const known = await knownSiblings({ ledger, source }, found);
  const ownShaped = [...known.values()].filter(({ traits }) => traits !== undefined);
  const doubtful = lookAlikes(found, ownShaped, source);
  if (doubtful.length === 0) return;

  const again = await askAgain();
  const [first, second] = [groupByStem(found), groupByStem(again)];
  for (const item of doubtful) {
    const [siblings = [], others = []] = [first.get(stemOf(item.id)), second.get(stemOf(item.id))];
    // A count names the same record only among equally many siblings.
    const counterpart = siblings.length === others.length ? others[siblings.indexOf(item)] : undefined;
    const traits = counterpart && steadyTraits(item.record, counterpart.record);
    if (traits === undefined) {
      const message = `The scan gave two different answers for ${item.id}. If that lasts, keep the on-chain amount on each record.`;
      throw new ChainWatcherError("INCONSISTENT_ANSWER", message);
    }
    item.marks = { ...marksOf(item, source), traits };
  }
}
