import assert from "node:assert/strict";
import {
  createAddressBook,
  createChainWatcher,
  createWebhookSender,
  memoryCheckpointStore,
  reconcile,
  repeatable,
  usdcBaseScan,
} from "chain-watcher";
import { createMerchant } from "./merchant.ts";
import { createMortal } from "./mortal.ts";
import { createRandom } from "./random.ts";
import { inVirtualTime, sleep } from "./virtual-time.ts";
import { createWorld, FINALITY_DEPTH, LATECOMER, SHOP, TILL } from "./world.ts";

const STEPS = 14;
const POLL_MS = 200;
const FAULTS = [
  "lag",
  "staleLogs",
  "staleHeaders",
  "refusals",
  "handler",
  "receiver",
  "outages",
  "crashes",
  "emptyRereads",
];

/** Each seed picks a set-up and a mix of faults. */
function plan(random) {
  const setUp = random.pick(["outbox", "outbox", "outbox", "plain store", "plain store", "own scan"]);
  const faults = Object.fromEntries(FAULTS.map((fault) => [fault, random.chance(0.5)]));
  faults.omissions = setUp === "outbox" && random.chance(0.15);
  faults.silentCap = random.chance(0.05);
  // A scan that is not repeatable is never reread, so its provider has to tell the truth.
  if (setUp === "own scan") Object.assign(faults, { lag: false, staleLogs: false, staleHeaders: false });
  const corrections = setUp === "plain store" || (setUp === "outbox" && random.chance(0.5));
  const loop = {
    confirmations: random.pick([0, 2, 12]),
    blockRange: random.pick([undefined, undefined, 25]),
    reorgRewind: random.pick([0, 0, 20]),
  };
  return { setUp, faults, corrections, loop };
}

/** Runs one seed, and rejects if any books differ from the chain. `openOutbox(id)` gives an empty outbox. */
export async function simulate(seed, openOutbox) {
  const random = createRandom(seed);
  const io = { outstanding: 0 };
  const scenario = plan(random);
  const outbox = scenario.setUp === "outbox" ? await openOutbox(`seed-${seed}`) : undefined;
  try {
    await inVirtualTime(
      random,
      () => io.outstanding > 0,
      () => run({ ...scenario, id: `seed-${seed}`, outbox, random, io }),
    );
  } catch (error) {
    throw new Error(`Seed ${seed} (${JSON.stringify(scenario)}): ${error.message}`);
  }
}

async function run(scenario) {
  const { id, random, faults, corrections, outbox, io } = scenario;
  const world = createWorld(random, faults);
  const merchant = createMerchant(world, random, faults);
  const parts = { ...scenario, world, merchant, plainStore: memoryCheckpointStore() };
  const operator = createMortal(() => false, io);
  const addAt = outbox ? random.between(0, STEPS - 1) : -1;

  let process = startProcess(parts);
  for (let step = 0; step < STEPS; step++) {
    world.step();
    if (step === addAt)
      await operator.guardAll({ add: outbox.addressBook(id).add }).add(LATECOMER, { fromBlock: world.startBlock });
    await sleep(random.pick([POLL_MS / 4, POLL_MS, 2 * POLL_MS]));
    if (!process.mortal.alive) {
      await process.stop();
      process = startProcess(parts);
    }
  }

  world.stormy = false;
  world.chain.mine(2 * FINALITY_DEPTH);
  const lastBlock = world.chain.head - FINALITY_DEPTH;
  if (!process.mortal.alive || random.chance(0.5)) {
    await process.stop();
    process = startProcess(parts);
  }
  try {
    await until("the reread", async () => {
      await process.watcher.catchUp();
      return process.watcher.status().verifiedBlock >= lastBlock;
    });
    if (outbox)
      await settleOutbox(parts, process, operator.guardAll({ counts: outbox.counts, requeueAll: outbox.requeueAll }));
  } finally {
    await process.stop();
  }

  const watched = new Set([SHOP, TILL, ...(outbox ? [LATECOMER] : [])]);
  const truth = world.chain.transfers().filter(({ from, to }) => watched.has(from) || watched.has(to));
  merchant.audit(truth, { corrections, webhooks: outbox !== undefined });
}

async function settleOutbox({ faults }, process, { counts, requeueAll }) {
  const { outcome } = await process.reconcile();
  assert.ok(outcome === "ok" || (outcome === "repaired" && faults.omissions), `reconciliation was ${outcome}`);
  if (!faults.receiver) assert.equal((await counts()).dead, 0, "an outage killed a message");
  await until(
    "delivery",
    async () => (await requeueAll()) === 0 && (await counts()).pending === 0 && (await counts()).dead === 0,
  );
}

async function until(what, isDone) {
  for (let tries = 0; !(await isDone()); tries++) {
    assert.ok(tries < 1_000, `${what} never finished`);
    await sleep(POLL_MS);
  }
}

function startProcess({ id, setUp, faults, corrections, loop, outbox, plainStore, world, merchant, random, io }) {
  const mortal = createMortal(() => world.stormy && faults.crashes && random.chance(0.015), io);
  const { guard, guardAll } = mortal;
  const provider = { request: guard(world.node.request) };
  const addressBook = outbox && createAddressBook(guardAll(outbox.addressBook(id).storage));
  const scan = usdcBaseScan({ provider, addresses: [SHOP, TILL], addressBook });

  async function observedScan(range, context) {
    const mayComeBackEmpty = world.stormy && faults.emptyRereads && context.reread > 0 && context.expected.length > 0;
    // An empty reread can be caught only by a known event that is still canonical.
    const noticeable = context.expected.some(({ blockHash }) => !world.orphanedBy.has(blockHash));
    if (mayComeBackEmpty && random.chance(0.5) && noticeable) return [];
    const forksBefore = world.forks;
    const transfers = await scan(range, context);
    const stale = transfers.some(({ blockHash }) => world.orphanedBy.get(blockHash) <= forksBefore);
    if (stale && !faults.staleHeaders) merchant.violations.push("accepted logs from a fork that was already dead");
    return transfers;
  }

  /** What a user would write: it asks the node directly, and keeps no guard of its own. */
  async function ownScan({ fromBlock, toBlock }) {
    const inRange = world.chain
      .transfers()
      .filter(({ blockNumber }) => blockNumber >= fromBlock && blockNumber <= toBlock);
    await provider.request({ method: "eth_blockNumber" });
    const ours = inRange.filter(({ from, to }) => [from, to].some((party) => party === SHOP || party === TILL));
    // Shaped like logs. Other records are numbered within their transaction, which a fork here may reorder.
    return ours.map((transfer) => ({ ...transfer, address: transfer.token, topics: [transfer.from, transfer.to] }));
  }

  const watcher = createChainWatcher({
    ...loop,
    id,
    provider,
    startBlock: world.startBlock,
    pollIntervalMs: POLL_MS,
    logger: {},
    checkpointStore: outbox ? { ...outbox, session: () => guardAll(outbox.session(id)) } : guardAll(plainStore),
    scan: setUp === "own scan" ? ownScan : repeatable(observedScan, scan.repeatable),
    onRevert: corrections ? guard(merchant.onRevert) : undefined,
    handle: guard((transfer, context) => {
      merchant.handle(transfer, context);
      outbox?.enqueue(transfer, context);
    }),
  });
  watcher.on("reorg", ({ orphanedEventIds }) => merchant.onOrphaned(orphanedEventIds));
  watcher.on(
    "error",
    (error) => error.retryable || merchant.violations.push(`a passing fault was fatal: ${error.message}`),
  );

  const feed = outbox && { ...outbox.feed, openQueue: async () => guardAll(await outbox.feed.openQueue()) };
  const deliver = guard(merchant.deliver);
  const sender =
    outbox &&
    createWebhookSender({ outbox: { feed }, deliver, concurrency: 2, maxAttempts: 4, retryBaseMs: 20, logger: {} });
  watcher.start().catch(() => {});
  sender?.start();

  const { transfers, ...books } = outbox?.books ?? {};
  async function* countedTransfers(...args) {
    const pages = transfers(...args)[Symbol.asyncIterator]();
    const { next } = guardAll({ next: () => pages.next() });
    for (let page = await next(); !page.done; page = await next()) yield page.value;
  }
  return {
    mortal,
    watcher,
    stop: () => Promise.all([watcher.stop(), sender?.stop()]),
    reconcile: () =>
      reconcile({ scan, books: { ...guardAll(books), transfers: countedTransfers }, rescan: watcher.rescan }),
  };
}
