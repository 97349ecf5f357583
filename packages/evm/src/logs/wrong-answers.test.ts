import { memoryAddressBook } from "chain-watcher";
import { testAddress } from "chain-watcher/testing";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { chainBooks } from "../../../../test/support/books.ts";
import {
  blocksOf,
  FINALITY,
  newChain,
  onLogs,
  paidChain,
  refuse,
  START,
  shop,
  wallets,
  watchTransfers,
} from "../../../../test/support/watch-transfers.ts";

const payMany = (chain, count, to = () => shop) =>
  chain.pay(...Array.from({ length: count }, (_, index) => ({ to: to(index), amount: index + 1 })));

describe("near the head", () => {
  test.each([
    ["a replica that lags", (_filter, serve) => serve({ lagBlocks: 40 })],
    ["an empty list for the whole range", () => []],
  ])("what %s leaves out is found once, by the time it is final", async (_name, fault) => {
    const chain = newChain();
    const { watcher, books, handled, reverted } = watchTransfers(chain.provider);
    onLogs(chain.provider, fault);
    for (let round = 1; round <= 10; round++) {
      chain.pay({ to: shop, amount: round });
      chain.mine(13);
      await watcher.catchUp();
    }
    expect(handled.length).toBeLessThan(10);
    onLogs(chain.provider);
    chain.mine(FINALITY);
    await watcher.catchUp();
    expect(books()).toEqual(chainBooks(chain, [shop]));
    expect([handled.length, reverted.length]).toEqual([10, 0]);
  });

  test("logs of a dead fork are never handled", async () => {
    const chain = newChain();
    chain.pay({ to: shop, amount: 666 });
    chain.mine(20);
    const snapshot = chain.snapshot();
    chain.fork(START);
    chain.pay({ to: shop, amount: 1 });
    chain.mine(20);
    const { watcher, handled } = watchTransfers(chain.provider);
    onLogs(chain.provider, (_filter, serve) => serve({ snapshot }));
    await expect(watcher.runOnce()).rejects.toMatchObject({ code: "INCONSISTENT_ANSWER" });
    onLogs(chain.provider);
    await watcher.catchUp();
    expect(handled.map(({ amountAtomic }) => amountAtomic)).toEqual(["1"]);
  });

  test("null blocks and a head that goes backwards are lag, not a reorg", async () => {
    const chain = newChain();
    const { watcher, books, reverted } = watchTransfers(chain.provider, { reorgPolicy: "halt" });
    chain.pay({ to: shop, amount: 1 });
    chain.mine(30);
    await watcher.catchUp();
    chain.provider.lagBlocks = 500;
    await watcher.runOnce().catch((error) => expect(error.retryable).toBe(true));
    chain.provider.lagBlocks = 0;
    chain.pay({ to: shop, amount: 2 });
    chain.mine(30);
    chain.provider.intercept = ({ method }, serve) => (method === "eth_getBlockByNumber" ? null : serve());
    await expect(watcher.runOnce()).rejects.toMatchObject({ retryable: true });
    onLogs(chain.provider);
    await watcher.catchUp();
    expect([books(), reverted]).toEqual([chainBooks(chain, [shop]), []]);
  });
});

describe("silent caps", () => {
  test("of any size lose nothing, however the payments are spread", async () => {
    const bursts = fc.array(fc.tuple(fc.integer({ min: 1, max: 90 }), fc.integer({ min: 1, max: 60 })), {
      maxLength: 25,
    });
    const cap = fc.oneof(fc.integer({ min: 10, max: 150 }), fc.constantFrom(50, 64, 100));
    const property = fc.asyncProperty(cap, bursts, fc.integer({ min: 1, max: 3 }), async (silentCap, spread, count) => {
      const [chain, addresses] = [newChain(), wallets(count)];
      for (const [size, gap] of spread) {
        payMany(chain, size, (index) => addresses[index % count]);
        chain.mine(gap);
      }
      chain.mine(FINALITY);
      const { watcher, books, handled } = watchTransfers(chain.node({ silentCap }), { scan: { addresses } });
      await watcher.catchUp();
      expect(books()).toEqual(chainBooks(chain, addresses));
      expect(handled.length).toBe(books().length);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test("on a read of the whole token are seen, although few of its logs are wanted", async () => {
    const addresses = wallets(20_000);
    const chain = paidChain({ to: addresses, noise: 3, gap: 20 });
    const { watcher, books } = watchTransfers(chain.node({ silentCap: 777 }), { scan: { addresses } });
    await watcher.catchUp();
    expect(books()).toEqual(chainBooks(chain, addresses));
  });

  test("that keep the newest logs are seen if they are round", async () => {
    const chain = paidChain({ payments: 400, gap: 1 });
    onLogs(chain.provider, (_filter, serve) => serve().slice(-50));
    const { watcher, books } = watchTransfers(chain.provider);
    await watcher.catchUp();
    expect(books()).toEqual(chainBooks(chain, [shop]));
  });

  test("an honestly round block is accepted where receipts are not offered", async () => {
    const chain = newChain();
    payMany(chain, 100);
    chain.mine(FINALITY + 1);
    chain.provider.refuse({ message: "no such method" }, { method: "eth_getBlockReceipts", times: 99 });
    const { watcher, handled, errors } = watchTransfers(chain.provider);
    await watcher.catchUp();
    expect([handled.length, errors]).toEqual([100, []]);
  });

  test("is not hidden by a node that also drops a log from the narrower answers", async () => {
    const chain = paidChain({ payments: 90, gap: 1 });
    let first = true;
    onLogs(chain.provider, (filter, serve) => {
      const logs = serve().slice(0, 50);
      const drops = filter.address && logs.length === 50 && !first;
      if (filter.address) first = false;
      return drops ? logs.slice(1) : logs;
    });
    const { watcher, credited } = watchTransfers(chain.provider, { blockRange: 200 });
    await watcher.catchUp();
    expect(credited.size).toBe(90);
  });

  test("one short answer from a lagging replica is not taken for a cap", async () => {
    const chain = paidChain({ payments: 2_000, gap: 1 });
    let cut = false;
    const filters = onLogs(chain.provider, (filter, serve) => {
      if (cut || !filter.address) return serve();
      cut = true;
      return serve().slice(0, 12);
    });
    const { watcher, handled } = watchTransfers(chain.provider);
    await watcher.catchUp();
    expect(handled.length).toBe(2_000);
    expect(filters.length).toBeLessThan(40);
  });
});

describe("silently pruned history", () => {
  const pruned = { code: "HISTORY_UNAVAILABLE", retryable: false };

  test("stops the watcher before the cursor moves", async () => {
    const { watcher } = watchTransfers(paidChain({ noise: 1 }).node({ prunedBefore: START + 500 }));
    await expect(watcher.catchUp()).rejects.toMatchObject(pruned);
    expect(watcher.status().cursor).toBe(START - 1);
  });

  test("is found through receipts where a query must name a contract", async () => {
    const node = paidChain({ noise: 1 }).node({ prunedBefore: START + 500 });
    const { watcher } = watchTransfers(node);
    onLogs(node, (filter, serve) => (filter.address ? serve() : refuse({ message: "name a contract" })));
    await expect(watcher.catchUp()).rejects.toMatchObject(pruned);
  });

  test("does not slip through while the check itself fails", async () => {
    const node = paidChain({ noise: 1 }).node({ prunedBefore: START + 500 });
    let failures = 3;
    onLogs(node, (filter, serve) => (filter.address || failures-- <= 0 ? serve() : refuse({ message: "hiccup" })));
    await expect(watchTransfers(node).watcher.catchUp()).rejects.toMatchObject(pruned);
  });

  test("is not declared while the node shows no logs at all", async () => {
    const chain = paidChain({ noise: 1 });
    const { watcher, books } = watchTransfers(chain.provider);
    onLogs(chain.provider, () => []);
    await expect(watcher.runOnce()).rejects.toMatchObject({ retryable: true });
    onLogs(chain.provider);
    await watcher.catchUp();
    expect(books()).toEqual(chainBooks(chain, [shop]));
  });

  test("keeps a backfill open, even if those blocks were there earlier", async () => {
    const [late, addressBook] = [testAddress("late"), memoryAddressBook()];
    const chain = paidChain({ to: [late], noise: 1 });
    const { watcher, books, errors } = watchTransfers(chain.provider, { scan: { addressBook } });
    await watcher.catchUp();
    chain.provider.prunedBefore = START + 500;
    await addressBook.add(late, { fromBlock: START });
    await watcher.start();
    await expect.poll(() => errors[0]).toMatchObject(pruned);
    expect(watcher.status().jobs).toContainEqual(expect.objectContaining({ kind: "backfill", fromBlock: START }));
    chain.provider.prunedBefore = 0;
    await expect.poll(books).toEqual(chainBooks(chain, [late]));
  });
});

describe.concurrent("a wrong answer fails the range", () => {
  const changed = (fields) => (logs) => logs.map((log) => ({ ...log, ...fields }));
  const otherWord = `0x${"1".repeat(64)}`;
  test.for([
    ["an object", () => ({})],
    ["a null log", () => [null]],
    ["another contract's log", changed({ address: testAddress("lookalike") })],
    ["another recipient's log", (logs) => logs.map((log) => ({ ...log, topics: log.topics.with(2, otherWord) }))],
    ["a log before the range", changed({ blockNumber: "0x1" })],
    ["a log after the range", changed({ blockNumber: "0xffffffff" })],
    ["a pending log", changed({ blockHash: null })],
    ["a removed log", changed({ removed: true })],
    ["data that is not hex", changed({ data: `0x${"z".repeat(64)}` })],
    ["two amounts at one position", (logs) => [...logs, ...changed({ data: otherWord })(logs)]],
    ["two hashes for one block", (logs) => [...logs, ...changed({ blockHash: otherWord, logIndex: "0x9" })(logs)]],
  ])("%s", async ([_name, spoil], { expect }) => {
    const chain = paidChain();
    onLogs(chain.provider, (filter, serve) => (filter.address && blocksOf(filter) > 1 ? spoil(serve()) : serve()));
    const { watcher, handled } = watchTransfers(chain.provider);
    await expect(watcher.runOnce()).rejects.toMatchObject({ code: "INCONSISTENT_ANSWER" });
    expect([handled, watcher.status().cursor]).toEqual([[], START - 1]);
  });
});

test("repeated and shuffled logs are handled once, in chain order", async () => {
  const chain = paidChain();
  onLogs(chain.provider, (_filter, serve) => [...serve(), ...serve()].reverse());
  const { watcher, handled } = watchTransfers(chain.provider);
  await watcher.catchUp();
  expect(handled.map(({ amountAtomic }) => amountAtomic)).toEqual(chain.transfers().map((t) => t.amountAtomic));
});
