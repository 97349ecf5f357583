import { createChainWatcher, rpcProvider, usdcBaseScan } from "chain-watcher";
import { type CatchUpInput, measure, openOutbox, receiveInput } from "./job.ts";

const input = await receiveInput<CatchUpInput>();
const { startBlock, direction } = input;
const [provider, outbox] = [rpcProvider(input.rpcUrl), await openOutbox(input)];
const scan = usdcBaseScan({ provider, addresses: input.addresses.splice(0), direction });
const watcher = createChainWatcher({
  id: "usdc",
  provider,
  startBlock,
  scan,
  checkpointStore: outbox,
  handle: outbox.enqueue,
});
await measure(watcher.catchUp, async () => ({ found: (await outbox.counts()).pending }));
