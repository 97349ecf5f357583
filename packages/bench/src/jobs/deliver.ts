import { createWebhookSender } from "chain-watcher";
import { measure, openOutbox, receiveInput, type StoreInput } from "./job.ts";

const input = await receiveInput<StoreInput & { url: string }>();
const sender = createWebhookSender({ outbox: await openOutbox(input), url: input.url, concurrency: 64 });
await measure(sender.runOnce, () => ({}));
