import { createAddressBook, memoryAddressBook, usdcBaseScan } from "chain-watcher";
import { testAddress } from "chain-watcher/testing";
import { expect, test } from "vitest";
import { ownRecords, watchedChain } from "../support/watcher.ts";

const [ANN, BOB, CY] = ["ann", "bob", "cy"].map(testAddress);

/** A batch pays three invoices, of which 0.1.0 credited Ann's and Cy's. It has run for `age` blocks since. */
async function upgradedAfter(age) {
  const world = watchedChain({ finalityDepth: 100 });
  const { chain, store, startBlock } = world;
  const { hash } = chain.pay({ to: ANN, amount: 1 }, { to: BOB, amount: 2 }, { to: CY, amount: 3 });
  const cursor = chain.mine(age) - 12;
  async function anchorAt(number) {
    const block = await chain.provider.request({ method: "eth_getBlockByNumber", params: [number] });
    return { number, hash: block.hash };
  }
  const finalBlock = chain.head - 100;
  const [batch, floor, last] = await Promise.all([startBlock, finalBlock, cursor].map(anchorAt));
  const events = [0, 1].map((n) => ({ id: `8453:${hash}:${n}`, blockNumber: startBlock, blockHash: batch.hash }));
  store.save("test", {
    ...{ version: 1, sequence: 5, blockNumber: cursor, blockHash: last.hash, startBlock, finalBlock, unverified: [] },
    ...{ identity: { chainId: "8453" }, anchors: finalBlock < startBlock ? [last] : [floor, last] },
    events: finalBlock < startBlock ? events : [],
  });

  async function start(...addresses) {
    const addressBook = memoryAddressBook();
    await addressBook.add(addresses, { fromBlock: startBlock });
    return world.watch({ scan: ownRecords(usdcBaseScan({ provider: chain.provider, addressBook })) });
  }
  return { ...world, start, hash };
}

test.each([20, 500])(
  "a wrapped scan whose book is filled at each start goes on, %i blocks after a batch",
  async (age) => {
    const { start, verify, handled, errors, startBlock } = await upgradedAfter(age);
    let watcher;
    for (const addresses of [[ANN, CY], [ANN, CY], [CY], [CY, testAddress("di")]]) {
      watcher = await start(...addresses);
      await verify(watcher);
    }
    expect([handled, errors, watcher.status().verifiedBlock > startBlock + age]).toEqual([[], [], true]);
  },
);

test.each([20, 500])("a backfill names a batch from %i blocks before the upgrade, and guesses no id", async (age) => {
  const { chain, start, handled, hash } = await upgradedAfter(age);
  chain.mine();
  await (await start(ANN, CY)).catchUp();
  chain.mine();
  await expect((await start(ANN, BOB, CY)).catchUp()).rejects.toThrow(hash);
  expect(handled).toEqual([]);
});

test("so does a second read that finds more of it than 0.1.0 did", async () => {
  const { start, verify, handled, hash, startBlock } = await upgradedAfter(20);
  const watcher = await start(ANN, BOB, CY);
  await verify(watcher);
  const { jobs, verifiedBlock, lastError } = watcher.status();
  expect([handled, jobs[0].toBlock, verifiedBlock]).toEqual([[], startBlock, startBlock - 1]);
  expect(lastError.message).toContain(hash);
});

test("so does the replay after a reorg", async () => {
  const { start, verify, reorg, handled, errors, hash, startBlock } = await upgradedAfter(20);
  reorg(startBlock + 4);
  await verify(await start(ANN, BOB, CY));
  expect([handled, errors.at(-1).message]).toEqual([[], expect.stringContaining(hash)]);
});

test("a rewind into its final blocks is refused", async () => {
  const { start, startBlock } = await upgradedAfter(500);
  await expect((await start(ANN, BOB, CY)).rewind(startBlock - 1)).rejects.toThrow("are forgotten");
});

test("the old entries of a book that lasts are not backfilled either", async () => {
  const { chain, watch, verify, handled, errors, startBlock } = await upgradedAfter(500);
  const addressBook = createAddressBook(memoryAddressBook().storage);
  await addressBook.add([ANN, CY], { fromBlock: startBlock });
  await verify(watch({ scan: ownRecords(usdcBaseScan({ provider: chain.provider, addressBook })) }));
  expect([handled, errors]).toEqual([[], []]);
});

test("a revert soon after the upgrade does not put an unchanged batch in doubt", async () => {
  const { chain, start, verify, reorg, errors, amounts } = await upgradedAfter(20);
  chain.pay({ to: ANN, amount: 4 });
  const block = chain.mine(20) - 19;
  const watcher = await start(ANN, CY);
  await watcher.catchUp();
  reorg(block);
  await verify(watcher);
  expect([amounts(), errors]).toEqual([["4"], []]);
});
