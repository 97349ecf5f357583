import { join } from "node:path";
import { createUsdcWatcher } from "chain-watcher";
import { sqliteOutbox } from "chain-watcher/sqlite";
import { createTestChain, testAddress } from "chain-watcher/testing";
import { expect, onTestFinished, test } from "vitest";
import { chainBooks, revisedBooks } from "../../../test/support/books.ts";
import { serveReceiver } from "../../../test/support/receiver.ts";
import { scratchFolder } from "../../../test/support/scratch.ts";

const shop = testAddress("shop");

async function setUp() {
  const chain = createTestChain();
  const receiver = await serveReceiver();
  const path = join(scratchFolder(), "watch.sqlite");
  const startBlock = chain.head + 1;
  function open(options = {}) {
    const outbox = sqliteOutbox({ path });
    const { url, secret } = receiver;
    const base = {
      provider: chain.provider,
      outbox,
      addresses: [shop],
      startBlock,
      url,
      secret,
      pollIntervalMs: 10,
      logger: {},
    };
    const watcher = createUsdcWatcher({ ...base, ...options });
    onTestFinished(() => watcher.stop().then(outbox.close));
    return { watcher, outbox };
  }
  return { chain, receiver, open };
}

test("delivers a payment, its revert and its return, with no further wiring", async () => {
  const { chain, receiver, open } = await setUp();
  const { watcher } = open();
  const payment = chain.pay({ to: shop, amount: 1_500_000 });
  const block = chain.mine();
  chain.mine(12);
  await watcher.catchUp();
  chain.fork(block);
  chain.mine(14);
  await watcher.catchUp();
  chain.reinclude(payment);
  chain.mine(13);
  await watcher.catchUp();

  expect(receiver.accepted.map(({ type }) => type)).toEqual(["transfer", "transfer.reverted", "transfer.restored"]);
  expect(revisedBooks(receiver.accepted)).toEqual(chainBooks(chain, [shop]));
  expect(await watcher.reconcile()).toMatchObject({ outcome: "ok", checked: 1 });
});

test("a run with a deadline delivers before it has reached the head", async () => {
  const { chain, receiver, open } = await setUp();
  chain.pay({ to: shop, amount: 1 });
  const block = chain.mine();
  chain.mine(50_000);
  chain.provider.intercept = ({ method, params }, serve) =>
    method === "eth_getLogs" && Number(params[0].fromBlock) > block ? new Promise(() => {}) : serve();
  const deadline = new AbortController();
  const running = open().watcher.catchUp({ signal: deadline.signal });
  await expect.poll(() => receiver.accepted.length).toBe(1);
  deadline.abort();
  await expect(running).rejects.toMatchObject({ code: "STOPPED" });
});
