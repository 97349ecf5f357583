import type { ChainView } from "./chain-view.ts";
import { advanceCheckpoint } from "./checkpoint.ts";
import { handleRecords, inCommits } from "./handle-records.ts";
import type { Loop } from "./loop.ts";
import { revertVanished } from "./orphans.ts";
import { type BlockHeader, toWholeNumber } from "./provider.ts";
import { createRangeSizer } from "./range-sizer.ts";
import { type Read, readAhead } from "./read-ahead.ts";
import type { Found } from "./records.ts";
import { cursorWasReplaced, recoverFromReorg } from "./rewind.ts";

export interface Pass {
  view: ChainView;
  maxRanges: number;
  /** Check the cursor before scanning too, so that a scan which keeps failing cannot hide a reorg. */
  wary: boolean;
  signal: AbortSignal;
}

/** Returns the core loop: one pass from the cursor towards the confirmed head, or one rewind. */
export function createTipFollower<Record, Tx>(loop: Loop<Record, Tx>): (pass: Pass) => Promise<"read" | "rewound"> {
  const { adapters, settings, ledger } = loop;
  const sizer = createRangeSizer(settings.blockRange, adapters.scan.repeatable);
  let overlapFrom: number | undefined;

  async function rewind(signal: AbortSignal): Promise<"rewound"> {
    await recoverFromReorg(loop, signal);
    return "rewound";
  }

  return async ({ view, maxRanges, wary, signal }) => {
    const idle = ledger.checkpoint.blockNumber >= view.confirmed;
    if ((wary || idle) && (await cursorWasReplaced(loop, signal))) return rewind(signal);

    const plan = { view, sizer, maxRanges, overlapFrom, signal };
    if (!idle) overlapFrom = undefined; // if this pass fails, the overlap may be why
    for await (const read of readAhead(loop, plan)) {
      signal.throwIfAborted();
      if (read.parent && read.parent.hash !== ledger.checkpoint.blockHash) return rewind(signal);
      await commitRead(loop, read, view.final);
      overlapFrom = read.span.from;
    }

    await revertVanished(loop, view, signal);
    return "read";
  };
}

async function commitRead<Record, Tx>(loop: Loop<Record, Tx>, read: Read<Record>, final: number): Promise<void> {
  const { adapters, ledger, monitor, breathe } = loop;
  const repeatable = adapters.scan.repeatable !== undefined;
  const parts = repeatable ? [...inCommits(read.found)] : [read.found];
  for (const [index, part] of parts.entries()) {
    const end = index === parts.length - 1 ? read.end : blockOf(part.at(-1));
    // A part that lies wholly in the overlap leaves the cursor where it is.
    const checkpoint =
      end && end.number > ledger.checkpoint.blockNumber
        ? advanceCheckpoint(ledger.checkpoint, end, final, read.trusted || !repeatable)
        : ledger.checkpoint;
    monitor.committed(await handleRecords(loop, part, checkpoint, "scan"));
    await breathe();
  }
}

function blockOf(found: Found<unknown> | undefined): BlockHeader | undefined {
  if (!found?.blockHash) return undefined;
  const timestamp = toWholeNumber(Object(found.record).blockTimestamp);
  return { number: found.blockNumber, hash: found.blockHash, timestamp };
}
