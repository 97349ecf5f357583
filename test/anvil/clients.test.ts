import { createChainWatcher, logScan, memoryCheckpointStore, rpcProvider, usdcBaseScan } from "chain-watcher";
import { JsonRpcProvider } from "ethers";
import { createPublicClient, http, parseAbiItem } from "viem";
import { base } from "viem/chains";
import { describe, expect, onTestFinished, test } from "vitest";
import { USDC } from "../../scripts/anvil/local-base.ts";
import { localBase } from "./support.ts";

const event = parseAbiItem("event Transfer(address indexed from, address indexed to, uint256 value)");

// Each client is made as its own documentation shows, with its caches left on.
function viem(url) {
  const provider = createPublicClient({ chain: base, transport: http(url) });
  return { provider, findPayments: (fromBlock, toBlock) => provider.getLogs({ address: USDC, fromBlock, toBlock }) };
}

function ethers(url) {
  const provider = new JsonRpcProvider(url);
  onTestFinished(() => provider.destroy());
  return { provider, findPayments: (fromBlock, toBlock) => provider.getLogs({ address: USDC, fromBlock, toBlock }) };
}

function twoMethods(url) {
  const { provider: client, findPayments } = viem(url);
  const provider = {
    getBlockNumber: () => client.getBlockNumber({ cacheTime: 0 }),
    getBlock: (number) => client.getBlock({ blockNumber: BigInt(number) }),
  };
  return { provider, findPayments };
}

/** The four-adapter quick start. `handled` lists every call of the handler. */
async function quickStart({ provider, findPayments }) {
  const checkpoints = new Map();
  const checkpointStore = {
    load: async (id) => JSON.parse(checkpoints.get(id) ?? "null"),
    save: async (id, checkpoint) => checkpoints.set(id, JSON.stringify(checkpoint)),
  };
  const handled = [];
  const applyOnce = (eventId, payment) => handled.push({ eventId, position: payment.logIndex ?? payment.index });

  const watcher = createChainWatcher({
    id: "merchant-payments.ethereum",
    provider,
    checkpointStore,
    confirmations: 2,
    blockRange: 500,
    scan: ({ fromBlock, toBlock }) => findPayments(fromBlock, toBlock),
    handle: (payment, { eventId }) => applyOnce(eventId, payment),
  });
  onTestFinished(watcher.stop);
  await watcher.start();
  return { watcher, handled };
}

describe("the quick start with a scan of one's own", () => {
  test.each([viem, ethers, twoMethods].map((connect) => [connect.name, connect]))(
    "%s: waits for confirmations, and keeps its ids when a reorg moves the logs",
    async (_name, connect) => {
      const chain = await localBase();
      await chain.mine(3);
      const { watcher, handled } = await quickStart(connect(chain.url));
      const payAgain = await chain.keep(await chain.usdc.send("transferEach", [chain.shop, [5n, 5n]], chain.alice));
      const block = await chain.mine(2);
      await watcher.catchUp();
      expect(handled).toEqual([]);

      await chain.mine();
      await watcher.catchUp();
      const before = handled.splice(0);
      expect(before.map(({ position }) => position)).toEqual([0, 1]);
      expect(before[0].eventId).not.toBe(before[1].eventId);

      await chain.reorg(block);
      await chain.usdc.pay(chain.shop, 1n, chain.bob);
      await payAgain();
      await chain.mine(3);
      await watcher.catchUp();
      expect(handled.slice(1)).toEqual(before.map(({ eventId, position }) => ({ eventId, position: position + 1 })));
    },
  );

  test("viem's logs, ethers' logs and the built-in scan all give a payment the same id", async () => {
    const chain = await localBase();
    await chain.mine(3);
    const runs = await Promise.all([viem, ethers].map((connect) => quickStart(connect(chain.url))));
    await chain.usdc.send("transferEach", [chain.shop, [5n, 6n]], chain.alice);
    const block = BigInt(await chain.mine(3));

    const scan = usdcBaseScan({ provider: rpcProvider(chain.url), addresses: [chain.shop] });
    const ids = (await scan({ fromBlock: block, toBlock: block })).map(({ eventId }) => eventId);
    expect(ids).toHaveLength(2);
    for (const { watcher, handled } of runs) {
      await watcher.catchUp();
      expect(handled.map(({ eventId }) => eventId)).toEqual(ids);
    }
  });
});

test.each([viem, ethers].map((connect) => [connect.name, connect]))(
  "the built-in scans find and revert a payment through %s",
  async (_name, connect) => {
    const chain = await localBase();
    const { provider } = connect(chain.url);
    const scans = [
      usdcBaseScan({ provider, addresses: [chain.shop] }),
      logScan({ provider, address: USDC, event, args: { to: chain.shop } }),
    ];
    const books = scans.map(() => new Map());
    const watchers = scans.map((scan, index) =>
      createChainWatcher({
        id: "built-in",
        provider,
        checkpointStore: memoryCheckpointStore(),
        startBlock: 0,
        confirmations: 0,
        scan,
        handle: (record, { eventId }) => books[index].set(eventId, record),
        onRevert: (eventId) => books[index].delete(eventId),
        logger: {},
      }),
    );
    async function catchUp() {
      await Promise.all(watchers.map((watcher) => watcher.catchUp()));
      return books.map((records) => [...records.values()]);
    }

    await chain.usdc.pay(chain.shop, 1_500_000n);
    await chain.usdc.pay(chain.bob, 1n);
    const block = await chain.mine();
    expect(await catchUp()).toMatchObject([[{ amountUSDC: "1.500000" }], [{ args: { value: 1_500_000n } }]]);
    await chain.reorg(block);
    expect(await catchUp()).toEqual([[], []]);
  },
);
