import { expect, test, vi } from "vitest";
import { SHOP, watchedChain } from "../../../../test/support/watcher.ts";

const hex = (number) => `0x${number.toString(16)}`;

test("a head that no header confirms is not saved as the start", async () => {
  const { chain, watch, store } = watchedChain();
  const watcher = watch({ startBlock: undefined });
  chain.provider.intercept = ({ method }, serve) => (method === "eth_blockNumber" ? hex(chain.head * 9) : serve());
  await expect(watcher.runOnce()).rejects.toThrow();
  chain.provider.intercept = (_, serve) => serve();
  await watcher.runOnce();
  expect(store.load("test").startBlock).toBe(chain.head - 12);
});

test("a finalized block above the head is ignored, so a later reorg is corrected", async () => {
  const { chain, watch, payAndConfirm, reorg } = watchedChain();
  const [onRevert, onFinal] = [vi.fn(), vi.fn()];
  const watcher = watch({ onRevert, onFinal });
  const { block } = payAndConfirm(1);
  chain.provider.intercept = ({ params }, serve) =>
    params?.[0] === "finalized" ? { ...serve(), number: hex(chain.head + 5_000) } : serve();
  await watcher.catchUp();
  reorg(block);
  await watcher.catchUp();
  expect([onRevert.mock.calls.length, onFinal.mock.calls.length]).toEqual([1, 0]);
});

test("heights that have no block are passed over", async () => {
  const { chain, watch, amounts } = watchedChain({ finalityDepth: 100 });
  chain.provider.intercept = ({ method, params }, serve) => {
    return method === "eth_getBlockByNumber" && Number(params[0]) % 3 === 0 ? null : serve();
  };
  const watcher = watch({ blockRange: 7 });
  for (let amount = 1; amount <= 6; amount++) {
    if ((chain.head + 1) % 3 === 0) chain.mine();
    chain.pay({ to: SHOP, amount });
    if (chain.mine(40) % 3 === 0) chain.mine();
    await watcher.catchUp({ maxFailures: 1 });
  }
  expect(amounts()).toEqual(["1", "2", "3", "4", "5", "6"]);
});

test("a reorg of 4,000 paid blocks costs under 100 calls", async () => {
  const { chain, watch, reorg, startBlock } = watchedChain();
  for (let block = 0; block < 4_012; block++) {
    chain.pay({ to: SHOP, amount: 1 });
    chain.mine();
  }
  const onRevert = vi.fn();
  const watcher = watch({ onRevert });
  await watcher.catchUp();
  reorg(startBlock);
  const calls = () => Object.values(chain.provider.calls).reduce((sum, count) => sum + count);
  const before = calls();
  await watcher.catchUp();
  expect(onRevert).toHaveBeenCalledTimes(4_000);
  expect(calls() - before).toBeLessThan(100);
});

test("a new process that fails to read the finalized tag does not fall back on a depth", async () => {
  const { chain, watch, payAndConfirm } = watchedChain({ finalityDepth: 15_000 });
  const onFinal = vi.fn();
  payAndConfirm(1);
  await watch({ onFinal }).catchUp();
  chain.mine(11_000);
  chain.provider.tags = false;
  await watch({ onFinal }).catchUp();
  expect(onFinal).not.toHaveBeenCalled();
});

test("an absurd head does not make checkTransaction call a new payment confirmed", async () => {
  const { chain, watch } = watchedChain();
  const { hash } = chain.pay({ to: SHOP, amount: 5 });
  chain.mine();
  chain.provider.intercept = ({ method }, serve) => (method === "eth_blockNumber" ? hex(chain.head * 9) : serve());
  await expect(watch().checkTransaction(hash)).rejects.toMatchObject({ retryable: true });
});
