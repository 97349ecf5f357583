// Exactly once, whether or not the contract deduplicates. It rests on two rules:
//   1. A transaction is stored before it is sent.
//   2. An arrival keeps its nonce until a finalized receipt shows what became of that nonce.
// The chain mines a nonce once, so an arrival gets a second chance only when its first is proven to have reverted.
import type { Hex } from "viem";
import { describe } from "../common/program.ts";
import { type Arrival, type Journal, keyOf, type SentArrival } from "./journal.ts";
import type { Sender } from "./sender.ts";

/** Nodes hold only so many transactions of one account. */
const MAX_UNMINED = 16;
/** A call that passes its simulation and still reverts costs gas each time. */
const MAX_REVERTS = 3;

/** Returns one round of work. It may be interrupted at any point, and the next round carries on. */
export function createSubmitter(journal: Journal, sender: Sender, encode: (arrival: Arrival) => Hex) {
  /** One arrival's trouble must not hold up the others. */
  const attempt = <T>(arrival: Arrival, what: string, task: Promise<T>) =>
    task.catch((error) => void journal.flag(arrival, `${what}, and will be tried again: ${describe(error)}`));

  function conclude(arrival: Arrival, hash: Hex, succeeded: boolean): void {
    if (succeeded) {
      journal.settle(arrival, "done", arrival.reverts);
      console.log(`Arrival ${keyOf(arrival)} is done: ${hash} is final`);
      return;
    }
    const reverts = arrival.reverts + 1;
    const retry = reverts < MAX_REVERTS;
    journal.settle(arrival, retry ? "waiting" : "failed", reverts);
    journal.flag(
      arrival,
      `${hash} reverted. ${retry ? "It will be submitted again." : "It has failed: see docs/vlburn.md."}`,
    );
  }

  async function concludeFinal(mined: SentArrival[]): Promise<void> {
    for (const arrival of mined) {
      const outcome = await sender.findMined(journal.versions(arrival));
      if (outcome?.final) conclude(arrival, outcome.hash, outcome.succeeded);
      else if (outcome)
        return; // later nonces are in later blocks
      // The node may merely lack the receipt, so submitting again could burn twice.
      else journal.flag(arrival, `nonce ${arrival.nonce} is used, but the node has no receipt of ours for it.`);
    }
  }

  /** Covers a crash before sending, a transaction that the node or a reorg dropped, and one that offers too little. */
  async function sendAgain(arrival: SentArrival): Promise<void> {
    const [newest] = journal.versions(arrival);
    const replacement = await sender.reprice(newest);
    if (replacement) {
      journal.saveReplacement(arrival, replacement);
      console.log(`Arrival ${keyOf(arrival)} is stuck: replacing it with ${replacement.hash}, at a higher fee`);
    }
    await sender.broadcast(replacement ?? newest);
  }

  async function sendWaiting(minedCount: number): Promise<void> {
    for (const arrival of journal.waiting()) {
      const nonce = Math.max(minedCount, journal.nextNonce());
      if (nonce >= minedCount + MAX_UNMINED) return;
      const signed = await attempt(arrival, "it cannot be submitted now", sender.prepare(encode(arrival), nonce));
      if (!signed || !journal.claim(arrival, signed)) continue;
      console.log(`Arrival ${keyOf(arrival)} is being submitted in ${signed.hash}`);
      await attempt(arrival, "sending failed", sender.broadcast(signed));
    }
  }

  return async function submit(): Promise<void> {
    const sent = journal.sent();
    if (sent.length === 0 && journal.waiting().length === 0) return;
    const minedCount = await sender.minedCount();
    for (const arrival of sent.filter(({ nonce }) => nonce >= minedCount)) {
      await attempt(arrival, "sending failed", sendAgain(arrival));
    }
    await sendWaiting(minedCount);
    await concludeFinal(sent.filter(({ nonce }) => nonce < minedCount));
  };
}
