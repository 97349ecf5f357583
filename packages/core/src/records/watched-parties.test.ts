import { memoryAddressBook, repeatable, usdcBaseScan } from "chain-watcher";
import { testAddress } from "chain-watcher/testing";
import { describe, expect, test } from "vitest";
import { SHOP, watchedChain } from "../../../../test/support/watcher.ts";

const [ANN, STRANGER] = ["ann", "stranger"].map(testAddress);

const brief = ({ blockNumber, blockHash, label, amountAtomic }) => ({ blockNumber, blockHash, label, amountAtomic });
const withHash = (transfer) => ({ ...brief(transfer), transactionHash: transfer.transactionHash });
const byLabel = { eventId: ({ label }) => label };

describe.each([
  ["a scan with state", (scan) => scan],
  ["a repeatable one", repeatable],
])("wrapped in %s", (_name, declare) => {
  /** Each start is a new process, with a new memory book. */
  function shopOf(shape, options) {
    const world = watchedChain({ finalityDepth: 100 });
    const books = new Map();
    async function start(entries = []) {
      const addressBook = memoryAddressBook();
      await addressBook.add(entries);
      const inner = usdcBaseScan({
        provider: world.chain.provider,
        addresses: [SHOP],
        addressBook,
        direction: "incoming",
      });
      const watcher = world.watch({
        scan: declare(async (range) => (await inner(range)).map(shape)),
        handle: ({ amountAtomic, label = "none" }, { eventId }) => void books.set(eventId, `${amountAtomic} ${label}`),
        onRevert: (eventId) => void books.delete(eventId),
        ...options,
      });
      await watcher.catchUp();
      return { watcher, addressBook };
    }
    /** Two reorgs move a transaction on. Resolves to the books once it is verified. */
    async function afterMoving(transaction, block, watcher) {
      for (const blocks of [1, 2]) {
        world.reorg(block, () => world.chain.mine(blocks) && world.chain.reinclude(transaction));
        await watcher.catchUp();
      }
      await world.verify(watcher);
      expect(world.errors).toEqual([]);
      return [...books.values()].sort();
    }
    return { ...world, start, afterMoving };
  }

  test.each([
    ["no address", withHash],
    ["another watched address", (transfer) => ({ ...withHash(transfer), sweepTo: SHOP })],
    ["an id of its own", withHash, byLabel],
    ["neither address nor hash", brief, byLabel],
  ])("a record with %s is followed after its address has left the book", async (_shape, shape, options = {}) => {
    const { chain, start, afterMoving, startBlock } = shopOf(shape, options);
    const payment = chain.pay({ to: ANN, amount: 5 }, { to: STRANGER, amount: 6 });
    chain.mine(20);
    await start({ address: ANN, label: "invoice" });
    expect(await afterMoving(payment, startBlock, (await start()).watcher)).toEqual(["5 invoice"]);
  });

  test("so is one that was found later than its sibling", async () => {
    const { chain, start, afterMoving, startBlock } = shopOf(withHash);
    const payment = chain.pay({ to: SHOP, amount: 1 }, { to: ANN, amount: 2 });
    chain.mine(20);
    const { watcher, addressBook } = await start();
    await addressBook.add(ANN, { fromBlock: startBlock, label: "invoice" });
    chain.mine(2);
    await watcher.catchUp();
    expect(await afterMoving(payment, startBlock, (await start()).watcher)).toEqual(["1 none", "2 invoice"]);
  });

  test("a removed forwarder's money is credited once", async () => {
    const { chain, start, verify, afterMoving } = shopOf(({ eventId, ...transfer }) => transfer);
    const { watcher, addressBook } = await start(ANN);
    await addressBook.remove(ANN);
    await verify(watcher);
    const forwarded = chain.pay({ to: ANN, amount: 5 }, { from: ANN, to: SHOP, amount: 5 });
    const block = chain.mine(20) - 19;
    await watcher.catchUp();
    expect(await afterMoving(forwarded, block, watcher)).toEqual(["5 none"]);
  });
});
