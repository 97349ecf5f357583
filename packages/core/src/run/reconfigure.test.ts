import { logScan, memoryAddressBook, memoryCheckpointStore, usdcBaseScan } from "chain-watcher";
import { sqliteCheckpointStore } from "chain-watcher/sqlite";
import { testAddress } from "chain-watcher/testing";
import { describe, expect, test } from "vitest";
import { onLogs, wallets } from "../../../../test/support/watch-transfers.ts";
import { ownRecords, SHOP, watchedChain } from "../../../../test/support/watcher.ts";

const [TILL, SAFE] = ["till", "safe"].map(testAddress);

/** The first scan's read lacks every payment of 7. Each later scan takes over in a new process. */
async function takeOver({ chain, watch }, [first, ...later], { fromBlock, between, ...options } = {}) {
  chain.mine(13);
  onLogs(chain.provider, (_, serve) => serve().filter(({ data }) => Number(data) !== 7));
  await watch({ scan: first, ...options }).catchUp();
  onLogs(chain.provider);
  for (const scan of later) await watch({ scan, ...options }).reconfigure({ fromBlock });
  between?.();
  chain.mine(300);
  const watcher = watch({ scan: later.at(-1), ...options });
  for (let run = 0; run < 3; run++) await watcher.catchUp();
  return watcher;
}

function paidWorld() {
  const world = watchedChain({ finalityDepth: 100 });
  const { chain } = world;
  const payments = [chain.pay({ to: SHOP, amount: 1 }), chain.pay({ to: TILL, amount: 7 })];
  chain.pay({ to: SAFE, amount: 9 });
  const scanOf = (addresses, options) => usdcBaseScan({ provider: chain.provider, addresses, ...options });
  return { ...world, payments, scanOf };
}

describe("second reads that are due keep their filter", () => {
  test.for([
    ["a plain store", memoryCheckpointStore, 0],
    ["a database with a long list", () => sqliteCheckpointStore({ path: ":memory:" }), 12_000],
  ])("in %s, through two changes", async ([, openStore, others]) => {
    const [world, checkpointStore] = [paidWorld(), openStore()];
    const { scanOf, chain, handled } = world;
    const first = scanOf([SHOP, { address: TILL, label: "till" }, ...wallets(others)]);
    const between = () => chain.pay({ to: TILL, amount: 8 }, { to: SAFE, amount: 10 });
    await takeOver(world, [first, scanOf([SHOP]), scanOf([SAFE], { minAmount: 8n })], { checkpointStore, between });
    expect(handled.map(({ amountAtomic, label = "" }) => amountAtomic + label).sort()).toEqual(["1", "10", "7till"]);
    expect((await checkpointStore.load("test")).formerFilters).toBeUndefined();
  });

  test("though the new one applies to their blocks too", async () => {
    const world = paidWorld();
    await takeOver(
      world,
      [[SHOP, TILL], [SAFE]].map((addresses) => world.scanOf(addresses)),
      { fromBlock: world.startBlock },
    );
    expect(world.amounts().sort()).toEqual(["1", "7", "9"]);
  });

  test("though a reorg replaces their blocks", async () => {
    const world = paidWorld();
    const between = () =>
      world.reorg(world.startBlock, () => world.payments.map((payment) => world.chain.reinclude(payment)));
    await takeOver(
      world,
      [[SHOP, TILL], [SHOP]].map((addresses) => world.scanOf(addresses)),
      { between },
    );
    expect([...new Set(world.amounts())]).toEqual(["1", "7"]);
  });

  test("in a log scan", async () => {
    const world = paidWorld();
    const { provider, token } = world.chain;
    await takeOver(
      world,
      [token, SAFE].map((address) => logScan({ provider, address })),
    );
    expect(world.handled.map(({ data }) => Number(data))).toEqual([1, 9, 7]);
  });

  test("and so does an event that one of them parks", async () => {
    const world = paidWorld();
    const { provider, token } = world.chain;
    const got = [];
    let failures = 0;
    function handle({ data }) {
      if (Number(data) === 7 && failures++ < 1) throw new Error("busy");
      got.push(Number(data));
    }
    const scans = [token, SAFE].map((address) => logScan({ provider, address }));
    await takeOver(world, scans, { handle, parkAfter: 1 });
    expect(got).toEqual([1, 9, 7]);
  });

  test.for([false, true])("or else the change waits for them (from the start: %s)", async (fromStart) => {
    const world = paidWorld();
    const fromBlock = fromStart ? world.startBlock : undefined;
    const [long, short] = [[TILL, ...wallets(3_000)], [SHOP]].map((addresses) => world.scanOf(addresses));
    await expect(takeOver(world, [long, short], { fromBlock })).rejects.toThrow(
      `until block ${world.startBlock} is final`,
    );
    world.chain.mine(300);
    await world.watch({ scan: long }).catchUp();
    await world.watch({ scan: short }).catchUp();
    expect(world.amounts()).toEqual(fromStart ? ["7", "1"] : ["7"]);
  });
});

test.for([
  ["their transaction", {}],
  ["nothing on the chain", { eventId: ({ amountAtomic }) => `payment of ${amountAtomic}` }],
])("another kind of scan finds what the last one missed, and repeats none whose ids name %s", async ([, naming]) => {
  const { chain, scanOf, watch, amounts } = paidWorld();
  const inner = scanOf([SHOP, TILL]);
  const own = ownRecords(inner);
  chain.mine(13);
  await watch({ scan: async (range) => (await own(range)).slice(0, 1), ...naming }).catchUp();
  const next = watch({ scan: inner });
  await next.reconfigure();
  chain.mine(300);
  await next.catchUp();
  expect([amounts(), next.status().jobs]).toEqual([["1", "7"], []]);
});

describe("another kind of scan", () => {
  test("takes no payment for a known one of its transaction that it does not ask for", async () => {
    const world = paidWorld();
    world.chain.pay({ to: SHOP, amount: 2 }, { to: TILL, amount: 7 });
    await takeOver(world, [world.scanOf([SHOP, TILL]), ownRecords(world.scanOf([TILL]))]);
    expect(world.amounts()).toEqual(["1", "2", "7", "7"]);
  });

  test("waits for a history that only the old one can check, and repeats none of it", async () => {
    const { chain, watch, verify, handled } = watchedChain({ finalityDepth: 100 });
    function payMany() {
      for (let amount = 1; amount <= 1_100; amount++) chain.pay({ to: SHOP, amount });
      chain.mine(300);
    }
    const scan = ownRecords(usdcBaseScan({ provider: chain.provider, addresses: [SHOP] }));
    payMany();
    await watch().catchUp();
    await expect(watch({ scan }).reconfigure()).rejects.toThrow(/only it can finish/);
    const fromBlock = chain.head + 1;
    payMany();
    for (let run = 0; run < 2; run++) await watch({ blockRange: 100 }).catchUp();
    await verify(watch({ scan }));
    await expect(watch({ scan }).rescan({ fromBlock, toBlock: fromBlock })).rejects.toThrow(/Another kind/);
    expect(handled).toHaveLength(2_200);
  });

  test("waits for an event that handle may have had, until that is final", async () => {
    const { chain, watch, verify, scanOf, handled } = paidWorld();
    chain.mine(13);
    const handle = () => Promise.reject(new Error("timeout after the credit"));
    await expect(watch({ scan: ownRecords(scanOf([SHOP])), handle }).runOnce()).rejects.toThrow("timeout");
    await expect(watch().reconfigure()).rejects.toThrow(/only it can finish/);
    await verify(watch({ scan: () => [] }));
    await verify(watch());
    expect(handled).toEqual([]);
  });

  test("waits for a backfill's second read, whose blocks hold forgotten payments", async () => {
    const { watch, verify, scanOf, startBlock } = paidWorld();
    const addressBook = memoryAddressBook();
    const old = watch({ scan: scanOf([SHOP], { addressBook }) });
    await verify(old);
    await addressBook.add(TILL, { fromBlock: startBlock });
    await old.catchUp();
    await expect(watch({ scan: () => [] }).reconfigure()).rejects.toThrow(/only it can finish/);
  });

  test("never gives a verified payment a second id", async () => {
    const world = paidWorld();
    const { watch, scanOf, startBlock, amounts } = world;
    await world.verify(watch({ scan: ownRecords(scanOf([SHOP])) }));
    const addressBook = memoryAddressBook();
    const watcher = watch({ scan: scanOf([SHOP], { addressBook }) });
    await expect(watcher.reconfigure({ fromBlock: startBlock })).rejects.toThrow(/cannot go back/);
    await watcher.reconfigure();
    await expect(watcher.rewind(startBlock - 1)).rejects.toThrow(/another kind of scan/);
    await expect(watcher.rescan({ fromBlock: startBlock, toBlock: startBlock })).rejects.toThrow(/Another kind/);
    await addressBook.add(SHOP, { fromBlock: startBlock });
    await expect(watcher.catchUp()).rejects.toThrow(/Another kind/);
    expect(amounts()).toEqual(["1"]);
  });
});
