import type { Notes } from "../adapters/books.ts";
import type { Checkpoint } from "./checkpoint.ts";

// A job outlives the settings that it was made under, so the source's filter is stored. It comes in pages of text.

/** In a database store a longer page goes into a note, and the checkpoint has the note's key. */
const LONGEST_PAGE = 2_000;
/** A plain store is saved whole, so it keeps no longer filter: about 2,000 fixed addresses. */
const LONGEST_PLAIN_FILTER = 100_000;
const NOTE = "filter:";

/** Returns what to store as the checkpoint's `filter`. That is empty if the filter cannot be kept. */
export async function keepFilter(
  pages: AsyncIterable<string>,
  checkpoint: Checkpoint | undefined,
  notes: Notes | undefined,
) {
  const inUse = new Set(checkpoint?.formerFilters?.flatMap(({ filter }) => filter));
  for (const key of (await notes?.keys(NOTE)) ?? []) if (!inUse.has(key)) await notes?.delete(key);
  const filter: string[] = [];
  let length = 0;
  for await (const page of pages) {
    const key = `${NOTE}${checkpoint?.sequence ?? 0}:${filter.length}`;
    const inNote = notes && page.length > LONGEST_PAGE;
    if (inNote) await notes.set(key, page);
    filter.push(inNote ? key : page);
    length += page.length;
    if (!notes && length > LONGEST_PLAIN_FILTER) return [];
  }
  return filter;
}

export async function* formerFilter({ formerFilters = [] }: Checkpoint, former: number, notes: Notes | undefined) {
  for (const page of formerFilters.find(({ id }) => id === former)?.filter ?? []) {
    yield (page.startsWith(NOTE) && (await notes?.get(page))) || page;
  }
}

export function withoutUnusedFilters(checkpoint: Checkpoint): Checkpoint {
  const { formerFilters, ...rest } = checkpoint;
  const used = formerFilters?.filter(({ id }) => checkpoint.jobs.some(({ former }) => former === id)) ?? [];
  return used.length > 0 ? { ...rest, formerFilters: used } : rest;
}
