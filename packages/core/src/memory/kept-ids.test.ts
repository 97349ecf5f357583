import { randomUUID } from "node:crypto";
import { memoryCheckpointStore } from "chain-watcher";
import { sqliteCheckpointStore } from "chain-watcher/sqlite";
import { testAddress } from "chain-watcher/testing";
import { describe, expect, test } from "vitest";
import { watchedChain } from "../../../../test/support/watcher.ts";

const [ANN, BOB] = ["first invoice", "second invoice"].map(testAddress);

const pick =
  (...names) =>
  (transfer) =>
    Object.fromEntries(["transactionHash", "to", "amountAtomic", ...names].map((name) => [name, transfer[name]]));

/** One transaction pays Bob and Ann. It has been verified while the scan asked only for Ann. */
async function verifiedBatch(checkpointStore, shape) {
  const world = watchedChain({ finalityDepth: 100 });
  const shop = { ...world, shape, wanted: [ANN] };
  const scan = ({ fromBlock, toBlock }) =>
    world.chain
      .transfers()
      .filter(({ to, blockNumber }) => shop.wanted.includes(to) && blockNumber >= fromBlock && blockNumber <= toBlock)
      .map(shop.shape);
  shop.watcher = world.watch({ scan, checkpointStore });
  shop.batch = world.chain.pay({ to: BOB, amount: 2 }, { to: ANN, amount: 1 });
  await world.verify(shop.watcher);
  shop.rescanFor = (...wanted) => {
    shop.wanted = wanted;
    return shop.watcher.rescan({ fromBlock: world.startBlock, toBlock: world.chain.head });
  };
  shop.counts = () => world.handled.map(({ to, eventId }) => [to, Number(eventId.at(-1))]);
  return shop;
}

describe.each([
  ["a plain store", memoryCheckpointStore],
  ["a database", () => sqliteCheckpointStore({ path: ":memory:" })],
])("in %s", (_name, open) => {
  test.each([
    ["their place", pick("blockNumber", "blockHash", "logIndex")],
    ["no place", pick()],
    ["an id that is made up each time", (transfer) => ({ ...pick("blockNumber")(transfer), id: randomUUID() })],
  ])("verified records with %s keep their ids, whichever a rescan returns", async (_shape, shape) => {
    const shop = await verifiedBatch(open(), shape);
    await shop.rescanFor(BOB);
    await shop.verify(shop.watcher);
    await shop.rescanFor(ANN, BOB);
    expect(shop.counts()).toEqual([
      [ANN, 0],
      [BOB, 1],
      [BOB, 1],
      [ANN, 0],
    ]);
  });

  test("they are known again after a deploy has changed their shape", async () => {
    const shop = await verifiedBatch(open(), pick());
    shop.shape = (transfer) => ({ ...pick("from", "logIndex")(transfer), currency: "USDC" });
    await shop.rescanFor(ANN, BOB);
    expect(shop.counts()).toEqual([
      [ANN, 0],
      [BOB, 1],
      [ANN, 0],
    ]);
  });

  test("a rewind replays them under their ids, even if only the second read finds them", async () => {
    const shop = await verifiedBatch(open(), pick("blockNumber", "blockHash", "logIndex"));
    await shop.watcher.rewind(shop.startBlock - 1);
    shop.wanted = [BOB];
    await shop.watcher.catchUp();
    shop.wanted = [ANN, BOB];
    await shop.verify(shop.watcher);
    expect(shop.counts()).toEqual([
      [ANN, 0],
      [BOB, 1],
      [ANN, 0],
    ]);
  });

  test("a payment that was once reverted is not mistaken for its sibling to the same address", async () => {
    const { chain, watch, verify, reorg, startBlock, handled } = watchedChain({ finalityDepth: 100 });
    let wanted = "1";
    const isWanted = ({ amountAtomic, blockNumber }, { fromBlock, toBlock }) =>
      amountAtomic === wanted && blockNumber >= fromBlock && blockNumber <= toBlock;
    const scan = (range) =>
      chain
        .transfers()
        .filter((transfer) => isWanted(transfer, range))
        .map(pick("blockNumber", "blockHash"));
    const watcher = watch({ checkpointStore: open(), scan });
    const batch = chain.pay({ to: ANN, amount: 2 }, { to: ANN, amount: 1 });
    chain.mine(20);
    await watcher.catchUp();
    reorg(startBlock);
    await watcher.catchUp();
    chain.reinclude(batch);
    await verify(watcher);
    wanted = "2";
    await watcher.rescan({ fromBlock: startBlock, toBlock: chain.head });
    expect(handled.at(-1)).toMatchObject({ amountAtomic: "2", eventId: `8453:${batch.hash}:1` });
  });

  test("another process's check of the transaction gives the same ids", async () => {
    const store = open();
    const shop = await verifiedBatch(store, pick("blockNumber"));
    const scan = () => shop.chain.transfers().map(shop.shape);
    const { events } = await shop.watch({ scan, checkpointStore: store }).checkTransaction(shop.batch.hash);
    expect(events.map(({ record, eventId }) => [record.to, eventId.at(-1)])).toEqual([
      [BOB, "1"],
      [ANN, "0"],
    ]);
  });
});

test("a plain store keeps 300 kB of ids, and refuses to guess one from before those", async () => {
  const store = memoryCheckpointStore();
  const shop = await verifiedBatch(store, pick("blockNumber", "blockHash", "logIndex"));
  for (let amount = 0; amount < 5_000; amount++) {
    shop.chain.pay({ to: ANN, amount });
    if (amount % 500 === 0) shop.chain.mine();
  }
  await shop.verify(shop.watcher);
  const { keptIds } = store.load("test");
  expect([keptIds.length > 4_000, JSON.stringify(keptIds).length <= 300_001]).toEqual([true, true]);
  await expect(shop.rescanFor(BOB)).rejects.toThrow(new RegExp(`are forgotten: ${shop.batch.hash}`));
  await expect(shop.watcher.rewind(shop.startBlock - 1)).rejects.toThrow(/Cannot rewind.*are forgotten/);
});
