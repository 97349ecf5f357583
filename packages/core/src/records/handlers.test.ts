import { expect, test, vi } from "vitest";
import { SHOP, watchedChain } from "../../../../test/support/watcher.ts";

test("a revision rises with each revert and return, and not with a move", async () => {
  const { chain, watch: watchWith, payAndConfirm, reorg } = watchedChain();
  const log = [];
  const note =
    (what) =>
    (_, { revision }) =>
      void log.push(`${what} ${revision}`);
  const catchUp = () => watchWith({ handle: note("handle"), onRevert: note("revert") }).catchUp();
  const { transaction, block } = payAndConfirm(5);
  await catchUp();
  reorg(block, () => chain.reinclude(transaction));
  await catchUp();
  reorg(block);
  await catchUp();
  chain.mine(7_000);
  await catchUp();
  chain.reinclude(transaction);
  chain.mine(13);
  await catchUp();
  expect(log).toEqual(["handle 0", "handle 0", "revert 1", "handle 2"]);
});

test("a handler that fails now and then gets through a long backlog, and repeats only what failed", async () => {
  const { chain, watch } = watchedChain();
  for (let amount = 1; amount <= 300; amount++) {
    chain.pay({ to: SHOP, amount });
    chain.mine();
  }
  chain.mine(12);
  const done = [];
  let calls = 0;
  function handle({ amountAtomic }) {
    if (++calls % 20 === 0) throw new Error("deadlock");
    done.push(Number(amountAtomic));
  }
  await watch({ handle }).catchUp({ maxFailures: 3 });
  expect(done).toEqual(Array.from({ length: 300 }, (_, index) => index + 1));
});

test("a slow handler's work is committed as it goes", async () => {
  const { watch, payAndConfirm, store } = watchedChain();
  const blocks = [1, 2, 3].map((amount) => payAndConfirm(amount).block);
  const cursors = [];
  let elapsed = 0;
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now() + elapsed);
  function handle() {
    cursors.push(store.load("test").blockNumber);
    elapsed += 1_500;
  }
  await watch({ handle })
    .catchUp()
    .finally(() => clock.mockRestore());
  expect(cursors.slice(1)).toEqual(blocks.slice(0, 2));
});

test("stop aborts a handler's signal, and does not wait for one that hangs", async () => {
  const { watch, payAndConfirm, amounts } = watchedChain();
  payAndConfirm(1);
  const handle = vi.fn(() => new Promise(() => {}));
  const watcher = watch({ handle });
  const starting = watcher.start();
  await expect.poll(() => handle.mock.calls.length).toBe(1);
  await Promise.all([watcher.stop(), starting]);
  expect(handle.mock.calls[0][1].signal.aborted).toBe(true);
  await watch().catchUp();
  expect(amounts()).toEqual(["1"]);
});

test("a parked event lets the rest go on, holds verifiedBlock, and is handled once it can be", async () => {
  const { chain, watch, payAndConfirm } = watchedChain({ finalityDepth: 100 });
  const [{ block }] = [1, 2].map(payAndConfirm);
  chain.mine(200);
  const done = [];
  let broken = true;
  function handle({ amountAtomic }) {
    if (broken && amountAtomic === "1") throw new Error("no such order");
    done.push(amountAtomic);
  }
  const watcher = watch({ handle, parkAfter: 2 });
  await watcher.start();
  await expect.poll(watcher.status).toMatchObject({ parked: 1, healthy: false, lag: 0 });
  expect(watcher.status()).toMatchObject({
    verifiedBlock: block - 1,
    alerts: [expect.stringMatching(/no such order/)],
  });
  broken = false;
  await expect.poll(watcher.status).toMatchObject({ parked: 0, healthy: true, verifiedBlock: chain.head - 100 });
  expect(done).toEqual(["2", "1"]);
});

test("a parked event that is given up never becomes final", async () => {
  const { chain, watch, payAndConfirm } = watchedChain();
  const onFinal = vi.fn();
  const watcher = watch({ parkAfter: 1, handle: () => Promise.reject(new Error("poison")), onFinal });
  payAndConfirm(1);
  await watcher.catchUp();
  chain.mine(6_100);
  await watcher.catchUp();
  await watcher.dropJob(watcher.status().jobs[0].id);
  await watcher.catchUp();
  expect(watcher.status().parked).toBe(0);
  expect(onFinal).not.toHaveBeenCalled();
});
