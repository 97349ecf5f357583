import { createTestChain, RefusalError, testAddress } from "chain-watcher/testing";
import fc from "fast-check";
import { createPublicClient, erc20Abi, http } from "viem";
import { base } from "viem/chains";
import { describe, expect, onTestFinished, test } from "vitest";

const [shop, payer] = [testAddress("shop"), testAddress("payer")];
const hex = (number) => `0x${number.toString(16)}`;
const blockOf = (node, tag) =>
  node.request({ method: "eth_getBlockByNumber", params: [typeof tag === "number" ? hex(tag) : tag, false] });
const logsOf = (node, from, to, filter = {}) =>
  node.request({ method: "eth_getLogs", params: [{ fromBlock: hex(from), toBlock: hex(to), ...filter }] });

/** Blocks 101 to 103, with payments of 1, 2 and 3. */
function paidChain(options = {}) {
  const chain = createTestChain({ head: 100, finalityDepth: 50, ...options });
  const payments = [1, 2, 3].map((amount) => {
    const payment = chain.pay({ to: shop, amount });
    chain.mine();
    return payment;
  });
  return { chain, payments };
}

describe("the chain", () => {
  test("replaces the blocks from a fork on, and keeps a re-included transaction's hash", async () => {
    const { chain, payments } = paidChain();
    const [before, snapshot] = [await logsOf(chain.provider, 101, 103), chain.snapshot()];
    expect(chain.fork(102)).toEqual(payments.slice(1));
    expect(await blockOf(chain.provider, 102)).toBeNull();
    chain.reinclude(payments[1], { to: shop, amount: 20 });
    chain.mine(2);

    const [kept, moved, ...rest] = await logsOf(chain.provider, 101, 103);
    expect([kept, moved.transactionHash, BigInt(moved.data), rest]).toEqual([before[0], payments[1].hash, 20n, []]);
    expect(moved.blockHash).not.toBe(before[1].blockHash);
    expect(moved.logIndex).not.toBe(before[1].logIndex);

    const stale = chain.node();
    stale.intercept = (_request, serve) => serve({ snapshot });
    expect(await logsOf(stale, 101, 103)).toEqual(before);
  });

  test("stays linked, and agrees with its logs and balances, through any history", async () => {
    const step = fc.record({
      action: fc.constantFrom("pay", "mine", "fork", "reinclude"),
      n: fc.integer({ min: 1, max: 4 }),
    });
    const property = fc.asyncProperty(fc.array(step, { maxLength: 30, size: "max" }), async (steps) => {
      const [chain, dropped] = [createTestChain({ head: 200, openingBalance: 1_000n }), []];
      for (const { action, n } of steps) {
        if (action === "pay") chain.pay({ to: shop, amount: n });
        if (action === "mine") chain.mine(n);
        if (action === "fork") dropped.push(...chain.fork(chain.head - n + 1));
        if (action === "reinclude" && dropped.length > 0) chain.reinclude(dropped.pop());
      }
      const logs = await logsOf(chain.provider, 0, chain.head);
      expect(logs.map((log) => log.transactionHash)).toEqual(chain.transfers().map((t) => t.transactionHash));
      const total = logs.reduce((sum, { data }) => sum + BigInt(data), 0n);
      expect([chain.balanceOf(shop), chain.balanceOf(payer)]).toEqual([1_000n + total, 1_000n - total]);
      for (const { blockNumber, blockHash } of logs) {
        const [block, parent] = await Promise.all([0, 1].map((back) => blockOf(chain.provider, blockNumber - back)));
        expect([block.hash, block.parentHash]).toEqual([blockHash, parent.hash]);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });

  test("filters any log by emitter and topics, and keeps noise out of the truth", async () => {
    const { chain } = paidChain({ noise: 2 });
    const log = { address: testAddress("vault"), topics: [`0x${"1".repeat(64)}`], data: "0x" };
    chain.emit(log);
    chain.mine();
    expect(await logsOf(chain.provider, 101, 104, { address: log.address })).toMatchObject([log]);
    expect(await logsOf(chain.provider, 101, 104, { topics: [log.topics] })).toMatchObject([log]);
    expect(await logsOf(chain.provider, 101, 104, { address: chain.token })).toHaveLength(3 + 4 * 2);
    expect(chain.transfers()).toHaveLength(3);
  });
});

describe("a node", () => {
  test.each([
    [{ lagBlocks: 1 }, [1, 2]],
    [{ silentCap: 1 }, [1]],
    [{ prunedBefore: 103 }, [3]],
  ])("with %o leaves logs out and reports no error", async (behaviour, amounts) => {
    const logs = await logsOf(paidChain().chain.node(behaviour), 101, 103);
    expect(logs.map(({ data }) => Number(data))).toEqual(amounts);
  });

  test.each([{ maxBlocks: 2 }, { maxLogs: 2 }])("with %o refuses only what is over the limit", async (behaviour) => {
    const node = paidChain().chain.node(behaviour);
    expect(await logsOf(node, 101, 102)).toHaveLength(2);
    await expect(logsOf(node, 101, 103)).rejects.toBeInstanceOf(RefusalError);
  });

  test("knows the tags, unless told not to", async () => {
    const { chain } = paidChain();
    const blocks = await Promise.all(["latest", "safe", "finalized"].map((tag) => blockOf(chain.provider, tag)));
    expect(blocks.map(({ number }) => Number(number))).toEqual([103, 98, 53]);
    await expect(blockOf(chain.node({ tags: false }), "finalized")).rejects.toThrow("not found");
  });

  test("refuses one method as often as it is told to, and counts calls", async () => {
    const node = paidChain().chain.provider;
    node.refuse({ message: "try later", code: -32005 }, { method: "eth_getLogs", times: 2 });
    await blockOf(node, 101);
    for (const _ of [1, 2]) await expect(logsOf(node, 101, 103)).rejects.toMatchObject({ code: -32005 });
    expect(await logsOf(node, 101, 103)).toHaveLength(3);
    expect(node.calls).toEqual({ eth_getBlockByNumber: 1, eth_getLogs: 3 });
  });

  test("serves viem over HTTP: logs, past balances, Multicall3, refusals and dropped connections", async () => {
    const { chain } = paidChain({ head: 6_000_000, openingBalance: 10n });
    const server = await chain.provider.serve();
    onTestFinished(server.close);
    const client = createPublicClient({ chain: base, transport: http(server.url, { retryCount: 0 }) });
    const token = { address: chain.token, abi: erc20Abi };
    const balance = { ...token, functionName: "balanceOf", args: [shop] };

    const events = await client.getContractEvents({ ...token, eventName: "Transfer", fromBlock: 6_000_001n });
    expect(events.map(({ args }) => args.value)).toEqual([1n, 2n, 3n]);
    expect(await client.readContract({ ...balance, blockNumber: 6_000_002n })).toBe(13n);
    expect(await client.multicall({ contracts: [balance], allowFailure: false })).toEqual([16n]);

    const post = () => fetch(server.url, { method: "POST", body: '{"id":1,"method":"eth_chainId"}' });
    chain.provider.refuse({ message: "slow down", httpStatus: 429 });
    expect((await post()).status).toBe(429);
    chain.provider.intercept = () => Promise.reject(new Error("hang up"));
    await expect(post()).rejects.toThrow("fetch failed");
  });
});
