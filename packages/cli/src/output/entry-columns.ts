import type { OutboxEntry } from "@chain-watcher/outbox";
import type { Columns } from "./print-rows.ts";
import { utcTime } from "./wording.ts";

export const amountOf = ({ transfer }: OutboxEntry): string | undefined => transfer.amountUSDC ?? transfer.amount;

/** A transfer's direction, marked if a reorg took it off the chain; or a correction's type. */
export function kindOf({ type, standing, transfer }: OutboxEntry): string {
  if (type !== "transfer") return type;
  return standing === "on-chain" ? transfer.direction : `${transfer.direction} (${standing})`;
}

const table: Columns<OutboxEntry> = {
  TIME: ({ transfer }) => utcTime(transfer.blockTimestamp),
  STATE: ({ state }) => state,
  KIND: kindOf,
  AMOUNT: amountOf,
  WALLET: ({ transfer }) => (transfer.direction === "outgoing" ? transfer.from : transfer.to),
  LABEL: ({ transfer }) => transfer.label,
  "EVENT ID": ({ eventId }) => eventId,
};

const fromEntry = ["eventId", "type", "revision", "state", "attempts", "standing"] as const;
const fromTransfer = [
  "direction",
  "amountAtomic",
  "from",
  "to",
  "label",
  "chainId",
  "token",
  "transactionHash",
  "logIndex",
  "blockNumber",
] as const;

const csv: Columns<OutboxEntry> = {
  ...Object.fromEntries(fromEntry.map((name) => [name, (entry: OutboxEntry) => entry[name]])),
  blockTime: ({ transfer }) => utcTime(transfer.blockTimestamp),
  amount: amountOf,
  ...Object.fromEntries(fromTransfer.map((name) => [name, ({ transfer }: OutboxEntry) => transfer[name]])),
};

export const entryColumns = { table, csv };
