import { rpcProvider } from "chain-watcher";
import { expect, test } from "vitest";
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
  urlOf,
  watchTransfers,
} from "../../../../test/support/watch-transfers.ts";

const FAULTS = {
  dead() {
    throw new Error("the connection is dropped");
  },
  hanging: () => new Promise(() => {}),
  stale: (_request, serve) => serve({ lagBlocks: 100 }),
  "out of quota": () => refuse({ message: "daily quota spent" }),
};

async function watchThrough(...nodes) {
  const urls = await Promise.all(nodes.map((node) => urlOf(node)));
  return watchTransfers(rpcProvider(urls, { logger: {}, timeoutMs: 5_000 }));
}

test("endpoints of different chains are refused, by their place in the list", async () => {
  const chain = newChain();
  const { watcher } = await watchThrough(chain.node(), chain.node({ chainId: 1 }));
  await expect(watcher.start()).rejects.toThrow(/RPC endpoint 2 serves chain 1/);
});

test("an endpoint that comes up later on another chain is never read", async () => {
  const chain = paidChain();
  const [first, impostor] = [chain.node(), paidChain({ payments: 30, gap: 60 }).node({ chainId: 1 })];
  impostor.intercept = FAULTS.dead;
  const { watcher, books, errors } = await watchThrough(first, impostor);
  await watcher.catchUp();
  onLogs(impostor);
  first.intercept = FAULTS.dead;
  await watcher.start();
  await expect.poll(() => errors.length).toBeGreaterThan(0);
  await watcher.stop();
  expect(impostor.calls.eth_getLogs).toBeUndefined();
  expect(books()).toEqual(chainBooks(chain, [shop]));
});

test.concurrent.for(Object.keys(FAULTS))(
  "an endpoint that is %s is left, and used again later",
  async (fault, { expect }) => {
    const chain = paidChain();
    const [first, spare] = [chain.node(), chain.node()];
    first.intercept = FAULTS[fault];
    const { watcher, books, errors } = await watchThrough(first, spare);
    await watcher.catchUp();
    expect([books(), errors]).toEqual([chainBooks(chain, [shop]), []]);

    const filters = onLogs(first);
    await watcher.start();
    await expect.poll(() => chain.mine() && filters.some(({ toBlock }) => toBlock > chain.head - 100)).toBe(true);
    await watcher.stop();
  },
);

test("limits are learned for each endpoint", async () => {
  const chain = paidChain();
  const [narrow, wide] = [chain.node({ maxBlocks: 50 }), chain.node()];
  const { watcher, books } = await watchThrough(narrow, wide);
  await watcher.catchUp();
  const filters = onLogs(wide);
  narrow.lagBlocks = 6_000;
  chain.pay({ to: shop, amount: 1 });
  chain.mine(5_000);
  await watcher.catchUp();
  expect(books()).toEqual(chainBooks(chain, [shop]));
  expect(Math.max(...filters.map(blocksOf))).toBeGreaterThan(1_000);
});

test("history that one endpoint has silently pruned is read from another", async () => {
  const chain = paidChain({ gap: 1_000 });
  const pruned = chain.node({ prunedBefore: chain.head - FINALITY });
  const { watcher, books, errors } = await watchThrough(pruned, chain.node());
  await watcher.catchUp();
  expect([books(), errors]).toEqual([chainBooks(chain, [shop]), []]);
  expect(pruned.calls.eth_getLogs).toBeLessThan(15);
});

test("pruned history is fatal only once every endpoint has shown it", async () => {
  const chain = paidChain();
  const [first, spare] = [chain.node({ prunedBefore: START + 500 }), chain.node({ prunedBefore: START + 500 })];
  spare.intercept = FAULTS.dead;
  const { watcher } = await watchThrough(first, spare);
  await expect(watcher.runOnce()).rejects.toMatchObject({ retryable: true });
  onLogs(spare);
  await expect(watcher.catchUp()).rejects.toMatchObject({ code: "HISTORY_UNAVAILABLE" });
});

test("a reread asks another endpoint, and finds what the first always leaves out", async () => {
  const chain = newChain();
  const first = chain.node();
  onLogs(first, (filter, serve) => (filter.address ? [] : serve()));
  const { watcher, books } = await watchThrough(first, chain.node());
  chain.pay({ to: shop, amount: 1 });
  chain.mine(20);
  await watcher.catchUp();
  expect(books()).toEqual([]);
  chain.mine(FINALITY);
  await watcher.catchUp();
  expect(books()).toEqual(chainBooks(chain, [shop]));
});

test("a spare that is stuck on a dead fork does not get to confirm a hole", async () => {
  const chain = newChain();
  chain.mine(100);
  const snapshot = chain.snapshot();
  chain.fork(START);
  chain.pay({ to: shop, amount: 1 });
  chain.mine(100);
  const [first, stuck] = [chain.node(), chain.node()];
  stuck.intercept = (_request, serve) => serve({ snapshot });
  onLogs(first, () => []);
  const { watcher, books } = await watchThrough(first, stuck);
  await watcher.catchUp();
  onLogs(first);
  chain.mine(FINALITY - 50);
  await watcher.catchUp();
  expect(books()).toEqual(chainBooks(chain, [shop]));
});

test("a spare on a dead fork causes no revert while the first endpoint is down", async () => {
  const chain = newChain();
  chain.mine(100);
  const snapshot = chain.snapshot();
  chain.fork(START);
  chain.pay({ to: shop, amount: 1 });
  chain.mine(150);
  const [first, stuck] = [chain.node(), chain.node()];
  stuck.intercept = (_request, serve) => serve({ snapshot });
  const { watcher, books, reverted } = await watchThrough(first, stuck);
  await watcher.catchUp();
  first.intercept = FAULTS.dead;
  await watcher.runOnce().catch((error) => expect(error.retryable).toBe(true));
  expect([books(), reverted]).toEqual([chainBooks(chain, [shop]), []]);
});
