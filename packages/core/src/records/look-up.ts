import type { Source } from "../adapters/source.ts";
import { blocksOf, eventKey, type RememberedEvent } from "../memory/event.ts";
import { keptSiblings, keptThrough } from "../memory/kept-ids.ts";
import type { Ledger } from "../memory/ledger.ts";
import { type Found, marksOf } from "./describe-records.ts";
import { groupByStem, recognise } from "./recognise.ts";

export interface Memory<Record> {
  ledger: Pick<Ledger<unknown>, "find" | "recall" | "keptIds">;
  source: Pick<Source<Record>, "marks">;
  /** False where the user names the records: such ids are taken as they come. */
  derivesIds: boolean;
}

const keysOf = (found: readonly Found<unknown>[]) => [...new Set(found.map(({ id }) => eventKey(id)))];

/** The events of these records' transactions, by id, whether they are remembered or only their ids are kept. */
export async function knownSiblings<Record>(
  { ledger, source }: Omit<Memory<Record>, "derivesIds">,
  found: readonly Found<Record>[],
): Promise<Map<string, RememberedEvent>> {
  if (found.length === 0) return new Map();
  const remembered = await ledger.find({ keys: keysOf(found) });
  const lines = await ledger.keptIds();
  const through = keptThrough(lines);
  const old = groupByStem(found.filter((item) => blocksOf(item).from <= through));
  const kept = keptSiblings(lines, old, (item) => ({ blockHash: item.blockHash, ...marksOf(item, source) }));
  return new Map([...kept, ...remembered].map((event) => [event.id, event]));
}

/** Settles the records' ids, and returns what is known under them. */
export async function lookUp<Record>(
  { ledger, source, derivesIds }: Memory<Record>,
  found: readonly Found<Record>[],
  recall?: "handled" | "replaying",
): Promise<Map<string, RememberedEvent>> {
  const known = await knownSiblings({ ledger, source }, found);
  for (const event of known.values()) {
    if (event.state === "kept") known.set(event.id, { ...event, state: recall ?? "final" });
  }
  const keys = recall ? keysOf(found.filter(({ id }) => !known.has(id))) : [];
  for await (const page of keys.length > 0 ? ledger.recall({ keys }) : []) {
    for (const event of page) if (!known.has(event.id)) known.set(event.id, { ...event, state: recall ?? event.state });
  }
  if (derivesIds) recognise(found, [...known.values()], source);
  return known;
}
