import { memoryAddressBook, repeatable, usdcBaseScan } from "chain-watcher";
import { testAddress } from "chain-watcher/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { forgetIds, ownRecords, watchedChain } from "../../../../test/support/watcher.ts";

const INVOICES = ["ann", "bob", "cy", "di"].map(testAddress);
const [ANN, BOB, CY] = INVOICES;

/** A scheduled program, which fills a new memory book for each run. */
function scheduledRuns(wrap = (scan) => scan) {
  const world = watchedChain({ finalityDepth: 100 });
  async function run(entries, meanwhile) {
    const addressBook = memoryAddressBook();
    await addressBook.add(entries);
    const watcher = world.watch({ scan: wrap(usdcBaseScan({ provider: world.chain.provider, addressBook })) });
    world.chain.mine(300);
    await watcher.catchUp();
    await meanwhile?.(addressBook, watcher);
    return watcher.status();
  }
  return { ...world, run };
}

test("a refill is backfilled only for its new entries, so scheduled runs go on verifying", async () => {
  const { chain, run, startBlock, amounts } = scheduledRuns();
  let verified;
  for (const [amount, address] of INVOICES.entries()) {
    const fromBlock = chain.head - 50;
    chain.pay({ to: address, amount: amount + 1 });
    const { verifiedBlock } = await run([
      { address, fromBlock },
      { address: testAddress("till"), fromBlock: startBlock },
    ]);
    verified = verifiedBlock === fromBlock - 1;
  }
  expect([amounts(), verified]).toEqual([["1", "2", "3", "4"], true]);
});

test("an entry is backfilled when it comes back after a run that read no book", async () => {
  let isOpen = true;
  const { chain, run, startBlock, amounts } = scheduledRuns((inner) => (range) => (isOpen ? inner(range) : []));
  await run({ address: ANN, fromBlock: startBlock });
  chain.pay({ to: ANN, amount: 1 });
  isOpen = false;
  for (let runs = 0; runs < 2; runs++) await run([]);
  isOpen = true;
  await run({ address: ANN, fromBlock: startBlock });
  expect(amounts()).toEqual(["1"]);
});

test.each([
  ["a scan with state", ownRecords],
  ["a repeatable one", (scan) => repeatable(ownRecords(scan))],
])("where ids are forgotten, a refill in %s fails only for a new entry's batch", async (_name, wrap) => {
  const { chain, run, store, startBlock, amounts, errors } = scheduledRuns(wrap);
  const runFor = (...addresses) => run(addresses.map((address) => ({ address, fromBlock: startBlock })));
  chain.pay({ to: ANN, amount: 1 }, { to: BOB, amount: 2 });
  const { hash } = chain.pay({ to: CY, amount: 3 }, { to: testAddress("stranger"), amount: 4 });
  for (let runs = 0; runs < 4; runs++) await runFor(ANN, BOB);
  forgetIds(store);
  for (const name of ["one", "two", "three"]) await runFor(testAddress(name), BOB);
  expect([amounts(), errors]).toEqual([["1", "2"], []]);
  await expect(runFor(BOB, CY)).rejects.toThrow(`forgotten: ${hash} in block ${startBlock}.`);
});

test("an address that was removed in between is backfilled when a refill brings it back", async () => {
  const { chain, run, startBlock, amounts } = scheduledRuns();
  const entries = [ANN, BOB].map((address) => ({ address, fromBlock: startBlock }));
  await run(entries, async (addressBook, watcher) => {
    await addressBook.remove(ANN);
    await watcher.catchUp();
    chain.mine(300);
    chain.pay({ to: ANN, amount: 1 });
    chain.mine(300);
    await watcher.catchUp();
  });
  expect(amounts()).toEqual([]);
  await run(entries);
  expect(amounts()).toEqual(["1"]);
});

test("an entry that the next process of a rolling deploy never had is backfilled when a refill has it", async () => {
  const { chain, run, watch, verify, startBlock, amounts } = scheduledRuns();
  const entriesOf = (...addresses) => addresses.map((address) => ({ address, fromBlock: startBlock }));
  const addressBook = memoryAddressBook();
  await addressBook.add(entriesOf(BOB));
  await run(entriesOf(BOB, ANN));
  await addressBook.add(entriesOf(CY));
  chain.pay({ to: ANN, amount: 1 });
  await verify(watch({ scan: usdcBaseScan({ provider: chain.provider, addressBook }) }));
  await run(entriesOf(ANN, BOB, CY));
  expect(amounts()).toEqual(["1"]);
});

test("an old entry that is removed during a new one's backfill does not pass for new", async () => {
  const { chain, run, store, startBlock, amounts, errors } = scheduledRuns(ownRecords);
  const entriesOf = (...addresses) => addresses.map((address) => ({ address, fromBlock: startBlock }));
  chain.pay({ to: ANN, amount: 1 }, { to: CY, amount: 2 });
  for (let runs = 0; runs < 4; runs++) await run(entriesOf(ANN));
  forgetIds(store);
  await run(entriesOf(ANN, BOB), async (addressBook, watcher) => {
    await addressBook.remove(ANN);
    await watcher.catchUp();
  });
  expect([amounts(), errors]).toEqual([["1"], []]);
});

/** Before each run, one batch pays every invoice. An entry names the run from which its invoice counts. */
async function expectEachPaymentOnce(fillings) {
  const { chain, run, handled, errors } = scheduledRuns(ownRecords);
  const firstBlocks = [];
  for (const filling of fillings) {
    firstBlocks.push(chain.head + 1);
    chain.pay(...INVOICES.map((to) => ({ to, amount: 1 })));
    const entries = filling.flatMap((first, index) =>
      firstBlocks[first] ? { address: INVOICES[index], fromBlock: firstBlocks[first] } : [],
    );
    await run(entries);
    for (const { address, fromBlock } of entries) {
      const credited = handled.filter(({ to, blockNumber }) => to === address && blockNumber >= fromBlock);
      expect(credited).toHaveLength(firstBlocks.filter((block) => block >= fromBlock).length);
    }
  }
  expect([new Set(handled.map(({ eventId }) => eventId)).size, errors]).toEqual([handled.length, []]);
}

test("whatever each run's book holds, every payment that it asks for has one id", async () => {
  const filling = fc.array(fc.integer({ min: -1, max: 3 }), { maxLength: INVOICES.length });
  const runs = fc.array(fc.tuple(filling, fc.integer({ min: 1, max: 3 })), { minLength: 2, maxLength: 4 });
  const repeated = runs.map((pairs) => pairs.flatMap(([each, times]) => Array(times).fill(each)));
  await fc.assert(fc.asyncProperty(repeated, expectEachPaymentOnce), { seed: 1, numRuns: 25 });
});
