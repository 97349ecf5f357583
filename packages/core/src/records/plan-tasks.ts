import type { ChainReader } from "../adapters/chain-reader.ts";
import type { Source } from "../adapters/source.ts";
import { isReverted, type RememberedEvent } from "../memory/event.ts";
import { type Found, marksOf } from "./describe-records.ts";
import { findOrphans } from "./find-orphans.ts";
import { hasMoved } from "./recognise.ts";

/** Whether `handle` has had the event as it stands, and no rewind has gone past it since. */
const isSettled = (event: RememberedEvent) =>
  event.state === "handled" || event.state === "final" || (event.state === "past" && !isReverted(event));

/** Picks the records that `handle` should get, and the events that must be reverted before it does. */
export async function planTasks<Record>(
  { source, chain }: { source: Pick<Source<Record>, "marks">; chain: ChainReader },
  found: readonly Found<Record>[],
  known: ReadonlyMap<string, RememberedEvent>,
  signal: AbortSignal,
): Promise<{ due: readonly Found<Record>[]; outdated: RememberedEvent[] }> {
  if (known.size === 0) return { due: found, outdated: [] };
  // An event cannot be in two blocks. If the one on record still stands, it is this answer that is stale.
  const contested = found.flatMap((item) => {
    const event = known.get(item.id);
    return event && isSettled(event) && hasMoved(item, event) ? event : [];
  });
  const moved = new Set(await findOrphans(chain, contested, signal));

  const due = found.filter(({ id }) => {
    const event = known.get(id);
    return !event || !isSettled(event) || moved.has(event);
  });
  const outdated = due.flatMap((item) => {
    const event = known.get(item.id);
    if (!event || isReverted(event)) return event?.state === "reverting" ? event : [];
    const differs = event.fingerprint !== undefined && event.fingerprint !== marksOf(item, source).fingerprint;
    return differs && (hasMoved(item, event) || event.fingerprint === "") ? event : [];
  });
  return { due, outdated: [...new Set(outdated)] };
}
