// Receives the watcher's webhooks, and keeps a table of transfers that ends up equal to the chain however often,
// and in whatever order, the messages arrive. It listens on loopback: put your HTTPS proxy in front of it.
//
//   WEBHOOK_SECRET=whsec_… npx tsx examples/webhook-receiver.ts
//
// Several secrets are separated by commas. PORT (8080) and RECEIVER_DB_PATH (receiver.sqlite) are optional.
import type { IncomingMessage } from "node:http";
import { ChainWatcherError, verifyWebhook, type WebhookMessage } from "chain-watcher/webhook";
import { z } from "zod";
import { openDatabase } from "./common/database.ts";
import { listOf, port, readEnv } from "./common/env.ts";
import { Refusal, readBody, serveJson } from "./common/http.ts";
import { runProgram } from "./common/program.ts";

const variables = z.object({
  WEBHOOK_SECRET: listOf(
    z.string().regex(/^whsec_[A-Za-z0-9+/]{32,86}={0,2}$/, "must be the watcher's whsec_… secret"),
  ),
  PORT: port.default(8080),
  RECEIVER_DB_PATH: z.string().default("receiver.sqlite"),
});

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS transfers (
    transfer_id TEXT UNIQUE, -- the same even if the watcher's database is restored or replaced
    event_id TEXT NOT NULL,
    revision INTEGER NOT NULL,
    reverted INTEGER NOT NULL,
    direction TEXT NOT NULL,
    token TEXT NOT NULL,
    sender TEXT NOT NULL,
    recipient TEXT NOT NULL,
    amount_atomic TEXT NOT NULL -- text, because a token amount can exceed 64 bits
  ) STRICT;
  CREATE INDEX IF NOT EXISTS transfers_by_event ON transfers (event_id)`;

// A message that version 0.1 first attempted has no transferId, and then the eventId decides.
const KNOWN_ROW = `
  SELECT rowid FROM transfers
  WHERE transfer_id = @transferId OR (event_id = @eventId AND (transfer_id IS NULL OR @transferId IS NULL))`;

// The highest revision wins. This one rule drops duplicates and puts corrections in order.
const KEEP_NEWEST = `
  INSERT INTO transfers (rowid, transfer_id, event_id, revision, reverted, direction, token, sender, recipient, amount_atomic)
  VALUES ((${KNOWN_ROW}), @transferId, @eventId, @revision, @reverted, @direction, @token, @from, @to, @amountAtomic)
  ON CONFLICT DO UPDATE SET
    transfer_id = coalesce(@transferId, transfer_id), revision = @revision, reverted = @reverted, amount_atomic = @amountAtomic
  WHERE @revision > revision`;

async function verify(request: IncomingMessage, secret: string[]): Promise<WebhookMessage> {
  if (request.method !== "POST") throw new Refusal(405, "Webhooks are sent with POST.");
  try {
    return verifyWebhook({ body: await readBody(request), headers: request.headers, secret });
  } catch (error) {
    const invalid = error instanceof ChainWatcherError && error.code === "INVALID_WEBHOOK";
    throw invalid ? new Refusal(400, error.message) : error;
  }
}

await runProgram(async (stopping) => {
  const env = readEnv(variables);
  const db = openDatabase(env.RECEIVER_DB_PATH, SCHEMA);
  const keepNewest = db.prepare(KEEP_NEWEST);

  async function receive(request: IncomingMessage) {
    const message = await verify(request, env.WEBHOOK_SECRET);
    if (message.type === "ping") return { status: 200, body: { applied: false } };
    const { type } = message;
    const transfer = message.type === "transfer" ? message : message.original;
    const row = { transferId: null, ...transfer, reverted: Number(type === "transfer.reverted") };
    // Stored before the answer: a 2xx tells the watcher that it need never send this message again. A hint is never stored.
    const applied =
      message.type !== "transfer.seen" && keepNewest.run({ ...row, revision: message.revision }).changes > 0;

    const amount = transfer.amountUSDC ? `${transfer.amountUSDC} USDC` : `${transfer.amount} of ${transfer.token}`;
    const origin = `${transfer.direction}, tx ${transfer.transactionHash.slice(0, 10)}…, block ${transfer.blockNumber}`;
    const isRepeat = !applied && type !== "transfer.seen" && type !== "transfer.finalized";
    console.log(`${type.padEnd(18)} ${amount.padStart(14)}  ${origin}${isRepeat ? "  (already known: ignored)" : ""}`);
    return { status: 200, body: { applied } };
  }

  await serveJson(env.PORT, receive, stopping);
  db.close();
});
