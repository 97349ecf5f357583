// Days of Base in simulated time: each poll finds the 75 blocks that 15 s would have brought.
import { createUsdcWatcher } from "chain-watcher";
import { createTestChain, testAddress } from "chain-watcher/testing";
import { openOutbox, receiveInput, type StoreInput } from "./job.ts";

const [POLLS_PER_DAY, BLOCKS_PER_POLL, PAYMENTS_PER_DAY] = [5_760, 75, 1_000];

const input = await receiveInput<StoreInput & { days: number }>();
const [chain, shop, outbox] = [createTestChain(), testAddress("shop"), await openOutbox(input)];
const provider = chain.node({ maxBlocks: 2_000 });
const watcher = createUsdcWatcher({
  provider,
  outbox,
  addresses: [shop],
  deliver() {},
  pollIntervalMs: 1,
  reconcileIntervalMs: false,
});

let [polls, paid] = [0, 0];
let onHour = () => {};
provider.intercept = ({ method }, serve) => {
  if (method !== "eth_blockNumber") return serve();
  const offset = polls++ % BLOCKS_PER_POLL;
  chain.mine(offset);
  for (; paid < (polls * PAYMENTS_PER_DAY) / POLLS_PER_DAY; paid++) chain.pay({ to: shop, amount: paid });
  chain.mine(BLOCKS_PER_POLL - offset);
  if (polls % (POLLS_PER_DAY / 24) === 0) onHour();
  return serve();
};

async function passDay() {
  for (let hour = 0; hour < 24; hour++) {
    await new Promise<void>((resolve) => {
      onHour = resolve;
    });
    const { outcome } = await watcher.reconcile();
    if (outcome !== "ok") throw new Error(`Reconciliation was ${outcome}`);
  }
  globalThis.gc?.();
  return {
    heapMb: process.memoryUsage().heapUsed / 2 ** 20,
    checkpointBytes: JSON.stringify(await outbox.load("usdc")).length,
  };
}

await watcher.start();
const first = await passDay();
let last = first;
for (let day = 1; day < input.days; day++) last = await passDay();
process.send?.({
  callsPerDay: (Object.values(provider.calls).reduce((sum, calls) => sum + calls) * POLLS_PER_DAY) / polls,
  firstDayHeapMb: first.heapMb,
  lastDayHeapMb: last.heapMb,
  firstDayCheckpointBytes: first.checkpointBytes,
  lastDayCheckpointBytes: last.checkpointBytes,
});
