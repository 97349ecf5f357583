import { setTimeout as sleep } from "node:timers/promises";
import { createAddressBook, logScan, memoryAddressBook, usdcBaseScan } from "chain-watcher";
import { sqliteCheckpointStore } from "chain-watcher/sqlite";
import { testAddress } from "chain-watcher/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { onLogs } from "../../../../test/support/watch-transfers.ts";
import { SHOP, watchedChain } from "../../../../test/support/watcher.ts";

const OTHER = testAddress("other");

function withBook(world, options = {}) {
  const addressBook = memoryAddressBook();
  const scan = usdcBaseScan({ provider: world.chain.provider, addresses: [SHOP], addressBook });
  return { addressBook, watcher: world.watch({ scan, ...options }) };
}

test.for([
  ["history", {}],
  ["a finalized block", { confirmations: "finalized" }],
])("%s is read again by a later call, and is not verified until then", async ([, options]) => {
  const { chain, watch, payAndConfirm, amounts } = watchedChain({ finalityDepth: 100 });
  const { block } = payAndConfirm(1);
  chain.mine(300);
  const watcher = watch(options);
  onLogs(chain.provider, (filter, serve) => (filter.topics?.length > 1 ? [] : serve()));
  await watcher.catchUp();
  expect(watcher.status().verifiedBlock).toBeLessThan(block);
  onLogs(chain.provider);
  await watcher.catchUp();
  expect(amounts()).toEqual(["1"]);
  expect(watcher.status().verifiedBlock).toBeGreaterThanOrEqual(block);
});

test("a long history is remembered as tallies, and a database store still hands over only what was left out", async () => {
  const { chain, watch, amounts } = watchedChain({ finalityDepth: 100 });
  for (let amount = 1; amount <= 3_000; amount++) {
    chain.pay({ to: SHOP, amount });
    if (amount % 7 === 0) chain.mine();
  }
  chain.mine(300);
  const checkpointStore = sqliteCheckpointStore({ path: ":memory:" });
  const watcher = watch({ checkpointStore });
  onTestFinished(() => watcher.stop().then(checkpointStore.close));
  onLogs(chain.provider, (_, serve) => serve().filter(({ data }) => Number(data) !== 2_500));
  await watcher.catchUp();
  expect((await checkpointStore.load("test")).jobs.some(({ tally }) => tally)).toBe(true);
  onLogs(chain.provider);
  await watcher.catchUp();
  expect(amounts().slice(2_999)).toEqual(["2500"]);
});

test.for([
  ["a token scan", (provider) => usdcBaseScan({ provider, addresses: [SHOP] })],
  ["a log scan", (provider, address) => logScan({ provider, address })],
])("in a plain store's history, %s keeps the id of a transfer whose earlier twin was left out", async ([, scanOf]) => {
  const { chain, watch, handled } = watchedChain({ finalityDepth: 100 });
  for (let amount = 1; amount <= 1_100; amount++) chain.pay({ to: SHOP, amount });
  chain.pay(...[5_000, 7_000].map((amount) => ({ from: OTHER, to: SHOP, amount })));
  chain.mine(300);
  const watcher = watch({ scan: scanOf(chain.provider, chain.token) });
  onLogs(chain.provider, (_, serve) =>
    serve().filter(({ data }) => Number(data) !== 5_000 && Number(data) % 100 !== 1),
  );
  await watcher.catchUp();
  onLogs(chain.provider);
  await watcher.catchUp();
  const firstHeard = new Map(
    handled.toReversed().map((each) => [each.eventId, Number(each.amountAtomic ?? each.data)]),
  );
  expect([firstHeard.size, [...firstHeard.values()].filter((amount) => amount > 1_100)]).toEqual([
    1_102,
    [7_000, 5_000],
  ]);
});

describe("behind a cap that makes a third read costly", () => {
  async function readAgain(hideReorg = () => {}) {
    const { chain, watch, amounts } = watchedChain({ finalityDepth: 200 });
    const provider = chain.node({ maxBlocks: 10 });
    const watcher = watch({ provider, scan: usdcBaseScan({ provider, addresses: [SHOP], direction: "incoming" }) });
    chain.mine(100);
    await watcher.catchUp();
    await hideReorg(chain, provider, watcher);
    chain.mine(210);
    let omissions = 1;
    const filters = onLogs(provider, (_, serve) => (serve().length > 0 && omissions-- > 0 ? [] : serve()));
    await watcher.catchUp();
    return { asked: filters.map(({ fromBlock }) => Number(fromBlock)), amounts };
  }

  test("blocks are read only twice", async () => {
    const { asked } = await readAgain();
    expect(asked.filter((block) => block === Math.min(...asked))).toHaveLength(1);
  });

  test("blocks whose reorg a stale replica hid are read twice more", async () => {
    const { amounts } = await readAgain(async (chain, provider, watcher) => {
      const [snapshot, cursor] = [chain.snapshot(), watcher.status().cursor];
      chain.fork(cursor - 50);
      chain.pay({ to: SHOP, amount: 1 });
      chain.mine(100);
      provider.intercept = ({ method, params }, serve) =>
        serve(method === "eth_getBlockByNumber" && Number(params[0]) === cursor ? { snapshot } : undefined);
      await watcher.catchUp();
    });
    expect(amounts()).toEqual(["1"]);
  });
});

test("a backfill holds verifiedBlock from the moment of add(), is read twice, and heals only what was left out", async () => {
  const world = watchedChain({ finalityDepth: 100 });
  const { chain, startBlock, amounts } = world;
  for (const amount of [1, 2]) chain.pay({ to: OTHER, amount });
  chain.mine(300);
  const [{ addressBook, watcher }, healed] = [withBook(world), vi.fn()];
  watcher.on("healed", healed);
  for (let run = 0; run < 2; run++) await watcher.catchUp();
  await addressBook.add(OTHER, { fromBlock: startBlock });
  expect(watcher.status().verifiedBlock).toBe(startBlock - 1);
  onLogs(chain.provider, (_, serve) => serve().filter(({ data }) => Number(data) !== 2));
  await watcher.catchUp();
  expect(healed).not.toHaveBeenCalled();
  onLogs(chain.provider);
  await watcher.catchUp();
  expect(amounts()).toEqual(["1", "2"]);
  expect(healed).toHaveBeenCalledOnce();
});

test("a removed address is watched for the blocks before its removal, and its payment is followed through a reorg", async () => {
  const world = watchedChain();
  const { chain, amounts } = world;
  const onRevert = vi.fn();
  const { addressBook, watcher } = withBook(world, { onRevert });
  await addressBook.add(OTHER);
  await watcher.catchUp();
  const transaction = chain.pay({ to: OTHER, amount: 1 });
  const block = chain.mine();
  await addressBook.remove(OTHER);
  chain.mine(200);
  await watcher.catchUp();
  chain.fork(block);
  chain.mine(400);
  chain.reinclude(transaction);
  chain.pay({ to: OTHER, amount: 2 });
  chain.mine(20);
  await watcher.catchUp();
  expect(amounts()).toEqual(["1", "1"]);
  expect(onRevert).not.toHaveBeenCalled();
});

test("a finalized tag that stands still raises an alert, and blocks are read again all the same", async () => {
  const { chain, watch, payAndConfirm } = watchedChain();
  const watcher = watch({ provider: chain.node({ finalizedAt: chain.head }), finalityDepth: 100 });
  const { block } = payAndConfirm(1);
  await watcher.catchUp();
  chain.mine(300);
  await watcher.catchUp();
  expect(watcher.status().alerts).toEqual([expect.stringMatching(/finalized block has stood at/)]);
  expect(watcher.status().verifiedBlock).toBeGreaterThanOrEqual(block);
});

test("a job that keeps failing fails the health check, until it is dropped", async () => {
  const { chain, watch, payAndConfirm } = watchedChain({ finalityDepth: 100 });
  const { block } = payAndConfirm(1);
  const watcher = watch();
  await watcher.start();
  onLogs(chain.provider, ({ fromBlock }, serve) => (Number(fromBlock) <= block ? [] : serve()));
  chain.mine(200);
  await expect.poll(watcher.status).toMatchObject({ healthy: false, lag: 0, jobs: [{ kind: "reread" }] });
  await watcher.dropJob(watcher.status().jobs[0].id);
  expect(watcher.status()).toMatchObject({ healthy: true, jobs: [] });
});

test("a second read that finds something new is made once more", async () => {
  const { chain, watch, amounts } = watchedChain({ finalityDepth: 100 });
  for (const amount of [1, 2]) chain.pay({ to: SHOP, amount });
  chain.mine(13);
  const watcher = watch({ scan: usdcBaseScan({ provider: chain.provider, addresses: [SHOP], direction: "incoming" }) });
  let shown = 0;
  onLogs(chain.provider, ({ topics }, serve) =>
    topics?.length > 1 && serve().length > 0 ? serve().slice(0, shown++) : serve(),
  );
  await watcher.catchUp();
  chain.mine(200);
  await watch({ scan: usdcBaseScan({ provider: chain.provider, addresses: [SHOP], direction: "incoming" }) }).catchUp();
  expect(amounts()).toEqual(["1", "2"]);
});

test("another address book is read from its start", async () => {
  const world = watchedChain({ finalityDepth: 100 });
  const { chain, watch, startBlock, amounts } = world;
  const first = withBook(world);
  await first.addressBook.add(testAddress("anyone"));
  chain.pay({ to: OTHER, amount: 1 });
  chain.mine(300);
  for (let run = 0; run < 2; run++) await first.watcher.catchUp();
  const store = sqliteCheckpointStore({ path: ":memory:" });
  onTestFinished(store.close);
  const addressBook = store.addressBook("test");
  await addressBook.add(OTHER, { fromBlock: startBlock });
  await watch({ scan: usdcBaseScan({ provider: chain.provider, addresses: [SHOP], addressBook }) }).catchUp();
  expect(amounts()).toEqual(["1"]);
});

test("a backfill waits until its address is in the filter", async () => {
  const { chain, watch, startBlock, amounts } = watchedChain();
  const { storage } = memoryAddressBook();
  const changesSince = (...args) => sleep(30, storage.changesSince(...args));
  const addressBook = createAddressBook({ ...storage, changesSince });
  chain.pay({ to: OTHER, amount: 1 });
  chain.mine(50);
  const watcher = watch({ scan: usdcBaseScan({ provider: chain.provider, addressBook }) });
  await watcher.start();
  await createAddressBook(storage).add(OTHER, { fromBlock: startBlock });
  await expect.poll(amounts).toEqual(["1"]);
});

test("a tally of events that the filter no longer wants can be verified", async () => {
  const { chain, watch, startBlock } = watchedChain();
  for (let amount = 1; amount <= 1_100; amount++) chain.pay({ to: SHOP, amount });
  chain.mine(40);
  await watch().catchUp();
  const watcher = watch({ scan: usdcBaseScan({ provider: chain.provider, addresses: [OTHER] }) });
  await watcher.reconfigure();
  await watcher.rewind(startBlock - 1);
  chain.mine(7_000);
  for (let run = 0; run < 2; run++) await watcher.catchUp();
  expect(watcher.status().jobs).toEqual([]);
});
