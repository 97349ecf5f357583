import { createChainWatcher, createUsdcWatcher, createWebhookSender } from "chain-watcher";
import { createMortal } from "./mortal.ts";
import { lyingPushes, poolOver } from "./nodes.ts";
import { SCANS } from "./scans.ts";
import { SHOP, TILL } from "./world.ts";

export const POLL_MS = 200;
const DELIVERY = { concurrency: 2, maxAttempts: 4, retryBaseMs: 20 };

/** Starts the merchant's program, as one process that may crash. */
export function startProcess(parts) {
  const { scenario, world, nodes, random, io } = parts;
  const { faults, stages } = scenario;
  const mortal = createMortal(() => world.stormy && faults.crashes && random.chance(0.008), io);
  const pooled = nodes.length > 1 || stages;
  const provider = pooled
    ? poolOver(nodes, mortal.guard, stages && lyingPushes(world, random))
    : { request: mortal.guard(nodes[0].request) };
  const store = mortal.guardStore(parts.store);
  const common = {
    ...scenario.loop,
    id: scenario.id,
    provider,
    startBlock: world.startBlock,
    pollIntervalMs: POLL_MS,
    logger: {},
  };
  const { watcher, sender } = (scenario.handles ? wireByHand : wireUsdc)({ ...parts, mortal, store, common });

  const process = { mortal, watcher, haltedAt: undefined, stop: () => Promise.all([watcher.stop(), sender?.stop()]) };
  watcher.on("error", ({ code, message, retryable }) => {
    if (code === "REORG_HALTED") process.haltedAt = Number(message.match(/block (\d+)/)[1]);
    else if (!retryable) parts.mishaps.push(`a passing fault was fatal: ${message}`);
  });
  watcher.start().catch(() => {});
  sender?.start();
  return process;
}

function wireUsdc({ scenario: { direction, stages }, merchant, mortal, store: outbox, common }) {
  const delivery = {
    ...DELIVERY,
    deliver: mortal.guard(merchant.deliver),
    events: stages ? ["seen", "finalized"] : [],
  };
  const scan = { addresses: [SHOP, TILL], direction, reconcileIntervalMs: false };
  return { watcher: createUsdcWatcher({ ...common, ...delivery, ...scan, outbox }) };
}

function wireByHand({ scenario, world, merchant, mortal: { guard, guardStore }, store, book, common }) {
  const { corrections, stages, webhooks, direction, parkAfter, madeUpIds, looksBack } = scenario;
  const addressBook = book && guardStore(book);
  const watcher = createChainWatcher({
    ...common,
    parkAfter,
    // Guarded apart from its store, a database's book looks like a second one.
    addressBook: scenario.scan === "wrapped" && store.session ? addressBook : undefined,
    checkpointStore: store,
    scan: SCANS[scenario.scan].create({
      provider: common.provider,
      world,
      merchant,
      addressBook,
      direction,
      madeUpIds,
      ownShape: looksBack && !webhooks,
    }),
    handle: guard((transfer, context) => {
      merchant.handle(transfer, context);
      if (webhooks) store.enqueue(transfer, context);
    }),
    onRevert: corrections ? guard(merchant.onRevert) : undefined,
    ...(stages && {
      onVerified: guard(merchant.onVerified),
      onFinal: guard((eventId, context) => {
        merchant.onFinal(eventId);
        if (webhooks) store.enqueueFinal(eventId, context);
      }),
    }),
  });
  watcher.on("reorg", ({ orphanedEventIds }) => merchant.onOrphaned(orphanedEventIds));
  if (stages) watcher.on("seen", () => {});
  const deliver = guard(merchant.deliver);
  return {
    watcher,
    sender: webhooks ? createWebhookSender({ ...DELIVERY, outbox: store, deliver, logger: {} }) : undefined,
  };
}
