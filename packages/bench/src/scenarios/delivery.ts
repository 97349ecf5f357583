import assert from "node:assert/strict";
import { runJob } from "../run-job.ts";
import { serveSink } from "../sink.ts";
import { type StoreKind, withStore } from "../stores.ts";
import { DENSE } from "../workloads.ts";
import { fill } from "./catch-up.ts";

/** Drains a backlog with some senders, each a process. */
export const delivery =
  (kind: StoreKind, senders: number, payments = DENSE.payments) =>
  () =>
    withStore(kind, async (store) => {
      const { found } = await fill(store, { ...DENSE, payments, blocks: payments / 10 });
      const sink = await serveSink();
      const jobs = Array.from({ length: senders }, () => runJob("deliver", { ...store, url: sink.url }));
      const [{ peakMb = 0, longestStallMs = 0 } = {}] = await Promise.all(jobs).finally(sink.close);
      const { count, firstAt, lastAt } = sink.received;
      assert.equal(count, found, "each message must be sent exactly once");
      return { perSecond: (1000 * count) / (lastAt - firstAt), peakMb, longestStallMs };
    });
