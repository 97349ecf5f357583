import { mix } from "../jobs/tally.ts";
import { countOf, stemOf } from "../records/event-id.ts";
import { groupBy } from "../support/group-by.ts";
import type { RememberedEvent } from "./event.ts";

// A count in an id cannot be worked out again once the scan returns other siblings. A store that is saved whole has
// no room for the events themselves, so its checkpoint gets a line for each, with every mark cut to a few characters:
//
//     <block><digest of the id's stem>,<count>,<blocks before>,<log index>,<revision>,<hash>,<fingerprint>,<subject>,<traits>

/** Some thousands of lines. They are saved with every commit. */
const MAX_CHARACTERS = 300_000;
const BLOCK_LENGTH = 7;
const WORD_LENGTH = 5;
const STEM_LENGTH = 2 * WORD_LENGTH;
/** Ends the line of an event that a rewind went past. */
const REPLAYING = ",!";

type Marked = Pick<RememberedEvent, "blockHash" | "fingerprint" | "subject" | "traits">;

const WORD = /[^ =,]+/g;
const marksText = ({ blockHash, fingerprint, subject, traits }: Marked) =>
  [blockHash, fingerprint, subject, traits].join();
const digest = (seed: number, text: string) =>
  ((mix(seed, text) >>> 0) % 36 ** WORD_LENGTH).toString(36).padStart(WORD_LENGTH, "0");
const shorten = (word: string) => digest(1, word);
const stemDigest = (id: string) => digest(1, stemOf(id)) + digest(-1, stemOf(id));

const blockOf = (line: string) => Number.parseInt(line.slice(0, BLOCK_LENGTH), 36);
const familyOf = (line: string) => line.slice(BLOCK_LENGTH, BLOCK_LENGTH + STEM_LENGTH);
const nameOf = (line: string) => line.slice(BLOCK_LENGTH, line.indexOf(",", BLOCK_LENGTH + STEM_LENGTH + 1));

function toLine(event: RememberedEvent): string {
  const { id, blockNumber, earliest, logIndex, revision } = event;
  const key = `${blockNumber.toString(36).padStart(BLOCK_LENGTH, "0")}${stemDigest(id)}`;
  const before = earliest === undefined ? undefined : blockNumber - earliest;
  return [key, countOf(id), before, logIndex, revision, marksText(event).replace(WORD, shorten)].join();
}

/** `words` spells out what the present records share with the event. Any other word stays short, and equals nothing. */
function toEvent(line: string, stem: string, words: ReadonlyMap<string, string>): RememberedEvent {
  const [, count, before, logIndex, revision, ...marks] = line.split(",");
  const spelled = marks.map((text) => text.replace(WORD, (word) => words.get(word) ?? word));
  const [blockHash, fingerprint, subject = "", traits = ""] = spelled;
  const blockNumber = blockOf(line);
  return {
    id: `${stem}${count}`,
    state: line.endsWith(REPLAYING) ? "replaying" : "kept",
    blockNumber,
    blockHash: blockHash || null,
    ...(fingerprint && { fingerprint, subject, traits }),
    ...(before && { earliest: blockNumber - Number(before) }),
    ...(logIndex && { logIndex: Number(logIndex) }),
    ...(revision && { revision: Number(revision) }),
  };
}

/** Adds lines for these events. The oldest make room, and `droppedThrough` is the last block of those, or -1. */
export function addLines(kept: readonly string[], events: readonly RememberedEvent[]) {
  const lines = [...new Map([...kept, ...events.map(toLine)].map((line) => [nameOf(line), line])).values()].sort();
  let excess = lines.reduce((sum, line) => sum + line.length, 0) - MAX_CHARACTERS;
  let dropped = 0;
  while (excess > 0) excess -= (lines[dropped++] as string).length;
  return { lines: lines.slice(dropped), droppedThrough: keptThrough(lines.slice(0, dropped)) };
}

/** The replay after a rewind must hand the events after `cursor` over again. */
export const replayingAfter = (lines: readonly string[], cursor: number): string[] =>
  lines.map((line) => (blockOf(line) > cursor && !line.endsWith(REPLAYING) ? `${line}${REPLAYING}` : line));

/** The newest block that has a line, or -1. */
export const keptThrough = (lines: readonly string[]): number =>
  lines.length > 0 ? blockOf(lines.at(-1) as string) : -1;

/** The kept events that share a stem with any of these records. `marksOf` is asked only about those that do. */
export function keptSiblings<Item extends { id: string }>(
  lines: readonly string[],
  families: Iterable<[stem: string, siblings: Item[]]>,
  marksOf: (item: Item) => Marked,
): RememberedEvent[] {
  const byDigest = new Map([...families].map((family) => [stemDigest(family[0]), family]));
  return [
    ...groupBy(
      lines.filter((line) => byDigest.has(familyOf(line))),
      familyOf,
    ),
  ].flatMap(([digest, kept]) => {
    const [stem, siblings] = byDigest.get(digest) as [string, Item[]];
    const present = siblings.flatMap((item) => marksText(marksOf(item)).match(WORD) ?? []);
    const words = new Map(present.map((word) => [shorten(word), word]));
    return kept.map((line) => toEvent(line, stem, words));
  });
}
