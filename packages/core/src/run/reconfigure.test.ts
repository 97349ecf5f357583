import { logScan, memoryCheckpointStore, usdcBaseScan } from "chain-watcher";
import { sqliteCheckpointStore } from "chain-watcher/sqlite";
import { testAddress } from "chain-watcher/testing";
import { describe, expect, test } from "vitest";
import { onLogs, wallets } from "../../../../test/support/watch-transfers.ts";
import { SHOP, watchedChain } from "../../../../test/support/watcher.ts";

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

  test("or else the change is refused", async () => {
    const world = paidWorld();
    const scans = [wallets(3_000), [SHOP]].map((addresses) => world.scanOf(addresses));
    await expect(takeOver(world, scans)).rejects.toThrow(/must wait: Job 1 .* not on record/);
  });
});

test.for([
  ["their transaction", {}],
  ["nothing on the chain", { eventId: ({ amountAtomic }) => `payment of ${amountAtomic}` }],
])("another kind of scan finds what the last one missed, and repeats none whose ids name %s", async ([, naming]) => {
  const { chain, scanOf, watch, amounts } = paidWorld();
  const inner = scanOf([SHOP, TILL]);
  const own = async (range) => (await inner(range)).map(({ eventId, ...transfer }) => transfer);
  chain.mine(13);
  await watch({ scan: async (range) => (await own(range)).slice(0, 1), ...naming }).catchUp();
  const next = watch({ scan: inner });
  await next.reconfigure();
  chain.mine(300);
  await next.catchUp();
  expect([amounts(), next.status().jobs]).toEqual([["1", "7"], []]);
});

test("another kind of scan waits for a history that only the old one can check", async () => {
  const { chain, watch } = watchedChain({ finalityDepth: 100 });
  for (let amount = 1; amount <= 1_100; amount++) chain.pay({ to: SHOP, amount });
  chain.mine(300);
  await watch().catchUp();
  await expect(watch({ scan: () => [] }).reconfigure()).rejects.toThrow(/only the old scan can check/);
  await watch().catchUp();
  await expect(watch({ scan: () => [] }).catchUp()).resolves.toBeUndefined();
});
