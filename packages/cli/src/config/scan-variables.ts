import type { LoopOptions } from "@chain-watcher/core";
import { type AddressInput, addressProblem } from "@chain-watcher/evm";
import { z } from "zod";
import { CommandError } from "../exit-code.ts";
import { chainVariables } from "./chain-variables.ts";
import { chainId } from "./chains.ts";
import { env } from "./env.ts";
import type { Config } from "./read-config.ts";
import { checkedBy, either, integer, milliseconds, oneOf, required, splitList } from "./value-types.ts";

export const address = z.string().superRefine(checkedBy(addressProblem));

export const addressList = required("addresses separated by commas, unless WATCH_ADDRESS_FILE is set")
  .transform(splitList)
  .pipe(z.array(address).min(1, "must name an address"));

/** A file makes the list optional. */
export const unlessFile = <List extends z.ZodType>(list: List) => (env.WATCH_ADDRESS_FILE ? list.optional() : list);

const addressFile = z.string().transform(async (path, context): Promise<AddressInput[]> => {
  const { readAddressFile } = await import("../addresses/read-address-file.ts");
  try {
    return await readAddressFile(path, { address: env.WATCH_ADDRESS_COLUMN, label: env.WATCH_LABEL_COLUMN });
  } catch (error) {
    if (!(error instanceof CommandError)) throw error;
    context.addIssue(`cannot be used. ${error.message.replaceAll("\n", "\n    ")}`);
    return z.NEVER;
  }
});

export const startBlock = either(integer(0), oneOf("latest"), 'a block number, or "latest"');

/** What both watchers scan, and how. */
export const scanVariables = {
  ...chainVariables,
  WATCH_ADDRESS: unlessFile(addressList),
  WATCH_ADDRESS_FILE: addressFile.default([]),
  START_BLOCK: startBlock.optional(),
  CHAIN: chainId.optional(),
  CONFIRMATIONS: either(integer(0), oneOf("safe", "finalized"), 'a number of blocks, "safe" or "finalized"').optional(),
  BATCH_SIZE: integer(1).optional(),
  POLL_INTERVAL_MS: milliseconds.optional(),
  FINALITY_DEPTH: integer(1).optional(),
  REORG_REWIND: integer(0).optional(),
  ON_REORG: oneOf("rewind", "halt").optional(),
};

type ScanConfig = Config<typeof scanVariables>;

export const watchedAddresses = (config: ScanConfig): AddressInput[] =>
  config.WATCH_ADDRESS_FILE.concat(config.WATCH_ADDRESS ?? []);

/** What is unset is left to the library's defaults. */
export const loopOptions = (config: ScanConfig): LoopOptions => ({
  startBlock: config.START_BLOCK,
  confirmations: config.CONFIRMATIONS,
  blockRange: config.BATCH_SIZE,
  pollIntervalMs: config.POLL_INTERVAL_MS,
  finalityDepth: config.FINALITY_DEPTH,
  reorgRewind: config.REORG_REWIND,
  reorgPolicy: config.ON_REORG,
});
