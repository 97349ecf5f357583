import { memoryAddressBook, rpcProvider, usdcBaseScan } from "chain-watcher";
import { testAddress } from "chain-watcher/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { SHOP, watchedChain } from "../../../../test/support/watcher.ts";

const HOUR_MS = 3_600_000;
const strangersHash = (index) => `0x${index.toString(16).padStart(64, "0")}`;

function hints(watcher) {
  const seen = [];
  watcher.on("seen", (hint) => seen.push(hint));
  return seen;
}

async function overSocket(behaviour = {}) {
  const world = watchedChain({ blockTimeMs: 10 });
  const node = world.chain.node(behaviour);
  const server = await node.serve();
  onTestFinished(server.close);
  return { ...world, node, provider: rpcProvider([server.url, server.wsUrl]) };
}

test("a payment is seen, confirmed and final under one id, and a reverted one is never final", async () => {
  const { chain, watch, handled, reorg } = watchedChain({ finalityDepth: 100 });
  const [onFinal, onVerified] = [vi.fn(), vi.fn()];
  const watcher = watch({ onFinal, onVerified, memo: ({ amountAtomic }) => amountAtomic });
  const seen = hints(watcher);
  await watcher.start();
  chain.pay({ to: SHOP, amount: 1 });
  chain.mine();
  chain.pay({ to: SHOP, amount: 2 });
  const block = chain.mine();
  await expect.poll(() => seen.length).toBe(2);
  expect(handled).toEqual([]);
  chain.mine(12);
  await expect.poll(() => handled.map(({ eventId }) => eventId)).toEqual(seen.map(({ eventId }) => eventId));
  reorg(block);
  const verified = chain.mine(200) - 100;
  const last = { blockNumber: verified, blockTimestamp: chain.timestampAt(verified) };
  await expect.poll(() => onVerified.mock.lastCall?.[0]).toEqual(last);
  expect(onFinal.mock.calls).toEqual([[seen[0].eventId, { memo: "1", tx: undefined }]]);
});

test("a failing onFinal is called again, and keeps verifiedBlock back meanwhile", async () => {
  const { chain, watch, payAndConfirm } = watchedChain({ finalityDepth: 100 });
  const onFinal = vi.fn().mockRejectedValueOnce(new Error("down"));
  const watcher = watch({ onFinal });
  const { block } = payAndConfirm(1);
  await watcher.catchUp();
  chain.mine(200);
  await watcher.catchUp();
  expect(watcher.status().verifiedBlock).toBeLessThan(block);
  await watcher.catchUp();
  expect(onFinal).toHaveBeenCalledTimes(2);
});

test("a push is seen at once and handled when it is confirmed, not a poll later", async () => {
  const { chain, watch, provider, node, amounts } = await overSocket();
  const watcher = watch({ provider, pollIntervalMs: HOUR_MS });
  const seen = hints(watcher);
  await watcher.start();
  await expect.poll(() => node.calls.eth_subscribe).toBe(2);
  chain.pay({ to: SHOP, amount: 1 });
  chain.mine();
  await expect.poll(() => seen.length).toBe(1);
  chain.mine(12);
  await expect.poll(amounts).toEqual(["1"]);
});

test("a mute socket loses nothing, and is replaced", async () => {
  const { watch, provider, node, payAndConfirm, amounts } = await overSocket({ mute: true });
  await watch({ provider }).start();
  await expect.poll(() => node.calls.eth_subscribe).toBe(2);
  let paid = 0;
  await expect.poll(() => payAndConfirm(++paid) && node.calls.eth_subscribe).toBeGreaterThan(2);
  await expect.poll(() => amounts().length).toBe(paid);
});

describe("checkTransaction", () => {
  test.for([
    ["a built-in scan", () => ({})],
    ["an own scan", (chain) => ({ scan: () => chain.transfers() })],
  ])("follows a payment through the stages with %s, and credits nothing", async ([, optionsFor]) => {
    const { chain, watch, handled, store } = watchedChain({ finalityDepth: 100 });
    const watcher = watch(optionsFor(chain));
    const { hash } = chain.pay({ to: SHOP, amount: 7 });
    const checks = [await watcher.checkTransaction(hash)];
    for (const blocks of [4, 9, 100]) {
      chain.mine(blocks);
      checks.push(await watcher.checkTransaction(hash.toUpperCase().replace("X", "x")));
    }
    expect(checks).toMatchObject([
      { stage: "unknown", events: [] },
      { stage: "seen", confirmations: 3, events: [{ record: { amountAtomic: "7" } }] },
      { stage: "confirmed", confirmations: 12 },
      { stage: "final" },
    ]);
    expect([handled, store.load("test")]).toEqual([[], undefined]);
  });

  test("hastens a running watcher, and gives the id that handle will get", async () => {
    const { chain, watch, handled } = watchedChain();
    const watcher = watch({ pollIntervalMs: HOUR_MS });
    await watcher.start();
    const { hash } = chain.pay({ to: testAddress("stranger"), amount: 1 }, { to: SHOP, amount: 2 });
    chain.mine(13);
    const { events } = await watcher.checkTransaction(hash);
    await expect.poll(() => handled).toMatchObject(events.map(({ eventId }) => ({ eventId, amountAtomic: "2" })));
    expect(events).toHaveLength(1);
  });

  test("refuses a flood, and what is not a hash", async () => {
    const { chain, watch } = watchedChain();
    const watcher = watch();
    const checks = Array.from({ length: 2_000 }, (_, index) => watcher.checkTransaction(strangersHash(index)));
    const refusals = (await Promise.allSettled(checks)).filter(({ reason }) => reason?.code === "BUSY");
    expect(refusals.length + chain.provider.calls.eth_getTransactionReceipt).toBe(2_000);
    expect(chain.provider.calls.eth_getTransactionReceipt).toBeLessThan(100);
    await expect(watcher.checkTransaction("0x12")).rejects.toThrow(/64 hex digits/);
  });
});

test("a backfill that is stuck does not keep other payments from becoming final", async () => {
  const { chain, watch, payAndConfirm, startBlock } = watchedChain({ finalityDepth: 100 });
  const [addressBook, onFinal, late] = [memoryAddressBook(), vi.fn(), testAddress("late")];
  const scan = usdcBaseScan({ provider: chain.provider, addresses: [SHOP], addressBook, direction: "incoming" });
  const watcher = watch({ scan, onFinal });
  payAndConfirm(1);
  await watcher.start();
  chain.provider.intercept = ({ method, params }, serve) => {
    const isBackfill = method === "eth_getLogs" && !JSON.stringify(params).includes(SHOP.slice(2));
    return isBackfill ? [{ malformed: true }] : serve();
  };
  await addressBook.add(late, { fromBlock: startBlock });
  await expect.poll(() => watcher.status().jobs).toMatchObject([{ kind: "backfill" }]);
  chain.mine(200);
  await expect.poll(() => onFinal.mock.calls.length).toBe(1);
  expect(watcher.status().jobs).toMatchObject([{ kind: "backfill" }]);
});
