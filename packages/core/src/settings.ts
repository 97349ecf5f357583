import { z } from "zod";
import { defaultLogger, type Logger } from "./logger.ts";
import { aFunction, milliseconds, parseOptions, wholeNumber } from "./parse-options.ts";
import { type BlockTag, isProvider, type Provider } from "./provider.ts";
import type { Scan } from "./scan.ts";
import type { CheckpointStore } from "./store.ts";

/** What `handle` is told about a record. */
export interface HandleContext<Tx = undefined> {
  /** The same on every replay, and after a reorg moves the record. Deduplicate on it. */
  eventId: string;
  /** Found out of chain order, by a reread or a backfill. */
  late: boolean;
  /** Already handled and committed in this very block: a rewind went further back than the reorg. */
  duplicate: boolean;
  /** With a transactional store, writes made through it commit together with the checkpoint. */
  tx: Tx;
}

/** What `onRevert` is told about an event. */
export interface RevertContext<Tx = undefined> {
  /** What the `memo` option returned when the event was handled. */
  memo: string | undefined;
  tx: Tx;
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
  /** The depth that counts as final where the provider has no `finalized` tag. Default: 10,000. */
  finalityDepth?: number | bigint;
  /** The least number of blocks to replay after a reorg. Default: 0. */
  reorgRewind?: number | bigint;
  /** `"halt"` stops scanning and delivery on a reorg. Default: `"rewind"`. */
  reorgPolicy?: "rewind" | "halt";
  /** Default: warnings and errors go to the console. */
  logger?: Logger;
}

/** The options of `createChainWatcher`. */
export interface ChainWatcherOptions<Record, Tx = undefined> extends LoopOptions {
  /** Names this watcher's checkpoint in the store. */
  id: string;
  provider: Provider;
  checkpointStore: CheckpointStore<Tx>;
  scan: Scan<Record>;
  /** Called at least once per record, one at a time. If it throws, the range is retried. */
  handle(record: NoInfer<Record>, context: HandleContext<NoInfer<Tx>>): unknown;
  /** Names a record that has no `eventId` field and is not a log. It must not depend on the record's position. */
  eventId?(record: NoInfer<Record>): string;
  /** Awaited before a rewind commits, at least once per reorg. */
  onReorg?(reorg: Reorg, context: { tx: NoInfer<Tx> }): unknown;
  /**
   * With a repeatable scan: called at least once when a reorg removed or changed an event. `handle` is called again
   * if it returns. After a crash it may name an event that `handle` never finished.
   */
  onRevert?(eventId: string, context: RevertContext<NoInfer<Tx>>): unknown;
  /** Text to keep, durably, until the record is final, and hand to `onRevert`. */
  memo?(record: NoInfer<Record>): string;
}

const storeError = "must have load and save methods";

const schema = z.object({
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
  memo: aFunction.optional(),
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
});

/** The loop's options, validated and with defaults filled in. */
export type Settings = Pick<z.output<typeof schema>, keyof LoopOptions | "id">;

export function parseSettings(options: unknown): Settings {
  return parseOptions("createChainWatcher", schema, options);
}
