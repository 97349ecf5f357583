import type { ChainReader } from "../adapters/chain-reader.ts";
import type { Source } from "../adapters/source.ts";
import { eventKey, isReverted, type RememberedEvent } from "../memory/event.ts";
import type { Ledger } from "../memory/ledger.ts";
import { type Found, marksOf } from "./describe-records.ts";
import { findOrphans } from "./find-orphans.ts";
import { hasMoved, recognise } from "./recognise.ts";

export interface Memory<Record> {
  ledger: Pick<Ledger<unknown>, "find" | "recall">;
  source: Pick<Source<Record>, "marks">;
  /** False where the user names the records: such ids are taken as they come. */
  derivesIds: boolean;
}

export const keysOf = (found: readonly Found<unknown>[]) => [...new Set(found.map(({ id }) => eventKey(id)))];

/** Settles the records' ids, and returns what is known under them. */
export async function lookUp<Record>(
  { ledger, source, derivesIds }: Memory<Record>,
  found: readonly Found<Record>[],
  recall?: "handled" | "replaying",
): Promise<Map<string, RememberedEvent>> {
  const known = new Map<string, RememberedEvent>();
  if (found.length === 0) return known;
  for (const event of await ledger.find({ keys: keysOf(found) })) {
    known.set(event.id, event.state === "kept" ? { ...event, state: recall ?? "final" } : event);
  }
  const keys = recall ? keysOf(found.filter(({ id }) => !known.has(id))) : [];
  for await (const page of keys.length > 0 ? ledger.recall({ keys }) : []) {
    for (const event of page) if (!known.has(event.id)) known.set(event.id, { ...event, state: recall ?? event.state });
  }
  if (derivesIds) recognise(found, [...known.values()], source);
  return known;
}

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
