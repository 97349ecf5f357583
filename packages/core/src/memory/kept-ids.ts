import { countOf, stemOf } from "../records/event-id.ts";
import { groupBy } from "../support/group-by.ts";
import { shortDigest, tinyDigest } from "../support/short-digest.ts";
import type { RememberedEvent } from "./event.ts";

// A count in an id cannot be worked out again once the scan returns other siblings. A store that is saved whole has
// no room for the events themselves, so its checkpoint gets a line for each, with every mark cut to a few characters:
//
//     <block>,<digest of the id's stem>,<count>,<blocks before>,<log index>,<revision>,<hash>,<fingerprint>,<subject>,<traits>

/** Some thousands of lines. They are saved with every commit. */
const MAX_CHARACTERS = 300_000;
/** Two quotes and a comma. */
const JSON_OVERHEAD = 3;
/** Fixed, so that lines sort by block. */
const BLOCK_LENGTH = 7;
/** Ends the line of an event that a rewind went past. */
const REPLAYING = ",!";
const WORD = /[^ =,]+/g;

type Marked = Pick<RememberedEvent, "blockHash" | "fingerprint" | "subject" | "traits">;

const marksText = ({ blockHash, fingerprint, subject, traits }: Marked) =>
  [blockHash, fingerprint, subject, traits].join();

const blockOf = (line: string) => Number.parseInt(line, 36);
const familyOf = (line: string) => line.split(",", 2)[1];
const nameOf = (line: string) => line.split(",", 3).slice(1).join();

function toLine(event: RememberedEvent): string {
  const { id, blockNumber, earliest, logIndex, revision } = event;
  const block = blockNumber.toString(36).padStart(BLOCK_LENGTH, "0");
  const before = earliest === undefined ? undefined : blockNumber - earliest;
  const marks = marksText(event).replace(WORD, (word) => tinyDigest(word));
  return [block, shortDigest(stemOf(id)), countOf(id), before, logIndex, revision, marks].join();
}

/** `words` spells out what the present records share with the event. Any other word stays short, and equals nothing. */
function toEvent(line: string, stem: string, words: ReadonlyMap<string, string>): RememberedEvent {
  const [, , count, before, logIndex, revision, ...marks] = line.split(",");
  const spelled = marks.map((text) => text.replace(WORD, (word) => words.get(word) ?? word));
  const [blockHash = "", fingerprint = "", subject = "", traits = ""] = spelled;
  const blockNumber = blockOf(line);
  return {
    id: `${stem}${count}`,
    state: line.endsWith(REPLAYING) ? "replaying" : "kept",
    ...{ blockNumber, blockHash, fingerprint, subject, traits, counted: true },
    ...(before && { earliest: blockNumber - Number(before) }),
    ...(logIndex && { logIndex: Number(logIndex) }),
    ...(revision && { revision: Number(revision) }),
  };
}

/** Adds lines for these events. The oldest make room, and `droppedThrough` is the last block of those, or -1. */
export function addLines(kept: readonly string[], events: readonly RememberedEvent[]) {
  const lines = [...new Map([...kept, ...events.map(toLine)].map((line) => [nameOf(line), line])).values()].sort();
  const sizes = lines.map((line) => line.length + JSON_OVERHEAD);
  let excess = sizes.reduce((sum, size) => sum + size, 0) - MAX_CHARACTERS;
  let dropped = 0;
  while (excess > 0) excess -= sizes[dropped++] as number;
  return { lines: lines.slice(dropped), droppedThrough: keptThrough(lines.slice(0, dropped)) };
}

/** The replay after a rewind must hand the events after `cursor` over again. */
export const replayingAfter = (lines: readonly string[], cursor: number): string[] =>
  lines.map((line) => (blockOf(line) > cursor && !line.endsWith(REPLAYING) ? `${line}${REPLAYING}` : line));

/** The newest block that has a line, or -1. */
export const keptThrough = (lines: readonly string[]): number =>
  lines.length > 0 ? blockOf(lines.at(-1) as string) : -1;

/** The kept events that share a stem with any of these records. `marksOf` is asked only about those that do. */
export function keptSiblings<Item>(
  lines: readonly string[],
  byStem: ReadonlyMap<string, Item[]>,
  marksOf: (item: Item) => Marked,
): RememberedEvent[] {
  const families = groupBy(byStem.size > 0 ? lines : [], familyOf);
  return [...byStem].flatMap(([stem, siblings]) => {
    const family = families.get(shortDigest(stem));
    if (!family) return [];
    const present = siblings.flatMap((item) => marksText(marksOf(item)).match(WORD) ?? []);
    const words = new Map(present.map((word) => [tinyDigest(word), word]));
    return family.map((line) => toEvent(line, stem, words));
  });
}
