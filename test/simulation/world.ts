import { createTestChain, testAddress } from "chain-watcher/testing";

export const FINALITY_DEPTH = 100;
export const DEEPEST_FORK = 30;

/** What is hidden for good outweighs all spending: omissions that cancel out leave a balance as it should be. */
const LARGE = 10_000;

const NAMES = ["shop", "till", "latecomer", "leaver", "payer"];
export const [SHOP, TILL, LATECOMER, LEAVER, PAYER] = NAMES.map(testAddress);

const PARTIES = [
  [PAYER, SHOP],
  [PAYER, SHOP],
  [PAYER, LATECOMER],
  [SHOP, PAYER],
  [SHOP, SHOP],
  [SHOP, TILL],
  [PAYER, PAYER],
];

/** A chain that pays, forks and re-includes at random. With `invoices`, each address is paid just as often as it is owed. */
export function createWorld(random, faults, { invoices, looksBack }) {
  const chain = createTestChain({ finalityDepth: FINALITY_DEPTH });
  const world = {
    chain,
    startBlock: chain.head + 1,
    highestHead: chain.head,
    /** While false, nothing goes wrong. */
    stormy: true,
    /** How many payments each invoice's address is owed. */
    owed: new Map(),
    /** The invoices that the merchant has yet to learn of. */
    unlisted: new Set(),
    listsLate: looksBack,
    /** Every transaction that a fork has ever dropped. */
    everDropped: new Set(),
    /** Transactions that every answer leaves out while it is stormy. */
    hidden: new Set(),
    deadForks: [],
    step,
    flood,
  };
  const limbo = [];

  function invoice(payments) {
    const to = testAddress(`invoice ${world.owed.size}`);
    world.owed.set(to, payments);
    if (world.listsLate && world.owed.size % 3 === 0) world.unlisted.add(to);
    return Array.from({ length: payments }, () => ({ from: PAYER, to, amount: random.between(1, 3) }));
  }

  function payInvoices() {
    // An exchange's batch pays several at once, and a customer may pay in two parts.
    const payments = Array.from({ length: random.pick([1, 1, 2, 3]) }, () => invoice(random.pick([1, 1, 2]))).flat();
    if (random.chance(0.7)) chain.pay(...payments);
    else for (const payment of payments) chain.pay(payment);
  }

  function payment() {
    const [from, to] = random.pick(PARTIES);
    return { from, to, amount: random.between(0, 9) };
  }

  function payWallets() {
    if (random.chance(0.2)) chain.pay({ from: PAYER, to: LEAVER, amount: random.between(1, 9) });
    const [first, count] = [payment(), random.pick([1, 1, 2, 3])];
    const another = () => (random.chance(0.4) ? { ...first, amount: random.between(0, 9) } : payment());
    chain.pay(first, ...Array.from({ length: count - 1 }, another));
    if (faults.omissions && random.chance(0.2))
      world.hidden.add(chain.pay({ from: PAYER, to: SHOP, amount: LARGE }).hash);
  }

  function flood(blocks, perBlock) {
    for (let i = 0; i < blocks && !invoices; i++) {
      for (let j = 0; j < perBlock; j++) chain.pay({ to: SHOP, amount: 1 });
      chain.mine();
    }
  }

  function fork() {
    const from = Math.max(world.startBlock, world.highestHead - random.between(0, DEEPEST_FORK));
    if (from > chain.head) return;
    world.deadForks.push({ from, snapshot: chain.snapshot() });
    for (const transaction of chain.fork(from)) {
      world.everDropped.add(transaction.hash);
      if (random.chance(0.5)) reinclude(transaction);
      else limbo.push(transaction);
    }
    chain.mine(random.chance(0.7) ? Math.max(0, world.highestHead - chain.head + 1) : random.between(0, 5));
  }

  function reinclude(transaction) {
    if (random.chance(0.3)) chain.mine(random.between(1, 3));
    const least = world.hidden.has(transaction.hash) ? LARGE : 0;
    const payments = transaction.logs.map(({ topics: [, from, to] }) => {
      return { from: `0x${from.slice(26)}`, to: `0x${to.slice(26)}`, amount: least + random.between(1, 9) };
    });
    // Executed again, it may move other amounts, or make its transfers in another order.
    chain.reinclude(transaction, ...(random.chance(0.3) ? payments.reverse() : []));
  }

  function step() {
    if (random.chance(0.6)) (invoices ? payInvoices : payWallets)();
    if (faults.silentCap && random.chance(0.05)) flood(3, 20);
    if (limbo.length > 0 && random.chance(0.2)) reinclude(limbo.pop());
    world.highestHead = Math.max(world.highestHead, chain.head);
    if (random.chance(0.2)) fork();
    else chain.mine(random.pick([1, 2, 5, 15, 40]));
    world.highestHead = Math.max(world.highestHead, chain.head);
  }

  return world;
}
