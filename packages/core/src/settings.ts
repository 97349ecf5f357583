import { z } from "zod";
import type { AddressFeed } from "./adapters/address-feed.ts";
import { type BlockTag, isProvider, type Provider } from "./adapters/provider.ts";
import type { Scan } from "./adapters/source.ts";
import type { CheckpointStore } from "./adapters/store.ts";
import { defaultLogger, type Logger } from "./support/logger.ts";
import { aFunction, milliseconds, parseOptions, wholeNumber } from "./support/parse-options.ts";

/** What `handle` is told about a record. */
export interface HandleContext<Tx = undefined> {
  /** The same on every replay, and after a reorg moves the record. Deduplicate on it. */
  eventId: string;
  /** 0 at first, and one higher for each revert and each return. With `eventId`, it keys an append-only ledger. */
  revision: number;
  /** Found out of chain order, by a second read or a backfill. */
  late: boolean;
  /** Known to have been handled and committed in this very block, which is being read again. */
  duplicate: boolean;
  /** With a transactional store, writes made through it commit together with the checkpoint. */
  tx: Tx;
  /** Aborts when the watcher is stopped. Two seconds later, it no longer waits for this call. */
  signal: AbortSignal;
}

/** What `onFinal` is told about an event. */
export interface FinalContext<Tx = undefined> {
  /** What the `memo` option returned when the event was handled. */
  memo: string | undefined;
  tx: Tx;
}

/** What `onRevert` is told about an event. */
export interface RevertContext<Tx = undefined> extends FinalContext<Tx> {
  /** One above the revision that is taken back. */
  revision: number;
}

/** The block up to which nothing more will turn up. The time is in Unix seconds, or 0 if the provider gives none. */
export interface VerifiedBlock {
  blockNumber: number;
  blockTimestamp: number;
}

/** A rewind that is about to commit. */
export interface Reorg {
  /** The first block that will be replayed. */
  fromBlock: bigint;
  /** The cursor before the rewind. */
  toBlock: bigint;
  /** Handled events whose block is no longer canonical. The replay may find them again. */
  orphanedEventIds: string[];
}

/** The options that tune the loop, whatever it scans for. */
export interface LoopOptions {
  /** The first block to scan, when no checkpoint exists. Default: the confirmed head. */
  startBlock?: number | bigint | "latest";
  /** How far behind the head to stay: a depth or a tag. Default: 12. */
  confirmations?: number | bigint | BlockTag;
  /** The most blocks in one range. Default: starts at 100 and adapts. */
  blockRange?: number | bigint;
  /** The time between polls once caught up. Default: 15,000. */
  pollIntervalMs?: number;
  /** The depth by which blocks get their second read. Without a `finalized` tag, it is also final. Default: 10,000. */
  finalityDepth?: number | bigint;
  /** The least number of blocks to replay after a reorg. Default: 0. */
  reorgRewind?: number | bigint;
  /** `"halt"` stops scanning and delivery on a reorg. Default: `"rewind"`. */
  reorgPolicy?: "rewind" | "halt";
  /** Default: warnings and errors go to the console. */
  logger?: Logger;
}

/** The user's code. Each callback is called at least once, one at a time, inside a commit. */
export interface Callbacks<Record, Tx = undefined> {
  /** Gets each confirmed record. If it throws, the records before it are committed and it is tried again. */
  handle(record: Record, context: HandleContext<Tx>): unknown;
  /**
   * A reorg removed or changed an event. `handle` is called again if it returns.
   * After a failure it may name an event that `handle` never finished.
   */
  onRevert?(eventId: string, context: RevertContext<Tx>): unknown;
  /** An event can no longer be reorged. */
  onFinal?(eventId: string, context: FinalContext<Tx>): unknown;
  /** `verifiedBlock` advances: the moment to expire invoices. */
  onVerified?(block: VerifiedBlock, context: { tx: Tx }): unknown;
  /** Awaited before a rewind commits. */
  onReorg?(reorg: Reorg, context: { tx: Tx }): unknown;
  /** Text to keep, durably, until the record is final, and hand to `onRevert` and `onFinal`. */
  memo?(record: Record): string;
}

/** The options of `createChainWatcher`. */
export interface ChainWatcherOptions<Record, Tx = undefined>
  extends LoopOptions,
    Callbacks<NoInfer<Record>, NoInfer<Tx>> {
  /** Names this watcher's checkpoint in the store. */
  id: string;
  provider: Provider;
  checkpointStore: CheckpointStore<Tx>;
  scan: Scan<Record>;
  /** Names a record that has no `eventId` field and is not a log. It must not depend on the record's position. */
  eventId?(record: NoInfer<Record>): string;
  /** After this many failures, a record is set aside and retried while the rest go on. Default: it holds the cursor. */
  parkAfter?: number;
  /** The book whose additions are backfilled. Default: the built-in scan's, wrapped or not, or else the store's for this id. */
  addressBook?: AddressFeed;
}

/** For a wrapper that takes {@link LoopOptions} among its own. */
export const loopOptions = {
  startBlock: z.union([z.literal("latest"), wholeNumber(0)], 'must be a block number or "latest"').optional(),
  confirmations: z
    .union([z.enum(["safe", "finalized"]), wholeNumber(0)], 'must be a number of blocks, "safe" or "finalized"')
    .default(12),
  blockRange: wholeNumber(1).optional(),
  pollIntervalMs: milliseconds.default(15_000),
  finalityDepth: wholeNumber(1).default(10_000),
  reorgRewind: wholeNumber(0).default(0),
  reorgPolicy: z.enum(["rewind", "halt"], 'must be "rewind" or "halt"').default("rewind"),
  logger: z.custom<Logger>((logger) => logger instanceof Object, "must be an object").default(defaultLogger),
};

const storeError = "must have load and save methods";

const schema = z.strictObject({
  id: z.string({ error: "must be a string" }).min(1, "must not be empty").max(200, "must be at most 200 characters"),
  provider: z.custom(isProvider, {
    error: "must be a viem client, an ethers provider, rpcProvider(url) or { getBlockNumber, getBlock }",
  }),
  checkpointStore: z.custom((store) => Object(store).load && Object(store).save, { error: storeError }),
  scan: aFunction,
  handle: aFunction,
  eventId: aFunction.optional(),
  onReorg: aFunction.optional(),
  onRevert: aFunction.optional(),
  onFinal: aFunction.optional(),
  onVerified: aFunction.optional(),
  memo: aFunction.optional(),
  parkAfter: wholeNumber(1).optional(),
  addressBook: z.custom((book) => Object(book).changesSince, "must be an address book").optional(),
  ...loopOptions,
});

/** The loop's options, validated and with defaults filled in. */
export type Settings = Pick<z.output<typeof schema>, keyof LoopOptions | "id" | "parkAfter">;

export function parseSettings(options: unknown): Settings {
  return parseOptions("createChainWatcher", schema, options);
}
