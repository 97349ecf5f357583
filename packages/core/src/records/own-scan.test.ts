import { randomUUID } from "node:crypto";
import { repeatable, rpcProvider } from "chain-watcher";
import { testAddress } from "chain-watcher/testing";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { watchedChain } from "../../../../test/support/watcher.ts";
import { recognise } from "./recognise.ts";

const [ANN, BOB] = ["first invoice", "second invoice"].map(testAddress);

/** A shop whose scan asks only for open invoices, and returns records of its own shape. */
function invoiceShop() {
  const world = watchedChain({ finalityDepth: 100 });
  const shop = { ...world, open: new Set([ANN, BOB]), paid: new Map(), log: [], omit: () => false, fail: () => false };
  function scan({ fromBlock, toBlock }) {
    shop.log.push("scan");
    const inRange = world.chain
      .transfers()
      .filter(({ blockNumber }) => blockNumber >= fromBlock && blockNumber <= toBlock);
    const payments = inRange.filter((transfer) => shop.open.has(transfer.to) && !shop.omit(transfer));
    return payments.map(({ transactionHash, blockNumber, to }) => ({ transactionHash, blockNumber, to }));
  }
  function handle({ to }, { eventId }) {
    if (shop.fail(to)) throw new Error("the handler failed");
    if (shop.paid.has(eventId)) return;
    shop.paid.set(eventId, to);
    shop.open.delete(to);
  }
  function onRevert(eventId, { memo }) {
    shop.log.push("revert");
    shop.paid.delete(eventId);
    shop.open.add(memo);
  }
  shop.watch = (options) => world.watch({ scan, handle, onRevert, memo: ({ to }) => to, ...options });
  shop.pay = (...invoices) => {
    const transaction = world.chain.pay(...invoices.map((to) => ({ to, amount: 1 })));
    return { transaction, block: world.chain.mine(13) - 12 };
  };
  return shop;
}

test("its blocks are read again, and what it no longer asks for is no failure", async () => {
  const shop = invoiceShop();
  shop.pay(ANN);
  const { block } = shop.pay(BOB);
  shop.omit = ({ to }) => to === BOB;
  await shop.watch().catchUp();
  shop.omit = () => false;
  shop.chain.mine(200);
  const watcher = shop.watch();
  await watcher.catchUp();
  expect([...shop.paid.values()]).toEqual([ANN, BOB]);
  expect(watcher.status().verifiedBlock).toBeGreaterThanOrEqual(block);
  expect(shop.errors).toEqual([]);
});

test("the second payment of a batch keeps its id once the first is no longer asked for", async () => {
  const shop = invoiceShop();
  const { hash } = shop.pay(ANN, BOB).transaction;
  shop.fail = (to) => to === BOB;
  await expect(shop.watch().runOnce()).rejects.toMatchObject({ code: "HANDLER_FAILED" });
  shop.fail = () => false;
  await shop.watch().catchUp();
  expect(Object.fromEntries(shop.paid)).toEqual({ [`8453:${hash}:0`]: ANN, [`8453:${hash}:1`]: BOB });
});

test("an orphan is reverted before the replay, so that its invoice is asked for again", async () => {
  const shop = invoiceShop();
  const { transaction, block } = shop.pay(ANN);
  await shop.watch().catchUp();
  shop.log.length = 0;
  shop.reorg(block, () => shop.chain.reinclude(transaction));
  await shop.watch().catchUp();
  expect(shop.log.slice(0, 2)).toEqual(["revert", "scan"]);
  expect([...shop.paid.values()]).toEqual([ANN]);
});

test("what was committed of a failed block is reverted if that block goes, though the cursor stands", async () => {
  const shop = invoiceShop();
  const { block } = shop.pay(ANN, BOB);
  shop.fail = (to) => to === BOB;
  await expect(shop.watch().runOnce()).rejects.toThrow();
  shop.reorg(block);
  await shop.watch().catchUp();
  expect(shop.paid.size).toBe(0);
});

test("blocks that were read while an orphan's invoice looked paid are read twice more", async () => {
  const shop = invoiceShop();
  shop.chain.mine(30);
  await shop.watch().catchUp();
  const early = shop.chain.mine(5);
  const { transaction } = shop.pay(ANN, BOB);
  shop.fail = (to) => to === BOB;
  await expect(shop.watch().runOnce()).rejects.toThrow();
  shop.fail = () => false;
  // On a shorter fork, the orphan's height proves nothing until the cursor has passed the payment's new block.
  shop.chain.fork(early - 4);
  shop.chain.reinclude(transaction);
  shop.chain.mine(2);
  await shop.watch({ confirmations: 0 }).catchUp();
  shop.chain.mine(200);
  let omissions = 1;
  shop.omit = ({ to }) => to === ANN && omissions-- > 0;
  for (let run = 0; run < 2; run++) await shop.watch({ confirmations: 0 }).catchUp();
  expect([...shop.paid.values()].sort()).toEqual([ANN, BOB].sort());
});

test.for([
  ["its invoice's balance has changed", (scan) => scan({ invoice: { id: 7, due: 50 } })],
  ["a deploy has added a field", (scan) => scan({ invoice: { id: 7, due: 100 }, currency: "USDC" })],
  ["the scan has been declared repeatable", (scan) => repeatable(scan({ invoice: { id: 7, due: 100 } }))],
])("a record without a log index is known again after %s", async ([, laterScan]) => {
  const { chain, watch, payAndConfirm, handled, errors } = watchedChain();
  const { transaction, block: blockNumber } = payAndConfirm(50);
  const { hash: blockHash } = await chain.provider.request({ method: "eth_getBlockByNumber", params: [blockNumber] });
  const payment = { transactionHash: transaction.hash, blockNumber, blockHash, amount: 50 };
  const scan = (fields) => (range) => (range.fromBlock <= blockNumber ? [{ ...payment, ...fields }] : []);
  await watch({ scan: scan({ invoice: { id: 7, due: 100 } }) }).catchUp();
  chain.mine(6_100);
  await watch({ scan: laterScan(scan) }).catchUp();
  expect([handled.length, errors]).toEqual([1, []]);
});

test("a record with an id that the scan makes up each time is known again, beside a sibling that was left out", async () => {
  const { chain, watch, payAndConfirm, handled } = watchedChain();
  const { transaction, block } = payAndConfirm(50);
  const scanFor = (invoiceIds) => (range) => {
    const payments = invoiceIds.map((invoiceId) => ({
      id: randomUUID(),
      transactionHash: transaction.hash,
      invoiceId,
    }));
    return range.fromBlock <= block ? payments : [];
  };
  await watch({ scan: scanFor([2]) }).catchUp();
  chain.mine(6_100);
  await watch({ scan: scanFor([1, 2]) }).catchUp();
  expect(handled.map(({ eventId, invoiceId }) => [invoiceId, eventId.at(-1)])).toEqual([
    [2, "0"],
    [1, "1"],
  ]);
});

test("a value that follows a live rate holds up no second read", async () => {
  const { chain, watch, payAndConfirm, handled } = watchedChain({ finalityDepth: 100 });
  const { transaction, block } = payAndConfirm(5);
  let rate = 1;
  const record = () => ({ transactionHash: transaction.hash, blockNumber: block, amount: 5, fiat: { amount: rate++ } });
  const watcher = watch({
    scan: ({ fromBlock, toBlock }) => (fromBlock <= block && block <= toBlock ? [record()] : []),
  });
  for (let run = 0; run < 3; run++) {
    await watcher.catchUp();
    chain.mine(300);
  }
  expect([handled.length, watcher.status().verifiedBlock > block]).toEqual([1, true]);
});

test.each([0, 10_000])("an answer from a dead fork never reaches handle, %i blocks later", async (later) => {
  const { chain, watch, payAndConfirm, reorg, handled } = watchedChain();
  const { block } = payAndConfirm(1);
  const height = `0x${block.toString(16)}`;
  const dead = await chain.provider.request({
    method: "eth_getLogs",
    params: [{ fromBlock: height, toBlock: height }],
  });
  reorg(block);
  chain.mine(later);
  await expect(watch({ scan: () => dead }).runOnce()).rejects.toMatchObject({ code: "INCONSISTENT_ANSWER" });
  expect(handled).toEqual([]);
});

test("a long history is forgotten as it is read, however deep forks can go", async () => {
  const { chain, store, watch, handled } = watchedChain({ finalityDepth: 6_000 });
  const last = chain.mine(2_000);
  chain.mine(6_000);
  function* paymentsIn({ fromBlock, toBlock }) {
    for (let blockNumber = Number(fromBlock); blockNumber <= Math.min(Number(toBlock), last); blockNumber++) {
      for (const n of [0, 1, 2]) yield { transactionHash: `0x${blockNumber}${n}`, blockNumber };
    }
  }
  let most = 0;
  function save(id, checkpoint) {
    most = Math.max(most, checkpoint.events.length);
    store.save(id, checkpoint);
  }
  const scan = (range) => [...paymentsIn(range)];
  await watch({ scan, blockRange: 200, checkpointStore: { ...store, save } }).catchUp();
  expect(handled).toHaveLength(6_000);
  expect(most).toBeLessThanOrEqual(1_200);
});

test("a sibling that differs only in its invoice is a payment of its own", async () => {
  const { chain, watch, payAndConfirm, handled } = watchedChain();
  const { transaction, block } = payAndConfirm(50);
  const scanFor = (invoiceId) => (range) =>
    range.fromBlock <= block ? [{ transactionHash: transaction.hash, invoiceId }] : [];
  await watch({ scan: scanFor(1) }).catchUp();
  chain.mine(6_100);
  await watch({ scan: scanFor(2) }).catchUp();
  expect(handled.map(({ eventId }) => eventId.at(-1))).toEqual(["0", "1"]);
});

test("a key that the provider quotes back through the scan is not passed on", async () => {
  const { chain, watch } = watchedChain();
  const provider = { request: chain.provider.request, transport: { url: "https://rpc.example/v2/SECRETKEY123" } };
  const scan = () => Promise.reject(new Error("key SECRETKEY123 is over its quota"));
  chain.mine(20);
  const { message, cause } = await watch({ provider, scan })
    .runOnce()
    .catch((error) => error);
  expect(`${message} ${cause}`).toMatch(/^(?!.*SECRETKEY).*over its quota/);
});

test("a rescan finds its way below a range cap", async () => {
  const { chain, watch, startBlock } = watchedChain();
  const head = chain.mine(3_000);
  await watch({ scan: () => [] }).catchUp();
  let blocks = 0;
  function scan({ fromBlock, toBlock }) {
    if (toBlock - fromBlock >= 10) throw new Error("too many blocks");
    blocks += Number(toBlock - fromBlock) + 1;
    return [];
  }
  await watch({ scan, blockRange: 2_000 }).rescan({ fromBlock: startBlock, toBlock: head - 12 });
  expect(blocks).toBe(2_988);
});

test("a rescan that fails at first resolves only once it has read every block", async () => {
  const { chain, watch, startBlock } = watchedChain({ finalityDepth: 100 });
  const head = chain.mine(2_000);
  await watch({ scan: () => [] }).catchUp();
  let [failures, blocks] = [3, 0];
  function scan({ fromBlock, toBlock }) {
    if (failures-- > 0) throw new Error("unavailable");
    blocks += Number(toBlock - fromBlock) + 1;
    return [];
  }
  await watch({ scan, blockRange: 10_000 }).rescan({ fromBlock: startBlock, toBlock: head - 12 });
  expect(blocks).toBe(1_988);
});

test("a rescan gives up when its failure cannot be stored", async () => {
  const { chain, watch, store, startBlock } = watchedChain();
  const head = chain.mine(20);
  await watch({ scan: () => [] }).catchUp();
  let saves = 0;
  const save = (id, checkpoint) => (saves++ === 0 ? store.save(id, checkpoint) : Promise.reject(new Error("full")));
  const rescan = watch({ scan: () => [], checkpointStore: { ...store, save } }).rescan({
    fromBlock: startBlock,
    toBlock: head,
  });
  await expect(rescan).rejects.toMatchObject({ code: "STORE_FAILED" });
});

test("scheduled runs get below a 10-block cap within their five failures, and finish their second reads", async () => {
  const { chain, watch } = watchedChain({ finalityDepth: 100 });
  const head = chain.mine(300);
  const scan = ({ fromBlock, toBlock }) =>
    toBlock - fromBlock < 10 ? [] : Promise.reject(new Error("too many blocks"));
  await watch({ scan }).catchUp({ maxFailures: 5 });
  chain.mine(200);
  const watcher = watch({ scan });
  await watcher.catchUp({ maxFailures: 5 });
  expect(watcher.status().verifiedBlock).toBe(head - 12);
});

test("a range cap is found through rpcProvider's own errors too", async () => {
  const { chain, watch } = watchedChain();
  const server = await chain.node({ maxBlocks: 40 }).serve();
  onTestFinished(server.close);
  const provider = rpcProvider(server.url);
  const hex = (block) => `0x${block.toString(16)}`;
  const scan = ({ fromBlock, toBlock }) =>
    provider.request({ method: "eth_getLogs", params: [{ fromBlock: hex(fromBlock), toBlock: hex(toBlock) }] });
  const head = chain.mine(500);
  const watcher = watch({ provider, scan });
  await watcher.catchUp({ maxFailures: 10 });
  expect(watcher.status().cursor).toBe(head - 12);
});

function expectSteadyIds(answers) {
  const source = { marks: ({ name }) => ({ fingerprint: name, subject: name }) };
  const known = new Map();
  for (const answer of answers) {
    const found = answer.map((name, n) => ({ record: { name }, id: `1:0x1:${n}`, blockNumber: 1, blockHash: "0x1" }));
    recognise(found, [...known.values()], source);
    for (const { id, record, ...place } of found) {
      expect(id).toBe(known.get(record.name)?.id ?? id);
      known.set(record.name, { id, state: "handled", fingerprint: record.name, subject: record.name, ...place });
    }
    expect(new Set([...known.values()].map(({ id }) => id)).size).toBe(known.size);
  }
}

test("no payment changes its id or takes another's, whatever each answer holds", () => {
  const answers = fc.array(fc.shuffledSubarray(["a", "b", "c", "d", "e"]), { minLength: 1, maxLength: 6 });
  fc.assert(fc.property(answers, expectSteadyIds), { seed: 1 });
});
