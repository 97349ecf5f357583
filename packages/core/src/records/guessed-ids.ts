import type { ChainReader } from "../adapters/chain-reader.ts";
import type { Ledger } from "../memory/ledger.ts";
import { ChainWatcherError, hasCode } from "../support/errors.ts";
import type { Found } from "./describe-records.ts";
import { isLogId, stemOf } from "./event-id.ts";
import { keysOf } from "./plan-tasks.ts";

interface Parts {
  ledger: Pick<Ledger<unknown>, "checkpoint" | "find">;
  chain: Pick<ChainReader, "receipt">;
}

/**
 * A scan with state may return other siblings now than when their ids were given out. Once those are forgotten, a
 * record's id is certain only if its transaction has no other log that it could be mistaken for.
 */
export async function refuseGuessedIds({ ledger, chain }: Parts, found: Found<unknown>[], signal: AbortSignal) {
  const { forgottenThrough = -1 } = ledger.checkpoint;
  const old = found.filter(({ record, blockNumber, earliest = blockNumber }) => {
    return earliest <= forgottenThrough && Object(record).eventId === undefined;
  });
  if (old.length === 0) return;
  const known = (await ledger.find({ keys: keysOf(old) })).filter(({ state }) => state !== "past");
  const remembered = new Set(known.map(({ id }) => stemOf(id)));
  for (const item of old.filter(({ id }) => !remembered.has(stemOf(id)))) {
    const { transactionHash } = Object(item.record);
    const receipt = await chain.receipt(transactionHash, signal).catch((error) => {
      if (!hasCode(error, "INVALID_OPTIONS")) throw error;
    });
    if (receipt && (receipt.blockNumber > forgottenThrough || siblingsIn(receipt.logs, item) <= 1)) continue;
    const message = `Transaction ${transactionHash}, in block ${receipt?.blockNumber ?? item.blockNumber}, may hold several payments, and the ids that they were given are forgotten. Compare it with your books by hand, and rescan the blocks around it. A scan that depends only on the chain can be declared repeatable() instead.`;
    throw new ChainWatcherError("INVALID_OPTIONS", message, { settings: ["scan"] });
  }
}

function siblingsIn(logs: unknown, { id, record }: Found<unknown>): number {
  const nameOf = (log: unknown) => `${Object(log).address} ${Object(log).topics}`.toLowerCase();
  return [logs].flat().filter((log) => !isLogId(id) || nameOf(log) === nameOf(record)).length;
}
