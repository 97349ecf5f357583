import { toWholeNumber } from "../adapters/provider.ts";
import type { Source } from "../adapters/source.ts";
import { blocksOf, type Marks, type RememberedEvent } from "../memory/event.ts";
import { groupBy } from "../support/group-by.ts";
import { type Found, logIndexOf, marksOf } from "./describe-records.ts";
import { countOf, isLogId, stemOf } from "./event-id.ts";
import { traitsAgree } from "./fingerprint.ts";

// A derived id ends in a count within one answer, so it shifts when another answer lacks or reorders the record's
// siblings. Where some of them are known already, memory has the last word.

/** A record, and what it can be recognised by. */
interface Sibling<Record> extends Marks {
  found: Found<Record>;
  logIndex: number | undefined;
}

type Test = (sibling: Sibling<unknown>, event: RememberedEvent) => boolean;

/** Whether the record is known to be in another block than the event was. */
export function hasMoved(found: Found<unknown>, event: RememberedEvent): boolean {
  return found.earliest === undefined && event.earliest === undefined && event.blockHash !== found.blockHash;
}

const sameContent: Test = ({ fingerprint }, event) => fingerprint === event.fingerprint;

const samePosition: Test = ({ found, logIndex }, event) =>
  logIndex !== undefined && logIndex === event.logIndex && !hasMoved(found, event);

/** A record that names other addresses is another payment. One that only names more of them may not be. */
export function subjectsAgree(a: string, b = ""): boolean {
  const [mine = [], its = []] = [a, b].map((addresses) => addresses.split(" ").filter(Boolean));
  return mine.every((address) => its.includes(address)) || its.every((address) => mine.includes(address));
}

const sameParties: Test = ({ subject }, event) => subjectsAgree(subject, event.subject);

/** A user's record may carry their own state, such as what an invoice still owes, or gain a field in a deploy. */
const sameTraits: Test = ({ traits }, event) =>
  traits !== undefined && event.traits !== undefined && traitsAgree(traits, event.traits);

function namesAnotherHeight({ record }: Found<unknown>, event: RememberedEvent): boolean {
  const height = toWholeNumber(Object(record).blockNumber);
  return height !== undefined && height !== blocksOf(event).from;
}

/** Within one block nothing changes. But an event from checkpoint format 1 has too little on record to tell. */
const mayHaveChanged: Test = ({ found }, event) =>
  hasMoved(found, event) ||
  namesAnotherHeight(found, event) ||
  event.state === "past" ||
  !event.fingerprint ||
  event.subject === undefined;

/** The surest first. */
const BY_CONTENT: Test[][] = [[sameContent, samePosition], [sameContent], [sameTraits, samePosition], [sameTraits]];
const TESTS: Test[][] = [...BY_CONTENT, [samePosition, sameParties], [mayHaveChanged, sameParties]];

export const groupByStem = <T extends { id: string }>(items: readonly T[]) => groupBy(items, ({ id }) => stemOf(id));

/** Sorts the records that have known siblings into those that match one and the strangers. `free` matched none. */
function* matchFamilies<Record>(
  found: readonly Found<Record>[],
  known: readonly RememberedEvent[],
  source: Pick<Source<Record>, "marks">,
  rounds: Test[][],
) {
  if (known.length === 0) return;
  const families = groupByStem(known);
  const derived = found.filter(({ record, id }) => Object(record).eventId === undefined || isLogId(id));
  for (const [stem, siblings] of groupByStem(derived)) {
    const events = families.get(stem);
    if (!events) continue;
    const described = siblings.map((item) => ({
      found: item,
      logIndex: logIndexOf(item.record),
      ...marksOf(item, source),
    }));
    yield { stem, events, ...matchSiblings(described, events, rounds) };
  }
}

function matchSiblings<Record>(siblings: Sibling<Record>[], events: RememberedEvent[], rounds: Test[][]) {
  const isPast = ({ state }: RememberedEvent) => Number(state === "past");
  const free = events.toSorted((a, b) => isPast(a) - isPast(b) || countOf(a.id) - countOf(b.id));
  const matches: [Found<Record>, RememberedEvent][] = [];
  let strangers = siblings;
  for (const tests of rounds) {
    strangers = strangers.filter((sibling) => {
      const index = free.findIndex((event) => tests.every((test) => test(sibling, event)));
      const [event] = index < 0 ? [] : free.splice(index, 1);
      if (event) matches.push([sibling.found, event]);
      return !event;
    });
  }
  return { matches, strangers, free };
}

/** Gives each record with a derived id the one that it had before, and a newcomer one that was never used. */
export function recognise<Record>(
  found: readonly Found<Record>[],
  known: readonly RememberedEvent[],
  source: Pick<Source<Record>, "marks">,
): void {
  for (const { stem, events, matches, strangers } of matchFamilies(found, known, source, TESTS)) {
    for (const [item, { id }] of matches) rename(item, id);
    nameNewcomers(stem, strangers, events);
  }
}

/** The records whose content is new, though a known sibling between the same parties is unaccounted for. */
export function lookAlikes<Record>(
  found: readonly Found<Record>[],
  known: readonly RememberedEvent[],
  source: Pick<Source<Record>, "marks">,
): Found<Record>[] {
  return [...matchFamilies(found, known, source, BY_CONTENT)].flatMap(({ strangers, free }) =>
    strangers.filter((sibling) => free.some((event) => sameParties(sibling, event))).map((sibling) => sibling.found),
  );
}

function nameNewcomers<Record>(stem: string, newcomers: Sibling<Record>[], events: RememberedEvent[]): void {
  const used = new Set(events.map(({ id }) => countOf(id)));
  for (const { found: newcomer } of newcomers) {
    // Never below its own count: a lower one may belong to a twin that a filter leaves out.
    let count = countOf(newcomer.id);
    while (used.has(count)) count++;
    used.add(count);
    rename(newcomer, `${stem}${count}`);
  }
}

function rename<Record>(found: Found<Record>, id: string): void {
  if (id === found.id) return;
  if (Object(found.record).eventId === found.id) {
    found.record = { ...found.record, eventId: id };
    found.marks = undefined;
  }
  found.renamedFrom ??= found.id;
  found.id = id;
}
