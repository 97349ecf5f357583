import { writeFileSync } from "node:fs";
import { type Checkpoint, createChainWatcher } from "chain-watcher";
import { type CatchUpInput, measure, receiveInput } from "./job.ts";
import { viemScan } from "./viem-scan.ts";

const input = await receiveInput<CatchUpInput>();
const { client, scan } = viemScan(input);
const ids = new Set<string>();
const watcher = createChainWatcher({
  id: "own",
  provider: client,
  startBlock: input.startBlock,
  scan,
  handle: (_log, { eventId }) => void ids.add(eventId),
  checkpointStore: {
    load: () => undefined,
    save: (_id: string, checkpoint: Checkpoint) =>
      writeFileSync(input.path, JSON.stringify(checkpoint), { flush: true }),
  },
});
await measure(watcher.catchUp, () => ({ found: ids.size }));
