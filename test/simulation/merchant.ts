import assert from "node:assert/strict";
import { ChainWatcherError } from "chain-watcher";
import { lineOf, revisedBooks } from "../support/books.ts";

const partiesOf = ({ transactionHash, from, to }) => `${transactionHash} ${from} ${to}`;

function tally(transfers) {
  const counts = new Map();
  for (const key of transfers.map(partiesOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** A handler and a webhook receiver. Their books outlive every crash, as a merchant's database would. */
export function createMerchant(world, random, faults) {
  const handler = { corrected: new Map(), plain: new Map(), ledger: new Map(), final: new Set() };
  const receiver = { accepted: [], bodies: new Map(), downUntil: 0 };
  /** Events that the watcher has called orphaned, and has not found since. */
  const inDoubt = new Set();
  /** Rules that were broken along the way. Thrown where they happen, they would only be retried. */
  const violations = [];

  function mayFail() {
    if (world.stormy && faults.handler && random.chance(0.08)) throw new Error("the handler failed");
  }

  function handle(transfer, { eventId, revision }) {
    inDoubt.delete(eventId);
    mayFail();
    for (const books of [handler.corrected, handler.plain]) if (!books.has(eventId)) books.set(eventId, transfer);
    if (!handler.ledger.has(`${eventId} ${revision}`)) handler.ledger.set(`${eventId} ${revision}`, { transfer });
    mayFail();
  }

  function onRevert(eventId, { revision }) {
    if (handler.final.has(eventId)) violations.push(`reverted ${eventId} after it was final`);
    mayFail();
    handler.corrected.delete(eventId);
    // The ledger is only appended to: a reversal is a row of its own, which names the row that it cancels.
    handler.ledger.set(`${eventId} ${revision}`, { cancels: `${eventId} ${revision - 1}` });
  }

  function onFinal(eventId) {
    mayFail();
    handler.final.add(eventId);
  }

  function onVerified({ blockNumber }) {
    const known = tally([...handler.plain.values()]);
    const due = merchant.required().filter((transfer) => transfer.blockNumber <= blockNumber);
    const missing = due.find(
      (transfer) => !known.has(partiesOf(transfer)) && !world.hidden.has(transfer.transactionHash),
    );
    if (missing) violations.push(`block ${blockNumber} was verified without ${lineOf(missing)}`);
  }

  function checkMessage({ eventId, type, transferId, original }, body) {
    if ((receiver.bodies.get(eventId) ?? body) !== body) violations.push(`the bytes of ${eventId} changed`);
    receiver.bodies.set(eventId, body);
    if (type === "transfer" && inDoubt.has(transferId)) violations.push("sent a transfer known to be orphaned");
    // Headers from a dead fork can make a canonical block look orphaned.
    const wrongly =
      type === "transfer.reverted" && !faults.staleHeaders && !world.everDropped.has(original.transactionHash);
    if (wrongly) violations.push("reverted a transfer that no fork touched");
  }

  function deliver(message, { body }) {
    if (message.type === "transfer.seen") return;
    checkMessage(message, body);
    if (world.stormy && faults.outages && random.chance(0.05))
      receiver.downUntil = Date.now() + random.between(100, 3_000);
    if (Date.now() < receiver.downUntil) throw new ChainWatcherError("RECEIVER_UNAVAILABLE", "down");
    if (world.stormy && faults.receiver && random.chance(0.3)) throw new Error("rejected");
    receiver.accepted.push(message);
    if (world.stormy && faults.receiver && random.chance(0.3)) throw new Error("the acknowledgement was lost");
  }

  /** Books that ignore corrections keep what a fork dropped, but must hold each canonical transfer exactly once. */
  function checkPlain(credits, truth, whose) {
    const untouched = (transfers) => transfers.filter(({ transactionHash }) => !world.everDropped.has(transactionHash));
    const credited = tally(credits);
    for (const [key, count] of tally(truth))
      assert.equal(credited.get(key) ?? 0, count, `${whose} has ${key} the wrong number of times`);
    assertSame(untouched(credits).map(lineOf), untouched(truth).map(lineOf), whose);
  }

  function auditHandler(truth, { corrections, stages }) {
    checkPlain([...handler.plain.values()], truth, "the idempotent handler");
    if (!corrections) return;
    assertSame([...handler.corrected.values()].map(lineOf), truth.map(lineOf), "the handler with onRevert");
    const cancelled = new Set([...handler.ledger.values()].map(({ cancels }) => cancels));
    const standing = [...handler.ledger].filter(([key, { transfer }]) => transfer && !cancelled.has(key));
    assertSame(
      standing.map(([, { transfer }]) => lineOf(transfer)),
      truth.map(lineOf),
      "the append-only ledger",
    );
    if (stages) assertSame([...handler.final], [...handler.corrected.keys()], "onFinal");
  }

  function auditReceiver(truth, { stages }) {
    const credits = receiver.accepted.filter(({ type }) => type === "transfer");
    checkPlain(
      [...new Map(credits.map((message) => [message.eventId, message])).values()],
      truth,
      "the deduplicating receiver",
    );
    assertSame(revisedBooks(receiver.accepted), truth.map(lineOf), "the receiver that keeps revisions");
    const finals = receiver.accepted
      .filter(({ type }) => type === "transfer.finalized")
      .map(({ original }) => original);
    const final = new Map(finals.map((transfer) => [transfer.transferId, lineOf(transfer)]));
    if (stages) assertSame([...final.values()], truth.map(lineOf), "transfer.finalized");
  }

  const merchant = {
    ...{ handle, onRevert, onFinal, onVerified, deliver, violations },
    /** The canonical transfers that the watcher owes the merchant. */
    required: () => [],
    onOrphaned: (eventIds) => eventIds.map((eventId) => inDoubt.add(eventId)),
    heardOf: () =>
      new Set(
        [...handler.plain.values(), ...receiver.accepted.map((message) => message.original ?? message)].map(
          ({ transactionHash }) => transactionHash,
        ),
      ),
    openInvoices() {
      const paid = [...handler.corrected.values()].map(({ to }) => to);
      const isOpen = (to) => paid.filter((each) => each === to).length < world.owed.get(to);
      return [...world.owed.keys()].filter((to) => isOpen(to) && !world.unlisted.has(to));
    },
    audit(truth, scenario) {
      assert.deepEqual(violations, []);
      if (scenario.handles) auditHandler(truth, scenario);
      if (scenario.webhooks) auditReceiver(truth, scenario);
    },
  };
  return merchant;
}

function assertSame(books, truth, whose) {
  const surplus = [...books];
  const missing = truth.filter((line) => !(surplus.includes(line) && surplus.splice(surplus.indexOf(line), 1)));
  assert.ok(
    surplus.length + missing.length === 0,
    `${whose} lacks [${missing.slice(0, 3)}] and wrongly has [${surplus.slice(0, 3)}]`,
  );
}
