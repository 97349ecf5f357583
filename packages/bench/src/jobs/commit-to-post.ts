// The receiver shares the process, so that both ends read one clock.
import { createUsdcWatcher } from "chain-watcher";
import { createTestChain, testAddress } from "chain-watcher/testing";
import { serveSink } from "../sink.ts";
import { openOutbox, receiveInput, type StoreInput } from "./job.ts";

const PAYMENTS = 1_000;

const outbox = await openOutbox(await receiveInput<StoreInput>());
const [chain, shop, sink] = [createTestChain(), testAddress("shop"), await serveSink()];
const options = {
  provider: chain.provider,
  outbox,
  addresses: [shop],
  url: sink.url,
  confirmations: 0,
  pollIntervalMs: 10,
};
const watcher = createUsdcWatcher(options);
let committedAt = 0;
watcher.on("progress", () => {
  committedAt = performance.now();
});
await watcher.start();

const delays: number[] = [];
for (let paid = 1; paid <= PAYMENTS; paid++) {
  chain.pay({ to: shop, amount: paid });
  chain.mine();
  delays.push((await sink.next()) - committedAt);
}
delays.sort((a, b) => a - b);
process.send?.({ medianMs: delays[PAYMENTS / 2], p99Ms: delays[PAYMENTS * 0.99] });
