import { erc20Scan, rpcProvider } from "chain-watcher";
import { describe, test } from "vitest";
import { chainBooks } from "../../../../test/support/books.ts";
import {
  blocksOf,
  newChain,
  onLogs,
  paidChain,
  refuse,
  START,
  serveTampered,
  shop,
  urlOf,
  watchTransfers,
} from "../../../../test/support/watch-transfers.ts";
import { fetchHeader, poolOf } from "../rpc/rpc-provider.ts";
import { limitsOf } from "./log-limits.ts";
import { createLogReader } from "./log-reader.ts";

const DEAD_FORK = `0x${"d".repeat(64)}`;
const FULL_BLOOM = `0x${"f".repeat(512)}`;

/** Reads the token's logs as a watcher's poll would. */
function readerOf(chain, node) {
  const pool = poolOf(node);
  const readLogs = createLogReader(pool);
  const header = (number) => fetchHeader(pool, number);
  async function read(from, to, settledBlock = to) {
    await pool.head();
    const context = { signal: new AbortController().signal, reread: 0, settledBlock, header };
    return readLogs([{ lists: [[chain.token]] }], { from, to }, context);
  }
  return { read, endpoint: pool.preferred };
}

function onBlocks(node, change) {
  node.intercept = ({ method, params }, serve) =>
    method === "eth_getBlockByNumber" ? change(Number(params[0]), serve) : serve();
}

describe.concurrent("a harmless oddity stops nothing:", () => {
  const removed = (log) => ({ ...log, removed: true, blockHash: DEAD_FORK });
  test.for([
    ["null for no logs", (logs) => (logs.length > 0 ? logs : null)],
    ["a removed log beside the real one", (logs) => logs.flatMap((log) => [removed(log), log])],
    [
      "a removed log of a dead fork",
      (logs) => logs.flatMap((log) => [{ ...removed(log), transactionHash: DEAD_FORK }, log]),
    ],
    ["topics padded with null", (logs) => logs.map((log) => ({ ...log, topics: [...log.topics, null] }))],
    ["0x for zero", (logs) => logs.map((log) => ({ ...log, logIndex: "0x", transactionIndex: "0x" }))],
  ])("%s", async ([_name, change], { expect }) => {
    const chain = paidChain({ gap: 200, payments: 5 });
    onLogs(chain.provider, (_filter, serve) => change(serve()));
    const { watcher, books, errors } = watchTransfers(chain.provider, { blockRange: 100 });
    await watcher.catchUp();
    expect([books(), errors]).toEqual([chainBooks(chain, [shop]), []]);
  });

  test.for([
    ["on a block without transactions", [], 0],
    ["that describes the blocks before", [DEAD_FORK], 40],
  ])("a bloom %s", async ([_name, transactions, paidBefore], { expect }) => {
    const chain = newChain();
    if (paidBefore) chain.pay({ to: shop, amount: 1 });
    const from = chain.mine(paidBefore + 1);
    chain.mine(1_000);
    onBlocks(chain.provider, (_number, serve) => ({ ...serve(), logsBloom: FULL_BLOOM, transactions }));
    expect(await readerOf(chain, chain.provider).read(from, from + 99)).toEqual({ logs: [], through: from + 99 });
  });

  test("a bloom that the block's receipts contradict", async ({ expect }) => {
    const chain = newChain();
    chain.mine(1_000);
    chain.provider.intercept = ({ method }, serve) => {
      if (method === "eth_getBlockReceipts") return [{ logs: [] }];
      return method === "eth_getBlockByNumber"
        ? { ...serve(), logsBloom: FULL_BLOOM, transactions: [DEAD_FORK] }
        : serve();
    };
    expect((await readerOf(chain, chain.provider).read(START, START + 99)).logs).toEqual([]);
  });
});

describe.concurrent("a missing block", () => {
  async function polled(node) {
    const provider = rpcProvider(await urlOf(node));
    await provider.getBlockNumber();
    return provider;
  }

  test.for([
    ["null", () => null],
    ["an error", () => refuse({ code: 12, message: "requested epoch was a null round" })],
  ])("is null where the chain has none at that height, and the node says %s", async ([_name, missing], { expect }) => {
    const chain = paidChain();
    onBlocks(chain.provider, (number, serve) => (number >= START + 8 && number <= START + 10 ? missing() : serve()));
    expect(await (await polled(chain.provider)).getBlock(START + 10)).toBeNull();
    expect(chain.provider.calls.eth_getBlockByNumber).toBeLessThan(10);
  });

  test("is named as pruned history where the older ones are missing too", async ({ expect }) => {
    const chain = newChain();
    const provider = await polled(chain.node({ headerDepth: 500 }));
    const message = expect.stringMatching(/history is pruned/);
    await Promise.all([
      expect(provider.getBlock(chain.head - 600)).rejects.toMatchObject({ message, retryable: true }),
      expect(provider.getBlock(chain.head - 60_000)).rejects.toMatchObject({ message, code: "HISTORY_UNAVAILABLE" }),
    ]);
  });

  test("is lag where the head is missing too", async ({ expect }) => {
    const chain = newChain();
    onBlocks(chain.provider, (_number, serve) => serve({ lagBlocks: 50 }));
    await expect((await polled(chain.provider)).getBlock(chain.head - 5)).rejects.toThrow(/below its own head/);
  });
});

describe.concurrent("a node that keeps only recent logs", () => {
  test("is not believed about blocks that it has dropped since its proof", async ({ expect }) => {
    const chain = newChain({ noise: 1 });
    const { read } = readerOf(chain, chain.node({ logDepth: 1_000 }));
    chain.mine(600);
    await read(START, START + 99);
    chain.mine(600);
    await expect(read(START + 100, START + 199)).rejects.toMatchObject({ code: "HISTORY_UNAVAILABLE" });
  });

  test("is read again if it showed its history only at a second try", async ({ expect }) => {
    const chain = newChain({ noise: 1 });
    chain.mine(1_000);
    const until = performance.now() + 100;
    onLogs(chain.provider, (_filter, serve) => (performance.now() < until ? [] : serve()));
    expect((await readerOf(chain, chain.provider).read(START, START + 8)).logs).toHaveLength(9);
  });

  test("proves itself once while second reads keep their distance from the tip", async ({ expect }) => {
    const chain = newChain({ noise: 1 });
    const node = chain.node({ logDepth: 1_000 });
    const { read } = readerOf(chain, node);
    for (chain.mine(600); chain.head < START + 1_000; chain.mine(5)) await read(chain.head - 504, chain.head - 500);
    expect(node.calls.eth_getBlockByNumber).toBe(1);
  });

  test("is found out by a scan that is called directly", async ({ expect }) => {
    const chain = paidChain({ noise: 1, gap: 100 });
    const scan = erc20Scan({ provider: chain.node({ logDepth: 1_000 }), token: "usdc", addresses: [shop] });
    await expect(scan({ fromBlock: BigInt(START), toBlock: BigInt(chain.head) })).rejects.toThrow(/history is pruned/);
  });

  test.for([
    ["archive requests need a paid plan", 4],
    ["computer says no", 10],
    ["block range is too old for this plan", 10],
  ])("and refuses an overlap with %j loses no limit and no health", async ([message, calls], { expect }) => {
    const chain = newChain();
    const { read, endpoint } = readerOf(chain, chain.provider);
    await read(chain.head - 119, chain.head, 0);
    const filters = onLogs(chain.provider, ({ fromBlock }, serve) =>
      chain.head - fromBlock > 126 ? refuse({ message, httpStatus: 403 }) : serve(),
    );
    const error = { retryable: true, message: expect.stringMatching(/HTTP 403.* lack this history/) };
    await expect(read(chain.head - 150, chain.head - 50, 0)).rejects.toMatchObject(error);
    expect(filters.length).toBeLessThanOrEqual(calls);
    const limits = limitsOf(endpoint, false);
    expect([limits.blocks.value, limits.down, endpoint.resting]).toEqual([Number.POSITIVE_INFINITY, false, false]);
  });
});

describe.concurrent("a refusal that will pass is not fatal, even as the first answer:", () => {
  test.for([
    { message: "Request timeout on the free plan, please upgrade to paid plan", httpStatus: 408 },
    { message: "credits limited to 6000/sec" },
    { message: "out of credits, see your API key's page", httpStatus: 429 },
  ])("%o", async (refusal, { expect }) => {
    const { provider: node, head } = newChain();
    node.refuse(refusal, { times: 4 });
    expect(await rpcProvider(await urlOf(node)).getBlockNumber()).toBe(head);
  });

  test.for([403, 503])("a page with HTTP %i and Retry-After, which is obeyed", async (status, { expect }) => {
    const { provider: node, head } = newChain();
    const until = performance.now() + 900;
    const bar = (_call, response) =>
      performance.now() < until && response.writeHead(status, { "retry-after": "1" }).end();
    const { url, requests } = await serveTampered(node, bar);
    expect(await rpcProvider(url).getBlockNumber()).toBe(head);
    expect(requests.length).toBeLessThanOrEqual(4);
  });
});

test("answers that are round by chance are soon read only once", async ({ expect }) => {
  const chain = newChain({ noise: 45 });
  chain.pay({ to: shop, amount: 1 });
  const to = chain.mine(1_000);
  const filters = onLogs(Object.assign(chain.provider, { maxBlocks: 10 }));
  const { read } = readerOf(chain, chain.provider);
  for (let from = START; from < to; from += 20) await read(from, from + 19, 0);
  expect(filters.filter((filter) => blocksOf(filter) < 10).length).toBeLessThan(12);
});
