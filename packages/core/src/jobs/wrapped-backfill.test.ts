import { memoryAddressBook, memoryCheckpointStore, repeatable, usdcBaseScan } from "chain-watcher";
import { sqliteCheckpointStore } from "chain-watcher/sqlite";
import { testAddress } from "chain-watcher/testing";
import { describe, expect, test } from "vitest";
import { onLogs } from "../../../../test/support/watch-transfers.ts";
import { forgetIds, ownRecords, SHOP, watchedChain } from "../../../../test/support/watcher.ts";

const [ANN, STRANGER] = ["ann", "stranger"].map(testAddress);

function withBook() {
  const [world, addressBook] = [watchedChain({ finalityDepth: 100 }), memoryAddressBook()];
  const inner = usdcBaseScan({ provider: world.chain.provider, addresses: [SHOP], addressBook });
  return { ...world, addressBook, inner };
}

describe.each([
  ["a scan with state", (scan) => scan],
  ["a repeatable one", repeatable],
])("wrapped in %s", (_name, declare) => {
  test("a first start hands its history over once", async () => {
    const { chain, watch, inner, addressBook, startBlock, handled } = withBook();
    await addressBook.add(ANN, { fromBlock: startBlock });
    for (let amount = 1; amount <= 1_100; amount++) chain.pay({ to: ANN, amount }, { to: STRANGER, amount });
    chain.mine(300);
    await watch({ scan: declare(ownRecords(inner)) }).catchUp();
    expect(handled).toHaveLength(1_100);
  });

  test("a backfill over another address's payment is verified", async () => {
    const { chain, watch, verify, inner, addressBook, startBlock, amounts } = withBook();
    const watcher = watch({ scan: declare((range) => inner(range)) });
    chain.pay({ to: SHOP, amount: 1 }, { to: ANN, amount: 2 });
    chain.mine(20);
    await watcher.catchUp();
    chain.mine(200);
    await addressBook.add(ANN, { fromBlock: startBlock });
    await verify(watcher);
    expect([amounts().sort(), watcher.status().jobs]).toEqual([["1", "2"], []]);
  });

  test.each([
    ["a plain store", memoryCheckpointStore],
    ["a database", () => sqliteCheckpointStore({ path: ":memory:" })],
  ])("in %s, a backfill finds a payment that shares a verified batch with another", async (_store, open) => {
    const { chain, watch, verify, inner, addressBook, startBlock, credits } = withBook();
    const watcher = watch({ scan: declare(ownRecords(inner)), checkpointStore: open() });
    chain.pay({ to: ANN, amount: 2 }, { to: SHOP, amount: 1 });
    // Enough for a repeatable scan's history to be tallied.
    for (let count = 0; count < 1_010; count++) chain.pay({ to: SHOP, amount: 3 });
    await verify(watcher);
    await addressBook.add(ANN, { fromBlock: startBlock });
    await verify(watcher);
    expect([credits().filter((amount) => amount !== "3"), watcher.status().jobs]).toEqual([["1", "2"], []]);
  });

  test("a backfill may push more ids out of a plain store than it has room for", async () => {
    const { chain, watch, verify, inner, addressBook, startBlock, handled, errors } = withBook();
    const watcher = watch({ scan: declare(ownRecords(inner)) });
    for (let count = 0; count < 1_100; count++) chain.pay({ to: ANN, amount: 2 }, { to: SHOP, amount: 1 });
    await verify(watcher);
    await addressBook.add(ANN, { fromBlock: startBlock });
    await verify(watcher);
    expect([new Set(handled.map(({ eventId }) => eventId)).size, handled.length, errors]).toEqual([2_200, 2_200, []]);
  });

  test("a backfill does not take an address that is removed meanwhile for a new one", async () => {
    const { chain, watch, verify, store, inner, addressBook, startBlock, amounts, errors } = withBook();
    const watcher = watch({ scan: declare(ownRecords(inner)) });
    await addressBook.add(ANN, { fromBlock: startBlock });
    chain.pay({ to: ANN, amount: 1 }, { to: STRANGER, amount: 2 });
    await verify(watcher);
    forgetIds(store);
    await addressBook.add(testAddress("bob"), { fromBlock: startBlock });
    await addressBook.remove(ANN);
    await verify(watcher);
    expect([amounts(), errors]).toEqual([["1"], []]);
  });

  /** Ann is added once the ids of the blocks that paid her are forgotten. Her payment of 7 is part of a batch. */
  async function addAnnLate(isLeftOut) {
    const world = withBook();
    const { chain, store, inner, addressBook, startBlock } = world;
    const watcher = world.watch({ scan: declare(ownRecords(inner)) });
    for (const amounts of [[6], [7, 9], [8]]) {
      chain.pay(...amounts.map((amount) => ({ to: amount === 9 ? STRANGER : ANN, amount })));
      chain.mine();
    }
    chain.pay({ to: SHOP, amount: 1 });
    await world.verify(watcher);
    forgetIds(store);
    await addressBook.add(ANN, { fromBlock: startBlock });
    onLogs(chain.provider, (_, serve) => serve().filter(({ data }) => !isLeftOut(Number(data))));
    return { ...world, watcher };
  }

  test("where ids are forgotten, a backfill reads twice all that it can name, and stays on the rest", async () => {
    const { watcher, verify, errors, startBlock, amounts } = await addAnnLate(
      (amount) => amount === 6 && errors.length === 0,
    );
    await expect(watcher.catchUp()).rejects.toThrow(`in block ${startBlock + 1}`);
    expect(watcher.status().jobs).toMatchObject([{ kind: "backfill", toBlock: startBlock + 1 }]);
    await watcher.dropJob(watcher.status().jobs[0].id);
    await verify(watcher);
    expect(amounts().sort()).toEqual(["1", "6", "8"]);
  });

  test("its second read guesses no id either", async () => {
    let omissions = 1;
    const { watcher, verify, startBlock, amounts } = await addAnnLate((amount) => amount === 7 && omissions-- > 0);
    await verify(watcher);
    expect(watcher.status().jobs[0]).toMatchObject({ kind: "reread", toBlock: startBlock + 1 });
    expect(amounts().sort()).toEqual(["1", "6", "8"]);
  });
});

test("a second book is refused once it needs a backfill", async () => {
  const { chain, watch, verify, inner, startBlock } = withBook();
  const addressBook = memoryAddressBook();
  const other = usdcBaseScan({ provider: chain.provider, addressBook });
  const watcher = watch({ scan: async (range) => [...(await inner(range)), ...(await other(range))] });
  await addressBook.add(STRANGER);
  await verify(watcher);
  await addressBook.add(ANN, { fromBlock: startBlock });
  await expect(verify(watcher)).rejects.toThrow("second address book");
});
