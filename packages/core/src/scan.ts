import type { RememberedEvent } from "./checkpoint.ts";
import type { BlockHeader, Provider } from "./provider.ts";
import type { MaybePromise } from "./timing.ts";

/** Both ends are included. */
export interface BlockRange {
  fromBlock: bigint;
  toBlock: bigint;
}

/** What the watcher tells a scan about one read. Most scans need only `signal`. */
export interface ScanContext {
  /** Aborts when the answer is no longer wanted. */
  signal: AbortSignal;
  /** 0 on the first read of these blocks, then 1, 2… on rereads. */
  reread: number;
  /** True for the first read of long-final history, whose logs need no check against the canonical chain. */
  trusted: boolean;
  startBlock: number;
  /** The newest block that is final and that every replica should have. */
  settledBlock: number;
  /** Events handled before that this read should find if they are there, even if the filter has narrowed since. */
  expected: readonly RememberedEvent[];
  /** The canonical header, fetched at most once per read. */
  header(blockNumber: number): Promise<BlockHeader>;
}

/** Finds the records of a range of blocks. */
export interface Scan<Record> {
  (range: BlockRange, context: ScanContext): MaybePromise<readonly Record[]>;
  /** Present on a scan that depends only on the chain. Set it with {@link repeatable}. */
  repeatable?: RepeatableTraits<Record>;
}

/** Earlier blocks that a scan needs read, because its filter has grown. */
export interface Backfill<Record> {
  /** Read from here up to the cursor. */
  fromBlock: number;
  scan: Scan<Record>;
  /** Called once everything is committed. */
  done(): MaybePromise<void>;
}

/** What a repeatable scan may add. Everything is optional. */
export interface RepeatableTraits<Record> {
  /** What must be equal for a record to count as unchanged after a reorg. Default: all fields but its position. */
  fingerprint?(record: Record): string;
  /** Remembered with the event, and handed back in `context.expected`. */
  subject?(record: Record): string;
  /** Runs before the first read. Returns the settings that a stored checkpoint must share. */
  prepare?(signal: AbortSignal): Promise<{ [setting: string]: string }>;
  /** Runs at each poll, once the head is known: the moment to take in changes to the filter. */
  sync?(): Promise<void>;
  /** Hands over the backfill that changes to the filter call for, if any. */
  takeBackfill?(): Backfill<Record> | undefined;
  /** Lets the watcher's own requests share the scan's pacing, where both were given the same client. */
  wrapProvider?(provider: Provider): Provider;
  /** The most blocks that one request can cover at present. */
  blocksPerRequest?(): number;
}

/**
 * Declares that a scan depends only on the chain. It is then fetched ahead, reread once its blocks are final,
 * and its events get `onRevert`. Each record must have `blockNumber` and `blockHash`.
 *
 * @example
 * const scan = repeatable((range) => client.getLogs({ address, ...range }));
 */
export function repeatable<Record>(
  scan: (range: BlockRange, context: ScanContext) => MaybePromise<readonly Record[]>,
  traits: RepeatableTraits<Record> = {},
): Scan<Record> {
  return Object.assign((range: BlockRange, context: ScanContext) => scan(range, context), { repeatable: traits });
}
