import { erc20Scan, rpcProvider } from "chain-watcher";
import { expect, test } from "vitest";
import { newChain, onLogs, paidChain, START, shop, urlOf } from "../../../../test/support/watch-transfers.ts";
import { poolOf } from "../rpc/rpc-provider.ts";
import { createLogReader } from "./log-reader.ts";

const settled = (fields = {}) => ({
  signal: new AbortController().signal,
  reread: 0,
  settledBlock: Number.POSITIVE_INFINITY,
  ...fields,
});
const everything = (chain) => [{ lists: [[chain.token]] }];
const queriesOf = (filters) => filters.filter(({ address }) => address);

test("a span with too many logs for memory is answered in complete parts", async () => {
  const chain = newChain({ noise: 99 });
  const span = { from: START, to: chain.mine(2_000) };
  let sent = 0;
  onLogs(chain.provider, (_filter, serve) => {
    const answer = serve();
    sent += answer.length;
    return answer;
  });
  const { logs, through } = await createLogReader(poolOf(chain.provider))(everything(chain), span, settled());
  expect(logs.length).toBe(99 * (through - START + 1));
  expect(logs.length).toBeGreaterThan(30_000);
  expect(logs.length).toBeLessThanOrEqual(40_000);
  expect(sent).toBeLessThan(99 * 1_200);
});

test("each block's second read goes to another endpoint than its first", async () => {
  const chain = paidChain();
  const nodes = [chain.node(), chain.node()];
  const read = createLogReader(
    poolOf(rpcProvider(await Promise.all(nodes.map((node) => urlOf(node))), { logger: {} })),
  );
  const [early, late] = [
    { from: START, to: START + 99 },
    { from: START + 100, to: START + 199 },
  ];
  await read(everything(chain), early, settled());
  onLogs(nodes[0], () => Promise.reject(new Error("down")));
  await read(everything(chain), late, settled());
  const sent = nodes.map((node) => onLogs(node));

  const { through } = await read(everything(chain), { from: START, to: late.to }, settled({ reread: 1 }));
  expect(through).toBe(early.to);
  expect(sent.map((filters) => queriesOf(filters).length)).toEqual([0, 1]);
});

test("a scan that is called directly asks another endpoint for blocks that it has read before", async () => {
  const chain = paidChain({ payments: 3 });
  const nodes = [chain.node(), chain.node()];
  onLogs(nodes[0], (filter, serve) => (filter.address ? [] : serve()));
  const provider = rpcProvider(await Promise.all(nodes.map((node) => urlOf(node))));
  const scan = erc20Scan({ provider, token: "usdc", addresses: [shop] });
  const range = { fromBlock: BigInt(START), toBlock: BigInt(chain.head) };
  expect([(await scan(range)).length, (await scan(range)).length]).toEqual([0, 3]);
});

test("answers that number the same logs differently do not add up", async () => {
  const chain = newChain();
  const twin = { from: shop, to: shop, amount: 5 };
  chain.pay(twin, twin);
  chain.mine();
  let shift = 0;
  onLogs(chain.provider, (_filter, serve) => {
    shift += 7;
    return serve().map((log) => ({ ...log, logIndex: Number(log.logIndex) + shift, transactionIndex: shift }));
  });
  const scan = erc20Scan({ provider: chain.provider, token: "usdc", addresses: [shop], direction: "both" });
  expect(await scan({ fromBlock: BigInt(START), toBlock: BigInt(START) })).toHaveLength(2);
});
