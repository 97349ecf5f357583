import assert from "node:assert/strict";
import { State } from "@chain-watcher/outbox";
import { digestOf } from "../branch.ts";
import type { Rules } from "./check.ts";
import { amountsOf, type DrivenOutbox } from "./driven-outbox.ts";
import { AWKWARD_TEXT, FIRST_BLOCK, sampleTransfer } from "./samples.ts";

const payment = sampleTransfer(1, { label: AWKWARD_TEXT });
const ids = [payment.eventId];
const elsewhere = {
  logIndex: 8,
  blockNumber: FIRST_BLOCK + 9,
  blockHash: digestOf("fork"),
  blockTimestamp: 1_900_000_000,
};

export const correctionRules: Rules<DrivenOutbox> = {
  async "holds an orphaned transfer until it is found again"(driven) {
    await driven.commit([payment]);
    await driven.commit([], { orphaned: ids });
    assert.deepEqual(await driven.claim(), []);
    assert.deepEqual(await driven.outbox.counts(), { pending: 0, delivered: 0, dead: 0, held: 1 });
    await driven.commit([], { refound: ids });
    assert.deepEqual(amountsOf(await driven.claim()), [1]);
  },

  async "sends nothing about a reverted transfer that was never claimed"(driven) {
    await driven.commit([payment]);
    await driven.commit([], { reverted: ids });
    assert.deepEqual([await driven.claim(), await driven.summary({ state: "held" })], [[], ["transfer 1 held"]]);
  },

  async "reverts a transfer that is in flight, and keeps it held when that attempt fails"(driven) {
    await driven.commit([payment]);
    const inFlight = await driven.claim();
    await driven.commit([], { reverted: ids });
    await driven.settle(inFlight, State.pending);
    await driven.deliver();
    assert.deepEqual(await driven.summary(), ["transfer 1 held", "transfer.reverted 1 delivered"]);
  },

  async "keeps the id, the claim and the attempted bytes of a transfer that moved"(driven) {
    await driven.commit([payment]);
    const [before] = await driven.entries();
    const inFlight = await driven.claim();
    await driven.commit([], { orphaned: ids });
    await driven.commit([{ ...payment, ...elsewhere }]);
    assert.deepEqual(await driven.claim(), []);

    await driven.settle(inFlight, State.pending);
    assert.equal((await driven.claim())[0]?.frozenBody, JSON.stringify(before?.transfer));
    assert.deepEqual(await driven.entries(), [
      { ...before, attempts: 1, transfer: { ...before?.transfer, ...elsewhere } },
    ]);
  },

  async "reverts and restores a transfer that returns with another amount"(driven) {
    await driven.commit([payment]);
    await driven.deliver();
    await driven.commit([{ ...payment, ...elsewhere, amountAtomic: "2" }]);
    assert.deepEqual(await driven.summary({ state: "pending" }), [
      "transfer.reverted 1 pending",
      "transfer.restored 2 pending",
    ]);
    assert.deepEqual(await driven.outbox.counts(), { pending: 2, delivered: 1, dead: 0, held: 0 });
  },

  async "gives another transfer at a published log index an id of its own"(driven) {
    await driven.commit([payment]);
    await driven.commit([sampleTransfer(2, { transactionHash: payment.transactionHash, logIndex: payment.logIndex })]);
    const [second, first] = await driven.entries();
    assert.equal(second?.eventId, `${first?.eventId}-1`);
  },

  async "recalls the standing transfers after a block"(driven) {
    const [reverted, standing] = [sampleTransfer(2), sampleTransfer(3)];
    await driven.commit([payment, reverted, standing]);
    await driven.deliver();
    await driven.commit([], { reverted: [reverted.eventId] });
    const recalled = await driven.session.recall?.(payment.blockNumber);
    assert.deepEqual(
      recalled?.map(({ id }) => id),
      [standing.eventId],
    );
  },
};
