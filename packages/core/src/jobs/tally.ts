import { eventKey } from "../memory/event.ts";
import type { Tally } from "./job.ts";

/** Enough of an id's end to tell the events of one transaction apart. */
const TAIL = 8;

export function mix(seed: number, text: string): number {
  let mixed = seed;
  for (let index = 0; index < text.length; index++) mixed = Math.imul(mixed ^ text.charCodeAt(index), 0x01000193);
  return mixed;
}

export const digestOfId = (id: string): number => mix(eventKey(id), id.slice(-TAIL));

export function tallyOf(events: readonly { id: string }[]): Tally {
  return { count: events.length, digest: events.reduce((digest, { id }) => (digest + digestOfId(id)) | 0, 0) };
}

export function joinTallies(older: Tally, newer: Tally): Tally {
  const prints = (older.prints ?? "") + (newer.prints ?? "");
  return { count: older.count + newer.count, digest: (older.digest + newer.digest) | 0, ...(prints && { prints }) };
}
