import { z } from "zod";
import { type Anchor, addAnchor } from "./anchors.ts";
import { ChainWatcherError } from "./errors.ts";
import type { BlockHeader } from "./provider.ts";
import { addSpan, contains, removeSpan, type Span } from "./spans.ts";

const FORMAT_VERSION = 1;

/** An event that was handled in a block which is not final, or not reread, yet. */
export interface RememberedEvent {
  id: string;
  blockNumber: number;
  /** `null` if the scan's records do not say. */
  blockHash: string | null;
  /** What must stay the same for the event to count as unchanged after a reorg. */
  fingerprint?: string;
  /** What the scan needs in order to look for this event again. */
  subject?: string;
  /** What the `memo` option returned. */
  memo?: string;
  /** Its block was orphaned, or its commit was interrupted: it waits to be found again, or reverted. */
  undecided?: true;
}

/** A watcher's progress, as plain JSON. Store it whole; only the watcher should change it. */
export interface Checkpoint {
  version: typeof FORMAT_VERSION;
  /** Counts commits, so that a store can refuse one from a writer that fell behind. */
  sequence: number;
  /** The cursor: the last block whose records all succeeded. */
  blockNumber: number;
  /** `null` until the first range commits. */
  blockHash: string | null;
  blockTimestamp?: number;
  startBlock: number;
  /** The newest block known to be final at the last commit. */
  finalBlock: number;
  /** The settings that may not change. */
  identity: Record<string, string>;
  /** Oldest first, ending with the cursor. */
  anchors: Anchor[];
  /** Blocks that were read before they settled, and must be read again. */
  unverified: Span[];
  /** Why scanning and delivery are halted, if they are. */
  halted?: string;
  /** In a plain store, the remembered events. The built-in stores keep them in a table. */
  events?: RememberedEvent[];
}

const optionalText = z.string().optional();

const checkpointSchema: z.ZodType<Checkpoint> = z.object({
  version: z.literal(FORMAT_VERSION),
  sequence: z.int(),
  blockNumber: z.int(),
  blockHash: z.string().nullable(),
  blockTimestamp: z.int().optional(),
  startBlock: z.int(),
  finalBlock: z.int(),
  identity: z.record(z.string(), z.string()),
  anchors: z.array(z.object({ number: z.int(), hash: z.string() })),
  unverified: z.array(z.object({ from: z.int(), to: z.int() })),
  halted: optionalText,
  events: z
    .array(
      z.object({
        id: z.string(),
        blockNumber: z.int(),
        blockHash: z.string().nullable(),
        fingerprint: optionalText,
        subject: optionalText,
        memo: optionalText,
        undecided: z.literal(true).optional(),
      }),
    )
    .optional(),
});

/** Validates what a store returned. Starting afresh on a damaged checkpoint would skip or repeat payments. */
export function parseCheckpoint(stored: unknown): Checkpoint | undefined {
  if (stored === null || stored === undefined) return undefined;
  const result = checkpointSchema.safeParse(stored);
  if (result.success) return result.data;
  const problem =
    Object(stored).version > FORMAT_VERSION
      ? "was written by a newer chain-watcher. Upgrade this one"
      : `is damaged (at "${result.error.issues[0]?.path.join(".")}"). load() must return the whole object that save() was given, parsed; if it does, restore a backup`;
  throw new ChainWatcherError("STORE_UNUSABLE", `The stored checkpoint ${problem}.`);
}

export function initialCheckpoint(startBlock: number, identity: Record<string, string>): Checkpoint {
  const cursor = { blockNumber: startBlock - 1, blockHash: null };
  const memory = { finalBlock: -1, anchors: [], unverified: [] };
  return { version: FORMAT_VERSION, sequence: 0, ...cursor, startBlock, identity, ...memory };
}

function withCursor(checkpoint: Checkpoint, cursor: BlockHeader | undefined, finalBlock: number): Checkpoint {
  const { blockTimestamp: _timestamp, halted: _halted, ...rest } = checkpoint;
  return {
    ...rest,
    blockNumber: cursor?.number ?? checkpoint.startBlock - 1,
    blockHash: cursor?.hash ?? null,
    ...(cursor?.timestamp !== undefined && { blockTimestamp: cursor.timestamp }),
    finalBlock,
    anchors: cursor ? addAnchor(checkpoint.anchors, cursor, finalBlock) : [],
  };
}

/** Moves the cursor forward to `end`. Blocks read without `trusted` are marked for a reread. */
export function advanceCheckpoint(
  checkpoint: Checkpoint,
  end: BlockHeader,
  final: number,
  trusted: boolean,
): Checkpoint {
  const read = { from: checkpoint.blockNumber + 1, to: end.number };
  const unverified = trusted ? checkpoint.unverified : addSpan(checkpoint.unverified, read);
  return { ...withCursor(checkpoint, end, Math.max(checkpoint.finalBlock, final)), unverified };
}

/** Moves the cursor back to `target`, or to before the start. */
export function rewindCheckpoint(checkpoint: Checkpoint, target: BlockHeader | undefined): Checkpoint {
  const cursor = target?.number ?? checkpoint.startBlock - 1;
  const unverified = removeSpan(checkpoint.unverified, { from: cursor + 1, to: Number.POSITIVE_INFINITY });
  return { ...withCursor(checkpoint, target, Math.min(checkpoint.finalBlock, cursor)), unverified };
}

/** The newest block that no automatic rewind will orphan, or -1 while a rewind could reach the start. */
export function floorOf({ anchors: [oldest], finalBlock }: Checkpoint): number {
  return oldest && oldest.number <= finalBlock ? oldest.number : -1;
}

/** Whether an event in `block` could still be orphaned, or found again by a reread. */
export function mustRemember(checkpoint: Checkpoint, block: number): boolean {
  return block > floorOf(checkpoint) || checkpoint.unverified.some((span) => contains(span, block));
}
