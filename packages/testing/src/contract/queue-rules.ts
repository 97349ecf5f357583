import assert from "node:assert/strict";
import { State } from "@chain-watcher/outbox";
import type { Rules } from "./check.ts";
import { amountsOf, type DrivenOutbox } from "./driven-outbox.ts";
import { sampleCheckpoint, sampleTransfers, upTo } from "./samples.ts";

const HOUR_MS = 3_600_000;

export const queueRules: Rules<DrivenOutbox> = {
  async "claims the oldest messages first, each once, and marks them as seen"(driven) {
    await driven.commit(sampleTransfers(5));
    assert.deepEqual(await driven.claim(0), []);
    const first = await driven.claim(2);
    assert.deepEqual(
      [amountsOf(first), amountsOf(await driven.claim()), await driven.claim()],
      [[1, 2], [3, 4, 5], []],
    );
    assert.ok(first.every(({ seen }) => seen === 1));
  },

  async "gives no message to two senders"(driven, defer) {
    await driven.commit(sampleTransfers(60));
    const rival = await driven.outbox.feed.openQueue();
    defer(() => rival.close());
    const claims = await Promise.all([driven.queue.exchange([], 40), rival.exchange([], 40)]);
    const all = [...claims.flatMap(({ claimed }) => claimed), ...(await driven.claim())];
    assert.deepEqual(
      amountsOf(all).sort((a, b) => a - b),
      upTo(60),
    );
  },

  async "passes unsettled claims on when a sender closes"(driven) {
    await driven.commit(sampleTransfers(2));
    const leaving = await driven.outbox.feed.openQueue();
    await leaving.exchange([], 1);
    await leaving.close();
    assert.deepEqual(amountsOf(await driven.claim()), [1, 2]);
  },

  async "records how each claim ended"(driven) {
    await driven.commit(sampleTransfers(3));
    const rows = await driven.claim();
    await driven.settle(rows.slice(0, 1), State.delivered);
    await driven.settle(rows.slice(1, 2), State.dead);
    await driven.settle(rows.slice(2), State.pending, HOUR_MS);

    assert.deepEqual(await driven.summary(), ["transfer 1 delivered", "transfer 2 dead", "transfer 3 pending"]);
    assert.ok((await driven.entries()).every(({ attempts }) => attempts === 1));
    assert.deepEqual(await driven.outbox.counts(), { pending: 1, delivered: 1, dead: 1, held: 0 });
    const { claimed, nextDueInMs = 0 } = await driven.queue.exchange([], 10);
    assert.deepEqual(claimed, []);
    assert.ok(nextDueInMs > HOUR_MS / 2 && nextDueInMs <= HOUR_MS, "it must say when the retry is due");
  },

  async "keeps the place of a message that was given back unsent"(driven) {
    await driven.commit(sampleTransfers(3));
    await driven.settle(await driven.claim(1), State.pending, -1);
    const rows = await driven.claim();
    assert.deepEqual([amountsOf(rows), rows[0]?.attempts], [[1, 2, 3], 0]);
  },

  async "claims nothing while the watcher is halted"(driven) {
    await driven.commit(sampleTransfers(1), { checkpoint: sampleCheckpoint(1, { halted: "a reorg" }) });
    assert.deepEqual(await driven.claim(), []);
    await driven.commit([]);
    assert.deepEqual(amountsOf(await driven.claim()), [1]);
  },

  async "requeues only dead messages, and resends only delivered ones"(driven) {
    const { outbox } = driven;
    await driven.commit(sampleTransfers(5));
    await driven.deliver(1);
    await driven.settle(await driven.claim(3), State.dead);
    const [delivered = "", dead = "", , , pending = ""] = (await driven.entries())
      .map(({ eventId }) => eventId)
      .reverse();

    for (const id of [delivered, pending, "unknown"]) assert.equal(await outbox.requeue(id), false);
    for (const id of [dead, pending, "unknown"]) assert.equal(await outbox.resend(id), false);
    assert.deepEqual([await outbox.requeue(dead), await outbox.requeueAll(), await outbox.requeueAll()], [true, 2, 0]);
    assert.equal(await outbox.resend(delivered), true);
    assert.deepEqual(
      (await driven.claim()).map(({ attempts }) => attempts),
      [0, 0, 0, 0, 0],
    );
  },
};
