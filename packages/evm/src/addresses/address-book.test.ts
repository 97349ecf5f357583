import { join } from "node:path";
import {
  createAddressBook,
  createChainWatcher,
  erc20Scan,
  memoryAddressBook,
  memoryCheckpointStore,
} from "chain-watcher";
import { sqliteOutbox } from "chain-watcher/sqlite";
import { testAddress } from "chain-watcher/testing";
import fc from "fast-check";
import { getAddress } from "viem";
import { describe, expect, onTestFinished, test } from "vitest";
import { chainBooks } from "../../../../test/support/books.ts";
import { scratchFolder } from "../../../../test/support/scratch.ts";
import {
  FINALITY,
  newChain,
  onLogs,
  paidChain,
  START,
  shop,
  wallets,
  watchTransfers,
} from "../../../../test/support/watch-transfers.ts";

const [alice, bob] = wallets(2);

function watchBook(provider, { addressBook = memoryAddressBook(), scan = {}, ...options } = {}) {
  return {
    addressBook,
    ...watchTransfers(provider, { ...options, scan: { addresses: undefined, addressBook, ...scan } }),
  };
}

async function entriesOf(book) {
  const entries = [];
  for await (const entry of book.list()) entries.push(entry);
  return entries;
}

describe("entries", () => {
  test("keep their label and earliest block, in any letter case", async () => {
    const book = memoryAddressBook();
    await book.add(getAddress(alice), { label: "invoice 1", fromBlock: 50n });
    await book.add([`0x${alice.slice(2).toUpperCase()}`, { address: alice, fromBlock: 70 }, bob]);
    await book.add({ address: alice, fromBlock: 40 });
    expect(await book.remove([bob, bob, shop])).toBe(1);
    expect(await entriesOf(book)).toEqual([{ address: alice, label: "invoice 1", fromBlock: 40 }]);
  });

  test("are accepted exactly when viem's checksum agrees", async () => {
    const book = memoryAddressBook();
    const property = fc.asyncProperty(fc.string(), fc.nat(39), async (name, at) => {
      const digits = [...getAddress(testAddress(name)).slice(2)];
      await book.add(`0x${digits.join("")}`);
      const flipped = digits[at] === digits[at].toLowerCase() ? digits[at].toUpperCase() : digits[at].toLowerCase();
      const mistyped = digits.with(at, flipped).join("");
      fc.pre(flipped !== digits[at] && /[a-f]/.test(mistyped) && /[A-F]/.test(mistyped));
      await expect(book.add(`0x${mistyped}`)).rejects.toThrow(/checksum/);
    });
    await fc.assert(property, { seed: 3 });
  });

  test.each([
    [alice.slice(0, -1), /39 hex digits/],
    [`0x${"5".repeat(64)}`, /^(?!.*5{20}).*64 hex digits/],
    [null, /not text/],
    [{ address: bob, fromBlock: -1 }, /fromBlock/],
    [{ address: bob, label: "x".repeat(257) }, /label/],
    [{ address: bob, label: "a\0b" }, /label/],
  ])("are all refused if one is bad (%#)", async (bad, message) => {
    const book = memoryAddressBook();
    await expect(book.add([shop, bad])).rejects.toThrow(message);
    expect(await entriesOf(book)).toEqual([]);
  });
});

test("an empty book watches nothing, and asks for no logs", async () => {
  const chain = paidChain({ noise: 2 });
  const { watcher, handled } = watchBook(chain.provider);
  await watcher.catchUp();
  expect([handled, chain.provider.calls.eth_getLogs]).toEqual([[], undefined]);
});

test("a label comes back on the transfer, and fromBlock is the first block that counts", async () => {
  const chain = paidChain({ to: [alice], payments: 3, gap: 1 });
  const { watcher, addressBook, handled } = watchBook(chain.provider, { startBlock: START + 100 });
  await addressBook.add(alice, { label: "invoice 7", fromBlock: START + 1 });
  await watcher.catchUp();
  expect(handled.map(({ label, blockNumber }) => [label, blockNumber])).toEqual([
    ["invoice 7", START + 1],
    ["invoice 7", START + 2],
  ]);
});

test("nothing is missed, at whichever log query an address is added", async () => {
  const addresses = wallets(4);
  const moments = fc.array(fc.integer({ min: 1, max: 25 }), { minLength: 3, maxLength: 3 });
  const property = fc.asyncProperty(moments, async (addedAt) => {
    const chain = paidChain({ to: addresses, payments: 40, gap: 100 });
    const { watcher, addressBook, books } = watchBook(chain.provider, { blockRange: 150 });
    await addressBook.add(addresses[3]);
    const filters = onLogs(chain.provider, async (_filter, serve) => {
      const due = addresses.filter((_, index) => addedAt[index] === filters.length);
      await addressBook.add(due, { fromBlock: START });
      return serve();
    });
    await watcher.catchUp();
    await watcher.catchUp();
    expect(books()).toEqual(chainBooks(chain, addresses));
  });
  await fc.assert(property, { seed: 4, numRuns: 25 });
});

test("additions are backfilled together, without the addresses already watched", async () => {
  const addresses = wallets(300);
  const chain = paidChain({ to: addresses });
  const { watcher, addressBook, books, handled } = watchBook(chain.provider);
  await addressBook.add(addresses[0]);
  await watcher.catchUp();
  await watcher.catchUp(); // the second read
  for (const address of addresses.slice(1)) await addressBook.add(address, { fromBlock: START });
  const filters = onLogs(chain.provider);
  await watcher.catchUp();
  expect([books(), handled.length]).toEqual([chainBooks(chain, addresses), 20]);
  expect(filters.length).toBeLessThan(5);
});

test("a backfill that was cut off is done after a restart, and only once", async () => {
  const chain = paidChain({ to: [alice] });
  const [path, checkpointStore] = [join(scratchFolder(), "book.sqlite"), memoryCheckpointStore()];
  function restart() {
    const outbox = sqliteOutbox({ path });
    const run = watchBook(chain.provider, { checkpointStore, addressBook: outbox.addressBook("test") });
    onTestFinished(() => run.watcher.stop().then(outbox.close));
    return run;
  }
  const first = restart();
  await first.watcher.catchUp();
  await first.addressBook.add(alice, { fromBlock: START });
  const filters = onLogs(chain.provider, () => new Promise(() => {}));
  await first.watcher.start();
  await expect.poll(() => filters.length).toBeGreaterThan(0);
  await first.watcher.stop();

  onLogs(chain.provider);
  const second = restart();
  await second.watcher.catchUp();
  expect(second.books()).toEqual(chainBooks(chain, [alice]));
  const third = restart();
  await third.watcher.catchUp();
  expect(third.handled).toEqual([]);
});

test("two running watchers that share a book both backfill", async () => {
  const [chain, addressBook] = [paidChain({ to: [alice] }), memoryAddressBook()];
  const runs = [watchBook(chain.provider, { addressBook }), watchBook(chain.provider, { addressBook })];
  for (const { watcher } of runs) await watcher.catchUp();
  await addressBook.add(alice, { fromBlock: START });
  for (const { watcher, books } of runs) {
    await watcher.catchUp();
    expect(books()).toEqual(chainBooks(chain, [alice]));
  }
});

describe.each([
  ["a few", []],
  ["many", wallets(12_000).slice(2)],
])("after a removal from %s addresses", (_name, others) => {
  async function paidThenRemoved() {
    const chain = newChain({ noise: 1 });
    const run = watchBook(chain.provider);
    await run.addressBook.add([alice, ...others]);
    const payment = chain.pay({ to: alice, amount: 1 });
    chain.mine(20);
    await run.watcher.catchUp();
    await run.addressBook.remove(alice);
    return { ...run, chain, payment };
  }

  test("payments in later blocks are ignored, and a second read finds nothing amiss", async () => {
    const { chain, watcher, handled, reverted, errors } = await paidThenRemoved();
    await watcher.catchUp();
    chain.mine(64);
    chain.pay({ to: alice, amount: 2 });
    chain.mine(FINALITY + 20);
    await watcher.catchUp();
    expect([handled.length, reverted, errors]).toEqual([1, [], []]);
    expect(watcher.status().verifiedBlock).toBeGreaterThan(START);
  });

  test.each([
    ["moves", true, 0],
    ["drops", false, 1],
  ])("a reorg that %s an earlier payment is followed", async (_what, kept, reverts) => {
    const { chain, payment, watcher, reverted, books } = await paidThenRemoved();
    chain.fork(START);
    chain.mine(3);
    if (kept) chain.reinclude(payment);
    chain.mine(30);
    await watcher.catchUp();
    expect([reverted.length, books()]).toEqual([reverts, chainBooks(chain, [alice])]);
  });
});

test("a planned first block is kept to, and one that this chain cannot mean is ignored for good", async () => {
  const [chain, addressBook, checkpointStore] = [newChain(), memoryAddressBook(), memoryCheckpointStore()];
  const found = [];
  async function payBoth(amount) {
    for (const to of [alice, bob]) chain.pay({ to, amount });
    chain.mine(2 * FINALITY);
    const handle = ({ label, amountAtomic }) => void found.push(`${label} ${amountAtomic}`);
    const { watcher } = watchBook(chain.provider, { addressBook, checkpointStore, handle });
    for (let run = 0; run < 2; run++) await watcher.catchUp();
  }
  await addressBook.add(alice, { label: "planned", fromBlock: chain.head + 4 * FINALITY });
  await addressBook.add(` ${bob} `, { label: "a timestamp", fromBlock: 1_800_000_000 });
  for (const amount of [1, 2, 3]) await payBoth(amount);
  expect(found).toEqual(["a timestamp 1", "a timestamp 2", "planned 3", "a timestamp 3"]);
});

describe.each([
  ["its transfers", (transfer) => ({ ...transfer, note: "wrapped" })],
  [
    "records of its own",
    ({ transactionHash, blockNumber, amountAtomic }) => ({ transactionHash, blockNumber, amountAtomic }),
  ],
])("a wrapper that returns %s, in a new process each time", (_name, reshape) => {
  test("follows a removed address's payment through a reorg, and reports no later one", async () => {
    const [chain, checkpointStore, credited] = [newChain(), sqliteOutbox({ path: ":memory:" }), new Map()];
    onTestFinished(checkpointStore.close);
    const addressBook = checkpointStore.addressBook("test");
    async function runAfter(blocks) {
      chain.mine(blocks);
      const inner = erc20Scan({ provider: chain.provider, token: "usdc", addressBook });
      await createChainWatcher({
        ...{ id: "test", provider: chain.provider, checkpointStore, startBlock: START, logger: {} },
        scan: async ({ fromBlock, toBlock }) => (await inner({ fromBlock, toBlock })).map(reshape),
        handle: ({ amountAtomic }, { eventId }) => void credited.set(eventId, amountAtomic),
        onRevert: (eventId) => void credited.delete(eventId),
      }).catchUp();
      return [...credited.values()];
    }
    await addressBook.add(alice);
    const payment = chain.pay({ to: alice, amount: 1 });
    await addressBook.remove(alice);
    expect(await runAfter(20)).toEqual(["1"]);
    chain.fork(START);
    expect(await runAfter(3 * FINALITY)).toEqual([]);
    await runAfter(FINALITY);
    chain.reinclude(payment);
    chain.pay({ to: alice, amount: 2 });
    expect(await runAfter(20)).toEqual(["1"]);
  });
});

test.for([
  ["a plain store", memoryCheckpointStore],
  ["a database store", () => sqliteOutbox({ path: ":memory:" })],
])("a wrapped scan's own book is backfilled once in %s, though each run is a new process", async ([, open]) => {
  const [chain, checkpointStore, addressBook, amounts] = [newChain(), open(), memoryAddressBook(), []];
  onTestFinished(() => checkpointStore.close?.());
  async function run() {
    chain.mine(2 * FINALITY);
    const inner = erc20Scan({ provider: chain.provider, token: "usdc", addressBook });
    await createChainWatcher({
      ...{ id: "test", provider: chain.provider, checkpointStore, startBlock: START, logger: {} },
      scan: (range) => inner(range),
      handle: ({ amountAtomic }) => void amounts.push(amountAtomic),
    }).catchUp();
  }
  chain.pay({ to: alice, amount: 1 });
  await addressBook.add(bob);
  await run();
  await addressBook.add(alice, { fromBlock: START });
  await run();
  expect(amounts).toEqual(["1"]);
  for (let again = 0; again < 3; again++) await run();
  expect(amounts).toEqual(["1"]);
});

test("removing a configured address from the book leaves it watched", async () => {
  const chain = paidChain();
  const { watcher, addressBook, books } = watchBook(chain.provider, { scan: { addresses: [shop] } });
  await addressBook.add(shop, { fromBlock: START + 500 });
  await watcher.runOnce();
  await addressBook.remove(shop);
  await watcher.catchUp();
  expect(books()).toEqual(chainBooks(chain, [shop]));
});

test("reading the whole token gives the same transfers and ids as naming the addresses", async () => {
  const [parties, padding] = [wallets(5), wallets(6_000).slice(5)];
  const party = fc.constantFrom(...parties);
  const payments = fc.array(fc.record({ from: party, to: party, amount: fc.nat(2) }), { minLength: 1, maxLength: 4 });
  const direction = fc.constantFrom("incoming", "outgoing", "both");
  const property = fc.asyncProperty(
    fc.array(payments, { maxLength: 8 }),
    direction,
    async (transactions, direction) => {
      const chain = newChain({ noise: 2 });
      for (const transaction of transactions) chain.mine(chain.pay(...transaction).logs.length % 2);
      const range = { fromBlock: BigInt(START), toBlock: BigInt(chain.mine()) };
      const read = (addresses) =>
        erc20Scan({ provider: chain.provider, token: "usdc", addresses, direction, minAmount: 1n })(range);
      const narrow = await read(parties.slice(0, 3));
      const filters = onLogs(chain.provider);
      expect(await read([...parties.slice(0, 3), ...padding])).toEqual(narrow);
      expect(filters[0].topics).toHaveLength(1);
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 25 });
});

test.for([
  ["in memory", () => memoryAddressBook()],
  ["in SQLite", () => sqliteOutbox({ path: ":memory:" }).addressBook("payments")],
])("no adding or removing %s loses a payment made while the address was watched", async ([, openBook]) => {
  const step = fc.constantFrom("add", "add from here", "remove", "pay", "pay", "poll");
  const property = fc.asyncProperty(fc.array(step, { minLength: 5, maxLength: 12 }), async (steps) => {
    const [chain, addressBook, checkpointStore] = [newChain(), openBook(), memoryCheckpointStore()];
    const [owed, found] = [[], []];
    const handle = ({ transactionHash }) => void found.push(transactionHash);
    let watched = false;
    const actions = {
      add: () => addressBook.add(alice),
      "add from here": () => addressBook.add(alice, { fromBlock: chain.head }),
      remove: () => addressBook.remove(alice),
      pay: () => (watched ? owed : []).push(chain.pay({ to: alice, amount: 1 }).hash),
      // A new watcher each time, which knows only what is stored.
      poll: () => watchBook(chain.provider, { addressBook, checkpointStore, handle }).watcher.catchUp(),
    };
    for (const name of [...steps, "poll"]) {
      watched = name.startsWith("add") || (watched && name !== "remove");
      await actions[name]();
      chain.mine(20);
    }
    expect(found).toEqual(expect.arrayContaining(owed));
  });
  const examples = [
    [["add", "pay", "add from here"]],
    [["add from here", "pay", "remove", "add from here", "remove", "add from here"]],
    [["add", "pay", "add from here", "remove", "add from here"]],
  ];
  await fc.assert(property, { seed: 1, numRuns: 40, examples });
});

test("each use of an address keeps its label and its backfill, though the watcher saw none of them", async () => {
  const chain = newChain();
  const store = sqliteOutbox({ path: ":memory:" });
  const { watcher, handled } = watchBook(chain.provider, { addressBook: store.addressBook("test") });
  const inAnotherProcess = createAddressBook(store.addressBook("test").storage);
  const firstBlocks = [1, 2, 3].map((amount) => chain.pay({ to: alice, amount }) && chain.mine(5) - 4);
  chain.mine(20);
  await watcher.catchUp();
  for (const [use, fromBlock] of firstBlocks.entries()) {
    await inAnotherProcess.add(alice, { label: `invoice ${use + 1}`, fromBlock });
    await inAnotherProcess.remove(alice);
  }
  await watcher.catchUp();
  expect(handled.map(({ label, amountAtomic }) => [label, amountAtomic])).toEqual([
    ["invoice 1", "1"],
    ["invoice 2", "2"],
    ["invoice 3", "3"],
  ]);
});
