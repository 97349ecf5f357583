import { memoryAddressBook, usdcBaseScan } from "chain-watcher";
import { postgresCheckpointStore } from "chain-watcher/postgres";
import { sqliteCheckpointStore } from "chain-watcher/sqlite";
import { testAddress } from "chain-watcher/testing";
import { describe, expect, test, vi } from "vitest";
import { noPostgres, openPool, usePostgres } from "../../../../test/support/postgres.ts";
import { SHOP, watchedChain } from "../../../../test/support/watcher.ts";

const TILL = testAddress("till");
const scanOf = ({ provider }, ...addresses) => usdcBaseScan({ provider, addresses });

test("an unknown option is refused, with the nearest name", () => {
  expect(() => watchedChain().watch({ confirmation: 3 })).toThrow(/confirmation.*confirmations/);
});

test("another kind of watcher is refused on a stored cursor", async () => {
  const { watch, payAndConfirm } = watchedChain();
  payAndConfirm(1);
  await watch().catchUp();
  await expect(watch({ scan: () => [] }).start()).rejects.toMatchObject({ retryable: false });
});

test("stop and then start, at once, settle both", async () => {
  const { watch, payAndConfirm, amounts } = watchedChain();
  const watcher = watch();
  await watcher.start();
  await Promise.all([watcher.stop(), watcher.start()]);
  payAndConfirm(1);
  await expect.poll(amounts).toEqual(["1"]);
});

test("a new process goes on with the range that the last one had learned", async () => {
  const { chain, watch } = watchedChain();
  const runs = [];
  for (let minute = 0; minute < 6; minute++) {
    chain.mine(300);
    runs.push(await watch({ scan: () => [] }).runOnce());
  }
  expect(runs.at(-1)).toEqual({ caughtUp: true });
});

test("a deadline ends a run with its progress saved, and the next can start at once", async () => {
  const { watch, payAndConfirm } = watchedChain();
  for (const amount of [1, 2, 3]) payAndConfirm(amount);
  const [deadline, done] = [new AbortController(), []];
  const handle = ({ amountAtomic }) => done.push(amountAtomic) === 2 && deadline.abort();
  await expect(watch({ handle }).catchUp({ signal: deadline.signal })).rejects.toMatchObject({ code: "STOPPED" });
  await watch({ handle }).catchUp();
  expect(done).toEqual(["1", "2", "3"]);
});

test("a plain store that grows large is saved once a poll, with a warning that names the way on", async () => {
  const { chain, watch, store, payAndConfirm } = watchedChain();
  for (let count = 0; count < 6_000; count++) chain.pay({ to: SHOP, amount: 1 }) && count % 20 === 0 && chain.mine();
  chain.mine(13);
  const [save, warn] = [vi.fn(store.save), vi.fn()];
  const watcher = watch({ checkpointStore: { load: store.load, save }, logger: { warn }, pollIntervalMs: 200 });
  await watcher.start();
  await expect.poll(() => watcher.status().lag).toBe(0);
  save.mockClear();
  const { block } = payAndConfirm(2);
  await expect.poll(() => watcher.status().cursor).toBe(block);
  expect(save).toHaveBeenCalledOnce();
  expect(warn.mock.calls).toEqual([[expect.anything(), expect.stringMatching(/sqliteCheckpointStore/)]]);
});

async function expectReuseKept({ chain, handled }, addressBook, watch) {
  await addressBook.add(TILL, { label: "first", fromBlock: chain.head });
  chain.pay({ to: TILL, amount: 1 });
  chain.mine(5);
  await addressBook.remove(TILL);
  await addressBook.add(TILL, { label: "second", fromBlock: chain.head });
  chain.pay({ to: TILL, amount: 2 });
  chain.mine(13);
  await watch(usdcBaseScan({ provider: chain.provider, addressBook })).catchUp();
  expect(handled.map(({ amountAtomic, label }) => `${amountAtomic} ${label}`)).toEqual(["1 first", "2 second"]);
}

test.for([
  ["memory", memoryAddressBook],
  ["SQLite", () => sqliteCheckpointStore({ path: ":memory:" }).addressBook("test")],
])(
  "an address that was paid, removed and reused in %s while the watcher was down keeps that payment",
  async ([, open]) => {
    const world = watchedChain();
    await expectReuseKept(world, open(), (scan) => world.watch({ scan }));
  },
);

describe.skipIf(noPostgres)("beside a replica that is scanning", () => {
  const server = usePostgres();

  async function replicas() {
    const [world, pool] = [watchedChain(), openPool(await server.createDatabase())];
    const watch = (options) => world.watch({ checkpointStore: postgresCheckpointStore({ pool }), ...options });
    const leader = watch();
    await leader.start();
    return { ...world, leader, watch };
  }

  test("an address that was paid, removed and reused meanwhile keeps that payment and its label", async () => {
    const { chain, watch, handled, leader } = await replicas();
    await leader.stop();
    const watcher = watch({ id: "book" });
    await expectReuseKept({ chain, handled }, watcher.adapters.checkpointStore.addressBook("book"), (scan) =>
      watch({ id: "book", scan }),
    );
  });

  test("a standby says that it is one, and is refused if its settings differ", async () => {
    const { chain, watch } = await replicas();
    const standby = watch();
    await standby.start();
    expect(standby.status()).toMatchObject({ state: "standby", healthy: true });
    await expect(watch({ scan: scanOf(chain, TILL) }).start()).rejects.toThrow(/reconfigure/);
  });

  test("a rewind from another process runs the leader's onReorg", async () => {
    const { watch, leader, payAndConfirm, reorgs, startBlock } = await replicas();
    const { block } = payAndConfirm(1);
    await expect.poll(() => leader.status().cursor).toBe(block);
    await watch({ onReorg: () => expect.unreachable() }).rewind(startBlock - 1);
    expect(reorgs).toMatchObject([{ fromBlock: BigInt(startBlock) }]);
  });

  test("new settings wait for a replica that has them, and then apply from the block asked for", async () => {
    const { chain, watch, leader, payAndConfirm, amounts, startBlock } = await replicas();
    chain.pay({ to: TILL, amount: 1 });
    payAndConfirm(2);
    await expect.poll(amounts).toEqual(["2"]);
    const next = watch({ scan: scanOf(chain, SHOP, TILL) });
    expect(await next.reconfigure({ fromBlock: startBlock })).toMatchObject({ pending: true, fromBlock: startBlock });
    await expect.poll(() => leader.status().alerts).toEqual([expect.stringMatching(/New settings wait/)]);
    await next.start();
    await leader.stop();
    await expect.poll(amounts).toEqual(["2", "1"]);
  });
});
