import assert from "node:assert/strict";
import { digestOf } from "../branch.ts";
import { testAddress } from "../create-test-chain.ts";
import { collect, type Rules } from "./check.ts";
import { amountsOf, type DrivenOutbox } from "./driven-outbox.ts";
import {
  AWKWARD_TEXT,
  FIRST_BLOCK,
  sampleCheckpoint,
  sampleTransfer,
  sampleTransfers,
  TOKEN,
  upTo,
} from "./samples.ts";

const LARGEST_AMOUNT = 2n ** 256n - 1n;

export const recordRules: Rules<DrivenOutbox> = {
  async "keeps every field of a transfer exactly"(driven) {
    const extremes = {
      amountAtomic: String(LARGEST_AMOUNT),
      decimals: 255,
      chainId: 2 ** 53 - 1,
      logIndex: 2 ** 32 - 1,
    };
    const transfer = sampleTransfer(1, {
      ...extremes,
      amountUSDC: undefined,
      direction: "internal",
      label: AWKWARD_TEXT,
    });
    await driven.commit([transfer]);
    const eventId = `${transfer.chainId}:${TOKEN}:${transfer.transactionHash}:${transfer.logIndex}`;
    assert.deepEqual((await driven.entries())[0]?.transfer, { ...transfer, eventId, type: "transfer", revision: 0 });
  },

  async "queues a transfer once, however often it is replayed"(driven) {
    await driven.commit(sampleTransfers(2));
    await driven.deliver(1);
    await driven.commit(sampleTransfers(3));
    assert.deepEqual(await driven.summary(), ["transfer 1 delivered", "transfer 2 pending", "transfer 3 pending"]);
  },

  async "queues nothing from a commit that is refused"(driven) {
    await assert.rejects(driven.commit(sampleTransfers(1), { checkpoint: sampleCheckpoint(2) }), {
      code: "LEASE_LOST",
    });
    assert.deepEqual(await driven.summary(), []);
    assert.deepEqual(await driven.outbox.counts(), { pending: 0, delivered: 0, dead: 0, held: 0 });
  },

  async "lists by state, address and transaction"(driven) {
    await driven.commit(sampleTransfers(3));
    await driven.deliver(1);
    const { from, to, transactionHash } = sampleTransfer(2);
    assert.deepEqual(await driven.summary({ state: "delivered" }), ["transfer 1 delivered"]);
    assert.deepEqual(await driven.summary({ address: from }), ["transfer 2 pending"]);
    assert.deepEqual(await driven.summary({ transactionHash }), ["transfer 2 pending"]);
    assert.deepEqual(await driven.summary({ address: to, state: "pending" }), [
      "transfer 2 pending",
      "transfer 3 pending",
    ]);
    assert.deepEqual(await driven.summary({ transactionHash, state: "dead" }), []);
    assert.deepEqual(await driven.summary({ address: AWKWARD_TEXT }), []);
    assert.deepEqual(await driven.summary({ transactionHash: AWKWARD_TEXT }), []);
  },

  async "reads thousands of transfers back, across pages that end inside a block"(driven) {
    const all = upTo(4_500);
    await driven.commit(all.map((n) => sampleTransfer(n, { blockNumber: FIRST_BLOCK + Math.ceil(n / 1_500) })));
    assert.deepEqual(amountsOf((await driven.entries()).map(({ transfer }) => transfer)), all.toReversed());
    const pages = await collect(driven.outbox.books.transfers(TOKEN, { from: FIRST_BLOCK + 1, to: FIRST_BLOCK + 2 }));
    assert.deepEqual(amountsOf(pages.flat()), upTo(3_000));
  },

  async "prunes only old, delivered transfers, and never sends one again"(driven) {
    const { outbox } = driven;
    await driven.commit(sampleTransfers(4));
    await driven.claim(1);
    await driven.deliver();
    assert.equal(await outbox.books.prunedThrough?.(), -1);
    assert.equal(await outbox.prune({ before: new Date(1_000 * sampleTransfer(4).blockTimestamp) }), 2);
    assert.equal(await outbox.books.prunedThrough?.(), sampleTransfer(3).blockNumber);

    await driven.commit(sampleTransfers(5));
    assert.deepEqual(await driven.summary(), ["transfer 1 pending", "transfer 4 delivered", "transfer 5 pending"]);
    assert.deepEqual(await outbox.counts(), { pending: 2, delivered: 3, dead: 0, held: 0 });
  },

  async "keeps the latest baseline of each token and address"({ outbox: { books } }) {
    const [address, other] = [testAddress("shop"), testAddress("other")];
    const first = { address, version: 1, blockNumber: FIRST_BLOCK, blockHash: digestOf("a"), balance: 0n, since: 5 };
    const latest = { address, version: 2, blockNumber: 7, blockHash: digestOf("b"), balance: LARGEST_AMOUNT, since: 6 };
    await books.saveBaselines(TOKEN, [first, { ...first, address: other }]);
    await books.saveBaselines(TOKEN, [latest]);
    assert.deepEqual(await books.loadBaselines(TOKEN, [address, testAddress("unknown")]), [latest]);
    assert.deepEqual(await books.loadBaselines(other, [address]), []);
  },

  async "keeps notes"({ outbox }) {
    const notes = outbox.notes("shop");
    await notes.set("a%1", "old");
    await notes.set("a%1", AWKWARD_TEXT);
    assert.deepEqual(
      [await notes.setIfAbsent("a%1", "new"), await notes.setIfAbsent("ab", "new")],
      [AWKWARD_TEXT, "new"],
    );
    assert.deepEqual(await notes.keys("a%"), ["a%1"]);
    await notes.delete("a%1");
    assert.deepEqual([await notes.get("a%1"), await notes.get("ab")], [undefined, "new"]);
  },
};
