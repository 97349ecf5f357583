import type { Source } from "../adapters/source.ts";
import type { RememberedEvent } from "../memory/event.ts";
import { type Found, logIndexOf, marksOf } from "../records/describe-records.ts";
import { countOf, isLogId, stemOf } from "../records/event-id.ts";
import { mix } from "../support/short-digest.ts";
import { type JobList, jobsOf, type Tally } from "./job.ts";
import { digestOfId } from "./tally.ts";

// A count in an id shifts if an answer lacks an earlier sibling. Prints let a second read tell which had which id.

const PRINT_LENGTH = 6;
/** They are saved with every commit. */
const MAX_PRINTS = 250_000;

type Marker<Record> = Pick<Source<Record>, "marks">;

function printOf<Record>(id: string, found: Found<Record>, source: Marker<Record>): string {
  // Twin logs differ only in their data, which is far quicker to come by than a fingerprint.
  const { data } = Object(found.record);
  const content = typeof data === "string" && isLogId(id) ? data : marksOf(found, source).fingerprint;
  return (mix(digestOfId(id), content) >>> 1).toString(36).padStart(PRINT_LENGTH, "0");
}

export const printsOf = <Record>(found: readonly Found<Record>[], source: Marker<Record>): string =>
  found.map((item) => printOf(item.id, item, source)).join("");

export const hasManyPrints = (list: JobList): boolean =>
  jobsOf(list, "reread").reduce((sum, { tally }) => sum + (tally?.prints?.length ?? 0), 0) > MAX_PRINTS * PRINT_LENGTH;

/** The events that the first read counted lower than this one does, since it lacked an earlier sibling. */
export function shiftedEvents<Record>(
  { prints = "" }: Tally,
  found: readonly Found<Record>[],
  source: Marker<Record>,
): RememberedEvent[] {
  const unclaimed = new Set(prints.match(new RegExp(`.{${PRINT_LENGTH}}`, "g")));
  const changed = prints ? found.filter((item) => !unclaimed.delete(printOf(item.id, item, source))) : [];
  return changed.flatMap((item) => {
    const { record, blockNumber, blockHash } = item;
    for (let count = 0; count < countOf(item.id); count++) {
      const id = `${stemOf(item.id)}${count}`;
      if (!unclaimed.delete(printOf(id, item, source))) continue;
      const logIndex = logIndexOf(record);
      return {
        id,
        state: "replaying",
        blockNumber,
        blockHash,
        ...marksOf(item, source),
        ...(logIndex !== undefined && { logIndex }),
      };
    }
    return [];
  });
}
