import { createChainWatcher, logScan, memoryCheckpointStore } from "chain-watcher";
import { testAddress } from "chain-watcher/testing";
import { encodeEventTopics, getAddress, pad, parseAbiItem, toHex } from "viem";
import { expect, test } from "vitest";
import { newChain, START, shop, wallets } from "../../../../test/support/watch-transfers.ts";

const event = parseAbiItem("event Paid(address indexed payer, uint256 invoice)");
const [alice, bob] = wallets(2);
const paid = (payer, invoice, address = shop) => {
  return { address, topics: encodeEventTopics({ abi: [event], args: { payer } }), data: pad(toHex(invoice)) };
};

async function scanAll(chain, options = {}) {
  const scan = logScan({ provider: chain.provider, address: shop, ...options });
  return scan({ fromBlock: BigInt(START), toBlock: BigInt(chain.mine()) });
}

test("an event is decoded, filtered by its arguments, and told from lookalikes", async () => {
  const chain = newChain();
  const [fourTopics, noData] = [{ topics: [...paid(alice, 3).topics, pad("0x03")] }, { data: "0x" }];
  chain.emit(paid(alice, 1), paid(bob, 2), { ...paid(alice, 3), ...fourTopics }, { ...paid(alice, 4), ...noData });
  chain.emit(paid(alice, 5, testAddress("elsewhere")));
  expect((await scanAll(chain, { event })).map(({ args }) => args.invoice)).toEqual([1n, 2n]);
  expect(await scanAll(chain, { event, args: { payer: [bob] } })).toMatchObject([
    { eventName: "Paid", args: { payer: getAddress(bob), invoice: 2n }, blockNumber: START },
  ]);
});

test("a log has the same id under any filter, and one with no topics is found", async () => {
  const chain = newChain();
  chain.emit({ address: shop, topics: [], data: "0x" }, paid(alice, 1), paid(bob, 2), paid(bob, 2));
  const ids = async (options) => (await scanAll(chain, options)).map(({ eventId }) => eventId);
  const all = await ids({ topics: [null] });
  expect(new Set(all).size).toBe(4);
  expect(await ids({ topics: [null, pad(bob)] })).toEqual(all.slice(2));
  expect(await ids({ event })).toEqual(all.slice(1));
});

test("no contract means no logs, and more than a filter holds are split", async () => {
  const [chain, address] = [newChain(), wallets(2_500)];
  chain.emit(paid(alice, 1, address[0]), paid(alice, 2, address[2_499]));
  expect(await scanAll(chain, { address: [] })).toEqual([]);
  expect(await scanAll(chain, { address })).toHaveLength(2);
});

test("a log that a reorg changed is reverted and handled again", async () => {
  const [chain, seen] = [newChain(), []];
  const watcher = createChainWatcher({
    id: "logs",
    provider: chain.provider,
    checkpointStore: memoryCheckpointStore(),
    scan: logScan({ provider: chain.provider, address: chain.token }),
    handle: ({ data }) => seen.push(BigInt(data)),
    onRevert: () => seen.push("revert"),
    startBlock: START,
    logger: {},
  });
  const transaction = chain.pay({ to: shop, amount: 1 });
  chain.mine(13);
  await watcher.catchUp();
  chain.fork(START);
  chain.reinclude(transaction, { to: shop, amount: 2 });
  chain.mine(14);
  await watcher.catchUp();
  expect(seen).toEqual([1n, "revert", 2n]);
});

test.each([
  [{ topics: [[]] }, /empty list/],
  [{ topics: [alice] }, /64 hex digits/],
  [{ topics: [null, null, null, null, null] }, /four positions/],
  [{ event: "event Paid()" }, /ABI event/],
  [{ event: { ...event, anonymous: true } }, /not anonymous/],
  [{ args: { payer: alice } }, /needs an event/],
  [{ event, args: { payer: [] } }, /empty list/],
  [{ event, args: { invoice: 1n } }, /not an indexed argument/],
  [{ event, args: { payer: "me" } }, /do not fit/],
  [{ event, topics: [pad("0x01")] }, /not that of event Paid/],
])("refuses a bad filter (%#)", async (options, message) => {
  await expect(scanAll(newChain(), options)).rejects.toThrow(message);
});
