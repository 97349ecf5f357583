// The USDC webhook watcher from end to end, on a local chain. It needs no account and no network.
import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { parseUnits } from "viem";
import { startLocalBase } from "../anvil/local-base.ts";
import { checkBooks } from "./check-books.ts";
import { startExample } from "./example-process.ts";

const CONFIRMATIONS = 12;
const BLOCK_MS = 200;
const usdc = (amount: string) => parseUnits(amount, 6);

let steps = 0;
const step = (title: string) => console.log(`\n${++steps}. ${title}`);
const tell = (actor: string, text: string) => console.log(`   ${actor.padEnd(8)} ${text}`);

async function setUp(folder: string) {
  const chain = await startLocalBase();
  tell("chain", "anvil runs as Base (chain 8453), with an ERC-20 at USDC's address");

  const WEBHOOK_SECRET = `whsec_${randomBytes(32).toString("base64")}`;
  const books = join(folder, "receiver.sqlite");
  const receiverEnv = { WEBHOOK_SECRET, PORT: "0", RECEIVER_DB_PATH: books };
  const receiver = startExample("webhook-receiver.ts", receiverEnv, (line) => {
    if (line.startsWith("transfer")) tell("webhook", line);
  });
  const WEBHOOK_URL = (await receiver.printed(/^Listening on /)).text.replace("Listening on ", "");
  tell("receiver", "examples/webhook-receiver.ts verifies each webhook's signature, then stores it");

  const watcherEnv = {
    RPC_URL: `${chain.url},${chain.url.replace("http", "ws")}`,
    WEBHOOK_URL,
    WEBHOOK_SECRET,
    WATCH_ADDRESS: chain.shop,
    START_BLOCK: String((await chain.head()) + 1),
    DB_PATH: join(folder, "watch.sqlite"),
  };
  const startWatcher = (env: Record<string, string>) => startExample("usdc-webhook.ts", { ...watcherEnv, ...env });
  const webhook = (type: string, amount: string) => receiver.printed(new RegExp(`^${type} +${amount}`));
  return { chain, books, receiver, startWatcher, webhook };
}

/** Makes one payment while blocks come in real time, and measures from its block to each webhook. */
async function timeStages({ chain, webhook }: Awaited<ReturnType<typeof setUp>>): Promise<void> {
  tell("chain", `Alice pays 25.00 USDC. A block comes every ${BLOCK_MS} ms, as on Base`);
  await setTimeout(BLOCK_MS);
  await chain.usdc.pay(chain.shop, usdc("25.00"), chain.alice);
  const paidAt = performance.now();
  const stopMining = chain.mineEvery(BLOCK_MS);
  const delayOf = async (type: string) =>
    `${(((await webhook(type, "25.00")).at - paidAt) / 1000).toFixed(2)} s`.padStart(7);
  const report = [
    `seen      after ${await delayOf("transfer.seen")}  in a block: tell the customer, and credit nothing`,
    `confirmed after ${await delayOf("transfer")}  ${CONFIRMATIONS} blocks deep: credit it`,
    `final     after ${await delayOf("transfer.finalized")}  beyond any reorg (on Base, about 20 minutes)`,
  ];
  await stopMining();
  console.log(`\n   ${report.join("\n   ")}`);
}

async function runDemo(folder: string): Promise<void> {
  step("A shop starts watching its wallet");
  const world = await setUp(folder);
  const { chain, books, receiver, startWatcher, webhook } = world;
  const { shop } = chain;
  const confirm = () => chain.mine(1 + CONFIRMATIONS);
  const watcher = startWatcher({ WEBHOOK_EVENTS: "seen,finalized", POLL_INTERVAL_MS: "1000" });
  await watcher.printed(/^Watching/);
  tell("watcher", `examples/usdc-webhook.ts watches ${shop}`);
  tell("watcher", "listens on a WebSocket, and polls every second beneath it");

  step("A payment is seen, then confirmed, then final");
  await timeStages(world);

  step("The watcher crashes, and money moves while it is down");
  await watcher.kill();
  tell("watcher", "killed with kill -9");
  tell("chain", "Bob pays 12.75, and the shop refunds Alice 4.50");
  await chain.usdc.pay(shop, usdc("12.75"), chain.bob);
  await chain.usdc.pay(chain.alice, usdc("4.50"), shop);
  await confirm();
  tell("watcher", "started again on the same database, now to report only what is confirmed");
  const restarted = startWatcher({ POLL_INTERVAL_MS: "100" });
  await Promise.all([webhook("transfer", "12.75"), webhook("transfer", "4.50")]);

  step("A reorg removes two payments that were already reported");
  tell("chain", "Alice pays 60.00, and Bob 99.00");
  const alicePaysAgain = await chain.keep(await chain.usdc.pay(shop, usdc("60.00"), chain.alice));
  await chain.usdc.pay(shop, usdc("99.00"), chain.bob);
  const block = await confirm();
  await Promise.all([webhook("transfer", "60.00"), webhook("transfer", "99.00")]);
  tell("chain", `Block ${block} and all after it are replaced: neither payment happened`);
  await chain.reorg(block);
  await Promise.all([webhook("transfer.reverted", "60.00"), webhook("transfer.reverted", "99.00")]);
  tell("chain", "Alice's transaction is mined again. Bob's never is");
  await alicePaysAgain();
  await confirm();
  await webhook("transfer.restored", "60.00");

  step("The receiver's books are checked against the chain");
  await Promise.all([restarted.kill(), receiver.kill()]);
  for (const line of checkBooks(books, await chain.usdc.balanceOf(shop))) console.log(`   ${line}`);
  console.log("\nThey match: no payment was lost, and none was credited twice.");
  console.log("To watch a wallet of your own, read docs/webhooks.md.");
}

const folder = mkdtempSync(join(tmpdir(), "chain-watcher-demo-"));
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(1));
process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
try {
  await runDemo(folder);
  process.exit(0);
} catch (error) {
  console.error(`\nThe demo failed. ${error instanceof Error ? error.message : error}`);
  process.exit(1);
}
