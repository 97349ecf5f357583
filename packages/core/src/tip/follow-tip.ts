import type { ChainReader } from "../adapters/chain-reader.ts";
import { FREE_BLOCKS } from "../adapters/create-source.ts";
import type { BlockHeader } from "../adapters/provider.ts";
import type { Source } from "../adapters/source.ts";
import { type BookIntake, wasWatched } from "../jobs/book-intake.ts";
import type { Tally } from "../jobs/job.ts";
import { addReread } from "../jobs/job-list.ts";
import { hasManyPrints } from "../jobs/prints.ts";
import { type Checkpoint, withCursor, withFinality } from "../memory/checkpoint.ts";
import type { RememberedEvent } from "../memory/event.ts";
import type { Ledger } from "../memory/ledger.ts";
import { withRangeEnd } from "../memory/range-ends.ts";
import type { Found } from "../records/describe-records.ts";
import { type HandOver, isCrowded } from "../records/hand-over.ts";
import { findSurplus } from "../records/lost-ids.ts";
import type { RecordReader } from "../records/read-records.ts";
import type { Reverts } from "../records/reverts.ts";
import type { Hints } from "../stages/hints.ts";
import type { Monitor } from "../status/monitor.ts";
import type { Span } from "../support/spans.ts";
import type { ChainView } from "./chain-view.ts";
import { Overlap } from "./overlap.ts";
import { readAhead } from "./read-ahead.ts";
import { type Range, readRange } from "./read-range.ts";
import type { Rewinder } from "./rewind.ts";

export interface Pass {
  view: ChainView;
  maxRanges: number;
  /** Check the cursor before scanning too, so that a scan which keeps failing cannot hide a reorg. */
  wary: boolean;
  signal: AbortSignal;
}

/** `crowded`: the second reads must catch up before more is remembered. `new-book`: that must be taken in first. */
export type PassResult = "read" | "rewound" | "crowded" | "new-book";

interface Parts<Record> {
  ledger: Pick<Ledger<unknown>, "checkpoint" | "find" | "displaced">;
  chain: ChainReader;
  source: Source<Record>;
  derivesIds: boolean;
  records: RecordReader<Record>;
  handOver: HandOver<Record>;
  reverts: Reverts;
  rewinder: Rewinder;
  intake: Pick<BookIntake, "hasNewBook">;
  hints: Pick<Hints<Record>, "compare">;
  monitor: Pick<Monitor, "committed">;
}

/** Returns the core loop: one pass from the cursor towards the confirmed head, or one rewind. */
export function createTipFollower<Record>(parts: Parts<Record>): (pass: Pass) => Promise<PassResult> {
  const { ledger, chain, source, records, reverts, rewinder, hints, monitor } = parts;
  const overlap = new Overlap();

  function rangesOf({ view, maxRanges, signal }: Pass, expected: RememberedEvent[]) {
    const { checkpoint } = ledger;
    const from = checkpoint.blockNumber + 1;
    const longest = Math.min(source.reach({ earlier: checkpoint.range }), source.freeBlocks());
    function read(span: Span, signal: AbortSignal): Promise<Range<Record>> {
      const [first, isHistory] = [span.from === from, span.to <= view.history];
      const plainly = (blocks: Span) => records.read(blocks, { signal, settledBlock: view.settled, expected });
      return readRange(chain, {
        span,
        view,
        signal,
        checksParent: first ? checkpoint.blockHash !== null : !isHistory,
        wary: !source.repeats,
        read: first && !isHistory ? (blocks) => overlap.read(blocks, checkpoint, longest, plainly) : plainly,
      });
    }
    return readAhead({ from, view, maxRanges, source, read, signal });
  }

  /** The others are left to the second read, which stays on them and says why. */
  function nameable(found: Found<Record>[], displaced: RememberedEvent[]): Found<Record>[] {
    const lost = new Set(findSurplus(parts, found, displaced)?.lost);
    return lost.size > 0 ? found.filter((item) => !lost.has(item)) : found;
  }

  function commit({ from, found, end }: Range<Record>, { view, signal }: Pass): Promise<void> {
    function advance(checkpoint: Checkpoint, done: Span, tally: Tally | undefined, cursor: BlockHeader): Checkpoint {
      const moved = withCursor(withFinality({ ...checkpoint, range: source.reach() }, view), cursor);
      const shallow = done.to > view.final;
      const isCostly = source.repeats && source.freeBlocks() < FREE_BLOCKS;
      const noted = shallow && isCostly ? withRangeEnd(moved, done, cursor.hash) : moved;
      return addReread(noted, { ...done, ...(tally && { tally }), ...(shallow && { shallow }) });
    }
    const wasMissed = (item: Found<Record>) => item.blockNumber < from && wasWatched(ledger.checkpoint, source, item);
    hints.compare(found, from);
    const committed = (count: number) => monitor.committed(count);
    return parts.handOver({ found, from, end, history: view.history, advance, wasMissed, committed }, signal);
  }

  return async (pass) => {
    const { view, wary, signal } = pass;
    const idle = ledger.checkpoint.blockNumber >= view.confirmed;
    if ((wary || idle) && (await rewinder.cursorWasReplaced(signal))) return rewinder.recover(signal);
    // A scan that looks only for what is unpaid must see an orphan's invoice open again before it replays.
    if (!source.repeats) await reverts.revertOrphans(view.head, signal);

    const displaced = idle ? [] : await ledger.displaced();
    for await (const range of rangesOf(pass, displaced)) {
      if (parts.intake.hasNewBook) return "new-book";
      if (range.parent && range.parent.hash !== ledger.checkpoint.blockHash) return rewinder.recover(signal);
      await commit({ ...range, found: nameable(range.found, displaced) }, pass);
      const behind = range.end.number <= view.history && range.end.number < view.confirmed;
      if (behind && (source.repeats ? hasManyPrints(ledger.checkpoint) : await isCrowded(ledger, 1))) return "crowded";
    }
    if (ledger.checkpoint.blockNumber >= view.confirmed) await reverts.revertOrphans(view.head, signal);
    return "read";
  };
}
