import { join } from "node:path";
import { memoryAddressBook, usdcBaseScan } from "chain-watcher";
import { sqliteCheckpointStore } from "chain-watcher/sqlite";
import { expect, test, vi } from "vitest";
import { scratchFolder } from "../../../../test/support/scratch.ts";
import { SHOP, watchedChain } from "../../../../test/support/watcher.ts";

async function paidAndHandled(options = {}, chainOptions = {}) {
  const world = watchedChain(chainOptions);
  const log = [];
  const watch = (more = {}) =>
    world.watch({
      handle: ({ amountAtomic }, { eventId }) => void log.push(["handle", eventId, amountAtomic]),
      onRevert: (eventId, { memo }) => void log.push(["revert", eventId, memo]),
      memo: ({ amountAtomic }) => `was ${amountAtomic}`,
      ...options,
      ...more,
    });
  world.chain.mine(50);
  await watch().catchUp();
  const payment = world.payAndConfirm(5);
  await watch().catchUp();
  return { ...world, ...payment, watch, log, id: log[0][1] };
}

//  … 50 ─ 51(pay) ─ … 63
//      └─ 51' ─ … 64'
test("a dropped payment is reverted, and handled again if it returns", async () => {
  const { chain, watch, reorg, reorgs, block, transaction, log, id } = await paidAndHandled();
  reorg(block);
  await watch().catchUp();
  expect(reorgs).toEqual([{ fromBlock: BigInt(block - 12), toBlock: BigInt(block), orphanedEventIds: [id] }]);
  chain.reinclude(transaction);
  chain.mine(13);
  await watch().catchUp();
  expect(log).toEqual([
    ["handle", id, "5"],
    ["revert", id, "was 5"],
    ["handle", id, "5"],
  ]);
});

//  … 50 ─ 51(pay) ─ … 63
//      └─ 51' ─ … 64' ─ 65'(pay) ─ … 77'
test("a running watcher notices a reorg before it handles a later payment", async () => {
  const { watch, reorg, payAndConfirm, block, log } = await paidAndHandled();
  await watch({ onReorg: () => void log.push(["reorg"]) }).start();
  reorg(block);
  payAndConfirm(7);
  await expect.poll(() => log.length).toBeGreaterThan(1);
  expect(log[1]).toEqual(["reorg"]);
});

//  … 50 ─ 51(pay) ─ … 63
//      └─ 51'(other, pay) ─ … 64'
test("a moved payment keeps its id and is not reverted", async () => {
  const { chain, watch, reorg, block, transaction, log, id } = await paidAndHandled();
  reorg(block, () => [chain.emit({ address: SHOP, topics: [], data: "0x" }), chain.reinclude(transaction)]);
  await watch().catchUp();
  expect(log).toEqual([
    ["handle", id, "5"],
    ["handle", id, "5"],
  ]);
});

test("a payment that comes back with another amount is reverted first", async () => {
  const { chain, watch, reorg, block, transaction, log, id } = await paidAndHandled();
  reorg(block, () => chain.reinclude(transaction, { to: SHOP, amount: 6 }));
  await watch().catchUp();
  expect(log.slice(1)).toEqual([
    ["revert", id, "was 5"],
    ["handle", id, "6"],
  ]);
});

test("a payment that was handled just before a crash is still reverted", async () => {
  const { watch, payAndConfirm, reorg } = watchedChain();
  const { block } = payAndConfirm(5);
  const onRevert = vi.fn();
  const handle = vi.fn().mockRejectedValue(new Error("killed after crediting"));
  await expect(watch({ handle, onRevert }).runOnce()).rejects.toThrow("killed");
  reorg(block);
  await watch({ onRevert }).catchUp();
  expect(onRevert.mock.calls.map(([id]) => id)).toEqual([handle.mock.calls[0][1].eventId]);
});

test("a failing onReorg holds the rewind back until it succeeds", async () => {
  const onReorg = vi.fn().mockRejectedValueOnce(new Error("busy"));
  const { watch, reorg, block, store } = await paidAndHandled({ onReorg });
  reorg(block);
  await expect(watch().runOnce()).rejects.toMatchObject({ code: "HANDLER_FAILED" });
  expect(store.load("test").blockNumber).toBe(block);
  await watch().runOnce();
  expect(onReorg).toHaveBeenCalledTimes(2);
});

test("reorgRewind replays further back, and marks what did not move as a duplicate", async () => {
  const { chain, watch, payAndConfirm, reorg, reorgs, handled } = watchedChain();
  chain.mine(50);
  payAndConfirm(1);
  const watcher = watch({ reorgRewind: 30 });
  await watcher.catchUp();
  const cursor = chain.mine() - 12;
  await watcher.catchUp();
  reorg(cursor);
  await watcher.catchUp();
  expect(reorgs).toEqual([{ fromBlock: BigInt(cursor - 29), toBlock: BigInt(cursor), orphanedEventIds: [] }]);
  expect(handled.map(({ duplicate }) => duplicate)).toEqual([false, true]);
});

test("a lower head or a missing block is lag, not a reorg", async () => {
  const { chain, watch, reorgs, log, block } = await paidAndHandled();
  chain.provider.lagBlocks = 40;
  const watcher = watch();
  await watcher.catchUp();
  expect([reorgs.length, log.length, watcher.status().cursor]).toEqual([0, 1, block]);
});

test("a reorg during the scan commits nothing", async () => {
  const { chain, watch, reorg, startBlock, store, handled } = watchedChain();
  chain.mine(20);
  const scan = () => {
    reorg(startBlock + 3);
    return [{ eventId: "from the old fork" }];
  };
  await expect(watch({ scan }).runOnce()).rejects.toMatchObject({ code: "INCONSISTENT_ANSWER" });
  expect([store.load("test"), handled]).toEqual([undefined, []]);
});

test("a halt survives a restart, until an operator rewinds", async () => {
  const { watch, reorg, block, store, log, id } = await paidAndHandled({ reorgPolicy: "halt" });
  reorg(block);
  await expect(watch().catchUp()).rejects.toThrow(/rewind --to/);
  await expect(watch().catchUp()).rejects.toMatchObject({ code: "REORG_HALTED" });
  await expect(watch().rewind(block + 1)).rejects.toThrow(/skip blocks/);
  await watch().rewind(block);
  await watch().catchUp();
  expect(log.slice(1)).toEqual([["revert", id, "was 5"]]);
  expect(store.load("test").halted).toBeUndefined();
});

test.for([
  ["the finalized tag", true],
  ["finalityDepth", false],
])("a reorg below %s is fatal", async ([, tags]) => {
  const { chain, watch, reorg, block } = await paidAndHandled({ finalityDepth: 100 }, { finalityDepth: 100 });
  chain.provider.tags = tags;
  chain.mine(1_200);
  await watch().catchUp();
  reorg(block);
  await expect(watch().catchUp()).rejects.toMatchObject({ code: "REORG_BELOW_FINALITY", retryable: false });
  await expect(watch().rewind(chain.head - 13)).rejects.toThrow(/replaced too/);
  await watch().rewind(block - 1);
  await expect(watch().catchUp()).resolves.toBeUndefined();
});

test("a rewind that the leader refuses fails for whoever asked", async () => {
  const path = join(scratchFolder(), "watch.sqlite");
  const [mine, theirs] = [0, 1].map(() => sqliteCheckpointStore({ path }));
  const { chain, watch, reorg, block } = await paidAndHandled({ checkpointStore: mine }, { finalityDepth: 100 });
  chain.mine(1_200);
  await watch().catchUp();
  await watch({ pollIntervalMs: 600_000 }).start();
  reorg(block);
  await expect(watch({ checkpointStore: theirs }).rewind(chain.head - 13)).rejects.toThrow(/replaced too/);
});

test("a reorg that became final while the watcher was down is corrected", async () => {
  const { chain, watch, reorg, block, log, id } = await paidAndHandled();
  reorg(block);
  chain.mine(20_000);
  await watch().catchUp();
  expect(log.slice(1)).toEqual([["revert", id, "was 5"]]);
});

test("an operator's rewind that would stop short of the fork goes on to the anchor before it", async () => {
  const { chain, watch, reorg, block, log, id } = await paidAndHandled({ reorgPolicy: "halt" });
  const paidAt = chain.pay({ to: SHOP, amount: 6 }) && chain.mine(30) - 29;
  await watch().catchUp();
  reorg(paidAt);
  const watcher = watch();
  await watcher.rewind(paidAt + 3);
  expect(watcher.status().cursor).toBe(block);
  await watcher.catchUp();
  expect(log.filter(([, eventId]) => eventId !== id).map(([call]) => call)).toEqual(["handle", "revert"]);
});

test("an orphan that was backfilled before the start block is reverted", async () => {
  const { chain, watch, payAndConfirm, reorg, reorgs } = watchedChain();
  const [addressBook, onRevert, { block }] = [memoryAddressBook(), vi.fn(), payAndConfirm(5)];
  chain.mine(3);
  const watcher = watch({
    startBlock: undefined,
    scan: usdcBaseScan({ provider: chain.provider, addressBook }),
    onRevert,
  });
  await addressBook.add(SHOP, { fromBlock: block });
  await watcher.catchUp();
  reorg(block);
  await watcher.catchUp();
  expect([onRevert.mock.calls.length, reorgs.length]).toEqual([1, 1]);
});

test("a parked orphan ahead of the cursor skips no block", async () => {
  const { chain, watch } = watchedChain();
  const handle = vi.fn().mockRejectedValue(new Error("down"));
  const watcher = watch({ parkAfter: 2, handle });
  chain.mine(20);
  await watcher.catchUp();
  const fork = chain.mine(20) - 5;
  for (const amount of [1, 2]) chain.pay({ to: SHOP, amount });
  const block = chain.mine(13) - 12;
  for (let run = 0; run < 2; run++) await expect(watcher.runOnce()).rejects.toThrow();
  expect(watcher.status().parked).toBe(1);
  handle.mockReset();
  chain.fork(fork);
  chain.mine(2);
  chain.pay({ to: SHOP, amount: 77 });
  chain.mine(block + 2 - chain.head);
  await watcher.runOnce();
  chain.mine(20);
  await watcher.catchUp();
  expect(handle.mock.lastCall[0].amountAtomic).toBe("77");
  expect(watcher.status().parked).toBe(0);
});
