import { join } from "node:path";
import { createWebhookSender } from "chain-watcher";
import { sqliteOutbox } from "chain-watcher/sqlite";
import { onTestFinished } from "vitest";
import { serveReceiver } from "./receiver.ts";
import { scratchFolder } from "./scratch.ts";
import { SHOP, watchedChain } from "./watcher.ts";

/** A watched chain whose transfers go into a SQLite outbox, with a receiver to send them to. */
export async function outboxWorld(chainOptions) {
  const path = join(scratchFolder(), "watch.sqlite");
  const outbox = sqliteOutbox({ path });
  onTestFinished(outbox.close);
  const world = watchedChain(chainOptions);
  const receiver = await serveReceiver();
  const watch = (options) => world.watch({ checkpointStore: outbox, handle: outbox.enqueue, ...options });

  function sender(options) {
    const { url, secret } = receiver;
    const created = createWebhookSender({ outbox, url, secret, retryBaseMs: 1, logger: {}, ...options });
    onTestFinished(created.stop);
    return created;
  }

  /** Puts one transfer of each amount in the outbox. */
  async function enqueue(...amounts) {
    for (const amount of amounts) world.chain.pay({ to: SHOP, amount });
    world.chain.mine(13);
    await watch().catchUp();
  }

  async function entries(filter) {
    const all = [];
    for await (const entry of outbox.list(filter)) all.unshift(entry);
    return all;
  }

  return { ...world, path, outbox, receiver, watch, sender, enqueue, entries };
}
