import { z } from "zod";

const hex = (bytes: number) => z.string().regex(new RegExp(`^0x[0-9a-f]{${2 * bytes}}$`));
const decimal = z.string().regex(/^\d+(\.\d+)?$/);
const count = z.int().nonnegative();

/** A `transfer` webhook. Native USDC carries `amountUSDC`; any other token carries `amount` and `decimals`. */
export const transferMessageSchema = z.object({
  type: z.literal("transfer"),
  eventId: z.string(),
  revision: z.literal(0),
  chainId: count,
  token: hex(20),
  from: hex(20),
  to: hex(20),
  direction: z.enum(["incoming", "outgoing", "self", "internal"]),
  amountAtomic: z.string().regex(/^\d+$/),
  amountUSDC: decimal.optional(),
  amount: decimal.optional(),
  decimals: count.optional(),
  label: z.string().optional(),
  transactionHash: hex(32),
  logIndex: count,
  blockNumber: count,
  blockHash: hex(32),
  blockTimestamp: count,
});

/** A `transfer.reverted` or `transfer.restored` webhook. It has no amount of its own, so that none is credited twice. */
export const correctionMessageSchema = z.object({
  type: z.enum(["transfer.reverted", "transfer.restored"]),
  eventId: z.string(),
  revision: z.int().positive(),
  original: transferMessageSchema,
});

/** Any webhook that the watcher sends. */
export const webhookMessageSchema = z.discriminatedUnion("type", [transferMessageSchema, correctionMessageSchema]);

/** A `transfer` webhook. */
export type TransferMessage = z.infer<typeof transferMessageSchema>;
/** A `transfer.reverted` or `transfer.restored` webhook. */
export type CorrectionMessage = z.infer<typeof correctionMessageSchema>;
/** Any webhook that the watcher sends. */
export type WebhookMessage = TransferMessage | CorrectionMessage;
