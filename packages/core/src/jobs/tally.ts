import { eventKey } from "../memory/event.ts";
import { mix } from "../support/short-digest.ts";
import type { Tally } from "./job.ts";

/** Enough of an id's end to tell the events of one transaction apart. */
const TAIL = 8;

export const digestOfId = (id: string): number => mix(eventKey(id), id.slice(-TAIL));

/** Of the ids as the answer gave them, since the second read compares before it looks anything up. */
export function tallyOf(found: readonly { id: string; renamedFrom?: string }[]): Tally {
  const digest = found.reduce((sum, { id, renamedFrom = id }) => (sum + digestOfId(renamedFrom)) | 0, 0);
  return { count: found.length, digest };
}

export function joinTallies(older: Tally, newer: Tally): Tally {
  const prints = (older.prints ?? "") + (newer.prints ?? "");
  return { count: older.count + newer.count, digest: (older.digest + newer.digest) | 0, ...(prints && { prints }) };
}
