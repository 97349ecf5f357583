// Sends a signed webhook for every USDC transfer of one wallet on Base. docs/configuration.md explains its variables.
//
//   npx tsx examples/usdc-webhook.ts            follows the chain until stopped
//   npx tsx examples/usdc-webhook.ts --once     scans one range and sends what is due
//   npx tsx examples/usdc-webhook.ts --secret   prints the secret that your receiver verifies with
//
// In a project that is not "type": "module", save it as usdc-webhook.mts.
import { parseArgs } from "node:util";
import { createUsdcWatcher } from "chain-watcher";
import { sqliteOutbox } from "chain-watcher/sqlite";
import { isAddress } from "viem";
import { z } from "zod";

const required = z.string("is required");
const whole = required.regex(/^\d+$/, "must be a whole number").transform(Number);
const variables = z.object({
  RPC_URL: required.regex(/^(http|ws)s?:\/\/./, "must be an HTTP(S) URL"), // add a wss:// one to hear of payments at once
  WEBHOOK_URL: required.regex(/^(https:\/\/.|http:\/\/(localhost|127\.0\.0\.1)\b)/, "must be HTTPS, or on loopback"),
  WATCH_ADDRESS: required.refine(isAddress, "must be an address, in lower case or with a valid checksum"),
  START_BLOCK: z.union([whole, z.literal("latest")], "must be a block number, or latest"),
  DB_PATH: z.string().default("watch.sqlite"),
  CONFIRMATIONS: z.union([whole, z.enum(["safe", "finalized"])], "must be a depth, safe or finalized").optional(),
  BATCH_SIZE: whole.pipe(z.number().min(1)).optional(),
  POLL_INTERVAL_MS: whole.pipe(z.number().min(1)).optional(),
  WEBHOOK_SECRET: z.string().startsWith("whsec_").optional(), // without it, one is made and kept in the database
  WEBHOOK_EVENTS: z
    .string()
    .transform((text) => text.split(","))
    .pipe(z.array(z.enum(["seen", "finalized"])))
    .optional(),
});

try {
  const { values: flags } = parseArgs({ options: { once: { type: "boolean" }, secret: { type: "boolean" } } });
  const env = variables.parse(process.env);

  const outbox = sqliteOutbox({ path: env.DB_PATH });
  const watcher = createUsdcWatcher({
    provider: env.RPC_URL.split(","),
    outbox,
    addresses: [env.WATCH_ADDRESS],
    startBlock: env.START_BLOCK,
    confirmations: env.CONFIRMATIONS,
    blockRange: env.BATCH_SIZE,
    pollIntervalMs: env.POLL_INTERVAL_MS,
    url: env.WEBHOOK_URL,
    secret: env.WEBHOOK_SECRET,
    events: env.WEBHOOK_EVENTS,
  });
  watcher.on("delivered", ({ eventId }) => console.log(`Delivered ${eventId}`));
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, watcher.stop);

  if (flags.secret) console.log(env.WEBHOOK_SECRET ?? (await outbox.secret()));
  else if (flags.once) await watcher.runOnce();
  else {
    await watcher.start();
    console.log(`Watching ${env.WATCH_ADDRESS}. Run with --secret to see the signing secret.`);
    await watcher.finished();
  }
  outbox.close();
} catch (error) {
  console.error(error instanceof z.ZodError ? z.prettifyError(error) : String(error));
  process.exit(1);
}
