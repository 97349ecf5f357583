import { createTestChain, RefusalError, testAddress } from "chain-watcher/testing";

export const FINALITY_DEPTH = 100;
const DEEPEST_FORK = 30;
const MOST_LAG = 40;
const SILENT_CAP = 50;

export const [SHOP, TILL, LATECOMER, PAYER] = ["shop", "till", "latecomer", "payer"].map(testAddress);

const REFUSALS = [
  { message: "Too Many Requests", httpStatus: 429 },
  { message: "request timed out" },
  { message: "block range extends beyond current head block" },
  { message: "the gremlins are unhappy", httpStatus: 500 },
  { message: "exceed maximum block range 5" },
];

/** A chain that pays, forks and re-includes at random, and a provider with the given faults. */
export function createWorld(random, faults) {
  const chain = createTestChain({ finalityDepth: FINALITY_DEPTH });
  const node = chain.node({
    maxBlocks: random.pick([Infinity, Infinity, 40]),
    logTimestamps: random.chance(0.9),
    silentCap: faults.silentCap ? SILENT_CAP : Infinity,
  });
  const world = {
    chain,
    node,
    startBlock: chain.head + 1,
    /** While false, nothing goes wrong. */
    stormy: true,
    /** Every transaction that a fork has ever dropped. */
    everDropped: new Set(),
    /** The hashes of orphaned blocks, each with the number of forks that it took. */
    orphanedBy: new Map(),
    forks: 0,
    step,
  };
  const [limbo, hidden, deadForks] = [[], new Set(), []];
  let highestHead = chain.head;

  function payment() {
    const [from, to] = random.pick([
      [PAYER, SHOP],
      [PAYER, SHOP],
      [PAYER, LATECOMER],
      [SHOP, PAYER],
      [SHOP, SHOP],
      [SHOP, TILL],
      [PAYER, PAYER],
    ]);
    return { from, to, amount: random.between(0, 9) };
  }

  function pay() {
    const [first, count] = [payment(), random.pick([1, 1, 2, 3])];
    const payments = Array.from({ length: count }, (_, i) => (i === 0 || random.chance(0.4) ? first : payment()));
    const { hash } = chain.pay(...payments);
    // Only incoming money is hidden for good: omissions that cancel out are beyond any balance check.
    if (faults.omissions && count === 1 && first.from === PAYER && first.to === SHOP && first.amount > 0)
      hidden.add(hash);
  }

  function burst() {
    for (let i = 0; i < 3; i++) {
      for (let j = 0; j < 20; j++) chain.pay({ to: SHOP, amount: 1 });
      chain.mine();
    }
  }

  function fork() {
    const from = Math.max(world.startBlock, highestHead - random.between(0, DEEPEST_FORK));
    if (from > chain.head) return;
    const snapshot = chain.snapshot();
    deadForks.push({ from, snapshot });
    world.forks++;
    for (let number = from; number <= chain.head; number++)
      world.orphanedBy.set(snapshot.branch.hashAt(number), world.forks);
    for (const transaction of chain.fork(from)) {
      world.everDropped.add(transaction.hash);
      if (random.chance(0.5)) reinclude(transaction);
      else limbo.push(transaction);
    }
    chain.mine(random.chance(0.7) ? highestHead - chain.head + 1 : random.between(0, 5));
  }

  function reinclude(transaction) {
    if (random.chance(0.3)) chain.mine(random.between(1, 3));
    const payments = transaction.logs.map(({ topics: [, from, to] }) => {
      return { from: `0x${from.slice(26)}`, to: `0x${to.slice(26)}`, amount: random.between(1, 9) };
    });
    // Executed again, it may move other amounts, or make its transfers in another order.
    chain.reinclude(transaction, ...(random.chance(0.3) ? payments.reverse() : []));
  }

  function step() {
    if (random.chance(0.6)) pay();
    if (faults.silentCap && random.chance(0.05)) burst();
    if (limbo.length > 0 && random.chance(0.2)) reinclude(limbo.pop());
    if (random.chance(0.2)) fork();
    else chain.mine(random.pick([1, 2, 5, 15, 40]));
    highestHead = Math.max(highestHead, chain.head);
  }

  /** Replicas agree on settled blocks. What every one of them omits there is `faults.omissions`. */
  function replica(method) {
    const recent = deadForks.filter(({ from }) => from > highestHead - 2 * DEEPEST_FORK);
    const mayBeStale = method === "eth_getLogs" ? faults.staleLogs : faults.staleHeaders;
    if (mayBeStale && recent.length > 0 && random.chance(0.25)) return { snapshot: random.pick(recent).snapshot };
    if (faults.lag && random.chance(method === "eth_getLogs" ? 0.4 : 0.1))
      return { lagBlocks: random.between(1, MOST_LAG) };
    return undefined;
  }

  node.intercept = ({ method, params }, serve) => {
    if (!world.stormy) return serve();
    if (random.chance(0.03)) step();
    if (faults.refusals && random.chance(0.06)) throw new RefusalError(random.pick(REFUSALS));
    const answer = serve(replica(method));
    return params[0]?.topics ? answer.filter((log) => !hidden.has(log.transactionHash)) : answer;
  };
  return world;
}
