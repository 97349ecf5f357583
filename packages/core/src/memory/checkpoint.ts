import { type BookProgress, UNREAD_BOOK } from "../adapters/address-feed.ts";
import type { BlockHeader } from "../adapters/provider.ts";
import type { JobList } from "../jobs/job.ts";
import { cutJobs } from "../jobs/job-list.ts";
import { type Anchor, addAnchor } from "./anchors.ts";
import type { RememberedEvent } from "./event.ts";
import { replayingAfter } from "./kept-ids.ts";

export const FORMAT_VERSION = 2;

/** The settings that a watcher must share with its checkpoint, by name. */
export type Identity = Record<string, string>;

/** A watcher's progress, as plain JSON. Store it whole; only the watcher should change it. */
export interface Checkpoint extends JobList {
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
  /** The head when `finalBlock` last rose. */
  finalMovedAt?: number;
  /** The provider has had a `finalized` tag, so a failure to read it does not make `finalityDepth` final. */
  tagged?: boolean;
  /** Up to here nothing more will turn up. It is never past a job. */
  verifiedBlock: number;
  /** Up to this block, a record may have had an id that is neither kept nor sure to be worked out again. */
  forgottenThrough?: number;
  /** Records of the user's own shape may have been given ids that end in a count. */
  countsIds?: boolean;
  /** In a plain store, a line for each of the newest verified events whose id cannot be worked out again. */
  keptIds?: string[];
  identity: Identity;
  /** The settings last changed with the cursor at `to`, and apply from block `from`. */
  reconfigured?: { from: number; to: number };
  /** Up to this block, another kind of scan may have named the events. */
  otherKindThrough?: number;
  /** The source's filter, as `keepFilter` stored it. */
  filter?: string[];
  /** The filters that jobs from before a reconfiguration are still read with. */
  formerFilters?: { id: number; filter: string[] }[];
  /** Oldest first, ending with the cursor. */
  anchors: Anchor[];
  /** Ranges that were read before they were final, each with the end of its last block's hash. */
  rangeEnds?: { from: number; to: number; hash: string }[];
  book: BookProgress;
  /** How many blocks the next range should have, so that a new process need not learn it again. */
  range?: number;
  /** Why scanning and delivery are halted, if they are. */
  halted?: string;
  /** In a plain store, the remembered events. The built-in stores keep them in a table. */
  events?: RememberedEvent[];
}

export function initialCheckpoint(startBlock: number, identity: Identity): Checkpoint {
  const cursor = { blockNumber: startBlock - 1, blockHash: null, verifiedBlock: startBlock - 1 };
  const memory = { finalBlock: -1, anchors: [], jobs: [], nextJobId: 1, book: UNREAD_BOOK };
  return { version: FORMAT_VERSION, sequence: 0, ...cursor, startBlock, identity, ...memory };
}

/** Moves the cursor to a block, or to before the start. That lifts a halt. */
export function withCursor(checkpoint: Checkpoint, cursor: BlockHeader | undefined): Checkpoint {
  const { blockTimestamp: _timestamp, halted: _halted, ...rest } = checkpoint;
  return {
    ...rest,
    blockNumber: cursor?.number ?? checkpoint.startBlock - 1,
    blockHash: cursor?.hash ?? null,
    ...(cursor?.timestamp !== undefined && { blockTimestamp: cursor.timestamp }),
    anchors: cursor ? addAnchor(checkpoint.anchors, cursor, checkpoint.finalBlock) : [],
  };
}

export function withFinality(
  checkpoint: Checkpoint,
  view: { final: number; head: number; tagged: boolean },
): Checkpoint {
  const { final, head } = view;
  const moved = final > checkpoint.finalBlock || checkpoint.finalMovedAt === undefined;
  const noted = view.tagged ? { ...checkpoint, tagged: true } : checkpoint;
  return moved ? { ...noted, finalBlock: Math.max(final, checkpoint.finalBlock), finalMovedAt: head } : noted;
}

export const withForgotten = (checkpoint: Checkpoint, block: number): Checkpoint =>
  block > (checkpoint.forgottenThrough ?? -1) ? { ...checkpoint, forgottenThrough: block } : checkpoint;

/** How deep a fork could go, when finality last moved. */
export const deepestFork = ({ finalBlock, finalMovedAt = finalBlock }: Checkpoint): number => finalMovedAt - finalBlock;

export function rewindCheckpoint(checkpoint: Checkpoint, target: BlockHeader | undefined): Checkpoint {
  const cursor = target?.number ?? checkpoint.startBlock - 1;
  const { finalBlock, rangeEnds, keptIds } = checkpoint;
  const cut = {
    finalBlock: Math.min(finalBlock, cursor),
    ...(rangeEnds && { rangeEnds: rangeEnds.filter(({ to }) => to <= cursor) }),
    ...(keptIds && { keptIds: replayingAfter(keptIds, cursor) }),
  };
  return cutJobs(withCursor({ ...checkpoint, ...cut }, target), cursor);
}

/** The newest block that no automatic rewind will orphan, or -1 while a rewind could reach the start. */
export function floorOf({ anchors: [oldest], finalBlock }: Pick<Checkpoint, "anchors" | "finalBlock">): number {
  return oldest && oldest.number <= finalBlock ? oldest.number : -1;
}
