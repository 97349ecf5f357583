import { memoryAddressBook, memoryCheckpointStore } from "chain-watcher";
import { createMerchant } from "./merchant.ts";
import { createMortal } from "./mortal.ts";
import { createNodes } from "./nodes.ts";
import { POLL_MS, startProcess } from "./process.ts";
import { createRandom } from "./random.ts";
import { SCANS } from "./scans.ts";
import { inVirtualTime, sleep } from "./virtual-time.ts";
import { createWorld, FINALITY_DEPTH, LATECOMER, LEAVER, SHOP, TILL } from "./world.ts";

const STEPS = 14;
const FAULTS = [
  ...["lag", "staleLogs", "staleHeaders", "refusals", "emptyAnswers", "partialAnswers", "renumbering", "absurdHeads"],
  ...["handler", "receiver", "outages", "crashes", "downtime"],
];

/** The run ended, and the merchant's books are wrong. Any other failure only says that it did not end well. */
class BooksDiffer extends Error {
  name = "BooksDiffer";
}

/** Each seed picks a set-up and a mix of faults. */
function plan(random) {
  const handles = random.chance(0.85);
  const scan = handles ? random.pick(["built-in", "built-in", "built-in", ...Object.keys(SCANS)]) : "built-in";
  const { tokens, reconciles, invoices, hashless } = SCANS[scan];
  const database = !handles || random.chance(0.6);
  const faults = Object.fromEntries(FAULTS.map((fault) => [fault, random.chance(0.45)]));
  faults.omissions = database && reconciles && random.chance(0.15);
  // No scan of a user's own can tell a capped answer from a whole one: to it, that is an omission from every read.
  faults.silentCap = tokens && random.chance(0.05);
  // A record without its block's hash carries no sign of the fork that it came from.
  faults.staleLogs &&= !hashless;
  return {
    ...{ scan, handles, database, faults },
    webhooks: database && tokens && (!handles || random.chance(0.7)),
    corrections: invoices || random.chance(0.75),
    stages: random.chance(0.4),
    direction: tokens ? random.pick(["both", "incoming"]) : undefined,
    endpoints: random.pick([1, 1, 2]),
    parkAfter: random.pick([undefined, undefined, 1]),
    flood: database && random.chance(0.01),
    loop: {
      confirmations: random.pick([0, 2, 12, 12, "finalized"]),
      blockRange: random.pick([undefined, undefined, 25]),
      reorgRewind: random.pick([0, 0, 20]),
      reorgPolicy: random.pick(["rewind", "rewind", "rewind", "halt"]),
    },
  };
}

/** Runs one seed, and rejects if any books differ from the chain. `openOutbox(id)` gives an empty outbox. */
export async function simulate(seed, openOutbox) {
  const random = createRandom(seed);
  const io = { outstanding: 0 };
  const scenario = { id: `seed-${seed}`, madeUpIds: seed % 2 === 0, looksBack: seed % 3 === 0, ...plan(random) };
  const store = scenario.database ? await openOutbox(scenario.id) : memoryCheckpointStore();
  try {
    await inVirtualTime(
      random,
      () => io.outstanding > 0,
      () => run({ scenario, store, random, io }),
    );
  } catch (error) {
    error.message = `Seed ${seed} (${JSON.stringify(scenario)}): ${error.message}`;
    throw error;
  }
}

async function run(given) {
  const { scenario, store, random, io } = given;
  const { faults } = scenario;
  const world = createWorld(random, faults, { ...SCANS[scenario.scan], ...scenario });
  const merchant = createMerchant(world, random, faults);
  const book = SCANS[scenario.scan].tokens && (store.addressBook?.(scenario.id) ?? memoryAddressBook());
  const nodes = createNodes(world, random, faults, scenario.endpoints);
  const parts = { ...given, world, merchant, nodes, book, mishaps: [] };
  const operator = createOperator(
    parts,
    createMortal(() => false, io),
  );
  merchant.required = operator.required;

  await operator.begin();
  try {
    for (let step = 0; step < STEPS; step++) {
      world.step();
      await operator.act(step);
      await sleep(random.pick([POLL_MS / 4, POLL_MS, 2 * POLL_MS]));
      await operator.keepRunning();
    }
    world.stormy = false;
    await operator.finish();
  } finally {
    await operator.stop();
  }

  const heard = merchant.heardOf();
  // A payment to a removed address is followed once it has been reported, wherever it ends up.
  const truth = operator.required(({ transactionHash }) => heard.has(transactionHash));
  try {
    merchant.audit(truth, scenario);
  } catch (error) {
    throw new BooksDiffer(`${error.message} ${parts.mishaps}`);
  }
  if (parts.mishaps.length > 0) throw new Error(parts.mishaps.join("; "));
}

/** Whoever runs the merchant's program: changes its addresses, restarts it, and rewinds it after a halt. */
function createOperator(parts, { guardStore }) {
  const { scenario, world, random, mishaps } = parts;
  const { chain } = world;
  const [{ book }, store] = [parts, guardStore(parts.store)];
  const changes = [];
  const [addAt, removeAt, downAt] = [0, 0, 0].map(() => random.between(0, STEPS - 1));
  const watched = new Set([SHOP, TILL]);
  let leftAfter = book ? Infinity : -1;
  let process;
  /** Invoices that were listed late, until their rescan is done. */
  let unread = world.unlisted;

  async function changeBook(change) {
    changes.push(change);
    await change(guardStore(parts.book));
  }

  async function start() {
    if (book && !scenario.database && scenario.looksBack) {
      parts.book = memoryAddressBook();
      for (const change of changes) await change(parts.book);
    }
    process = startProcess(parts);
  }

  async function restart() {
    await process.stop();
    await start();
  }

  async function keepRunning() {
    const { haltedAt, mortal, watcher } = process;
    if (haltedAt && mortal.alive) {
      await watcher.rewind(Math.max(world.startBlock - 1, haltedAt - random.between(1, 140))).catch(() => {});
    }
    if (haltedAt || !mortal.alive) await restart();
  }

  async function outlastFinality() {
    await process.stop();
    if (scenario.flood) world.flood(30, 40);
    for (const until = chain.head + 2 * FINALITY_DEPTH; chain.head < until; ) world.step();
    await start();
  }

  async function until(what, isDone) {
    for (let tries = 0; !(await isDone()); tries++) {
      if (tries === 400) return mishaps.push(`${what} never finished`);
      await sleep(POLL_MS);
    }
  }

  async function isVerified(block) {
    await keepRunning();
    await process.watcher.catchUp({ maxFailures: 3 }).catch(() => {});
    return (await process.watcher.status()).verifiedBlock >= block;
  }

  /** The merchant learns of invoices whose blocks are verified, and may share a batch with known ones. */
  async function rescanForUnlisted() {
    Object.assign(world, { unlisted: new Set(), listsLate: false });
    const rescan = () => process.watcher.rescan({ fromBlock: world.startBlock, toBlock: chain.head });
    Object.assign(world, { stormy: true, highestHead: chain.head });
    await Promise.race([rescan().catch(() => {}), sleep(20 * POLL_MS)]);
    world.stormy = false;
    await restart();
    await rescan().catch((error) => mishaps.push(`the rescan failed: ${error.message}`));
    unread = new Set();
    await verifyAll();
  }

  async function verifyAll() {
    // Twice, since a record that does not name its block counts as being in the last one of its range.
    for (const restarts of [random.chance(0.5), false]) {
      const lastBlock = chain.mine(2 * FINALITY_DEPTH) - FINALITY_DEPTH;
      if (restarts) await restart();
      await until("the second read", () => isVerified(lastBlock));
    }
  }

  async function isDelivered() {
    // Only a receiver that refuses a message may kill it.
    const requeued = scenario.faults.receiver ? await store.requeueAll() : 0;
    return requeued === 0 && (await store.counts()).pending === 0;
  }

  return {
    keepRunning,
    stop: () => process.stop(),
    async begin() {
      if (book) await changeBook((each) => each.add(LEAVER));
      await start();
    },
    async act(step) {
      if (book && step === addAt) {
        await changeBook((each) => each.add(LATECOMER, { fromBlock: world.startBlock }));
        watched.add(LATECOMER);
      }
      if (book && step === removeAt) {
        leftAfter = chain.head;
        await changeBook((each) => each.remove(LEAVER));
      }
      if ((scenario.faults.downtime || scenario.flood) && step === downAt) await outlastFinality();
    },
    async finish() {
      await verifyAll();
      if (unread.size > 0) await rescanForUnlisted();
      if (scenario.database && SCANS[scenario.scan].reconciles) {
        const { outcome } = await process.watcher.reconcile().catch((error) => ({ outcome: error.message }));
        if (outcome !== "ok" && !(outcome === "repaired" && scenario.faults.omissions))
          mishaps.push(`reconciliation was ${outcome}`);
      }
      if (scenario.webhooks) await until("delivery", isDelivered);
    },
    required(isFollowed = () => false) {
      const wanted = ({ from, to }) => {
        if (unread.has(to)) return false;
        if (world.owed.has(to) || !scenario.direction) return world.owed.has(to) || watched.has(to);
        return scenario.direction === "both"
          ? watched.has(from) || watched.has(to)
          : watched.has(to) && !watched.has(from);
      };
      const beforeLeaving = (transfer) => transfer.blockNumber <= leftAfter || isFollowed(transfer);
      return chain
        .transfers()
        .filter((transfer) => (transfer.to === LEAVER ? beforeLeaving(transfer) : wanted(transfer)));
    },
  };
}
