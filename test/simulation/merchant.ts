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
  const handler = { corrected: new Map(), plain: new Map() };
  const receiver = { accepted: [], bodies: new Map(), downUntil: 0 };
  /** Transactions that the watcher has called orphaned, and has not found since. */
  const inDoubt = new Set();
  /** Rules that were broken along the way. Thrown where they happen, they would only be retried. */
  const violations = [];
  const transactionOf = (eventId) => eventId.split(":")[2];

  function checkRevert(transactionHash) {
    // Headers from a dead fork can make a canonical block look orphaned.
    if (!faults.staleHeaders && !world.everDropped.has(transactionHash))
      violations.push("reverted a transfer that no fork touched");
  }

  function handle(transfer, { eventId }) {
    inDoubt.delete(transfer.transactionHash);
    if (world.stormy && faults.handler && random.chance(0.05)) throw new Error("the handler failed");
    for (const books of [handler.corrected, handler.plain]) if (!books.has(eventId)) books.set(eventId, transfer);
  }

  function onRevert(eventId) {
    checkRevert(transactionOf(eventId));
    handler.corrected.delete(eventId);
  }

  function deliver(message, { body }) {
    if ((receiver.bodies.get(message.eventId) ?? body) !== body)
      violations.push(`the bytes of ${message.eventId} changed`);
    receiver.bodies.set(message.eventId, body);
    if (message.type === "transfer" && inDoubt.has(message.transactionHash))
      violations.push("sent a transfer known to be orphaned");
    if (message.type === "transfer.reverted") checkRevert(message.original.transactionHash);

    if (world.stormy && faults.outages && random.chance(0.05))
      receiver.downUntil = Date.now() + random.between(100, 3_000);
    if (Date.now() < receiver.downUntil) throw new ChainWatcherError("RECEIVER_UNAVAILABLE", "down");
    if (world.stormy && faults.receiver && random.chance(0.3)) throw new Error("rejected");
    receiver.accepted.push(message);
    if (world.stormy && faults.receiver && random.chance(0.3)) throw new Error("the acknowledgement was lost");
  }

  /** Books that ignore corrections keep what a fork dropped, but must hold each canonical transfer exactly once. */
  function checkPlain(credits, truth, whose) {
    const [credited, canonical] = [tally(credits), tally(truth)];
    for (const [key, count] of canonical)
      assert.equal(credited.get(key) ?? 0, count, `${whose} has ${key} the wrong number of times`);
    for (const key of credited.keys()) {
      assert.ok(
        canonical.has(key) || world.everDropped.has(key.split(" ")[0]),
        `${whose} credited ${key}, which never happened`,
      );
    }
  }

  function audit(truth, { corrections, webhooks }) {
    assert.deepEqual(violations, []);
    const lines = truth.map(lineOf).sort();
    checkPlain([...handler.plain.values()], truth, "the idempotent handler");
    if (corrections)
      assert.deepEqual([...handler.corrected.values()].map(lineOf).sort(), lines, "the handler with onRevert");
    if (!webhooks) return;
    const credits = receiver.accepted.filter((message) => message.amountAtomic !== undefined);
    checkPlain(
      [...new Map(credits.map((message) => [message.eventId, message])).values()],
      truth,
      "the deduplicating receiver",
    );
    assert.deepEqual(revisedBooks(receiver.accepted), lines, "the receiver that keeps revisions");
  }

  const onOrphaned = (eventIds) => eventIds.map(transactionOf).map((hash) => inDoubt.add(hash));
  return { handle, onRevert, onOrphaned, deliver, audit, violations };
}
