import { type Change, eventKey, transactionKey } from "@chain-watcher/core";
import type { Transfer } from "@chain-watcher/evm";
import type { RecordWork } from "../driver.ts";
import { digestOf } from "../storage/encode.ts";
import { Histories } from "./histories.ts";
import { isTransfer } from "./is-transfer.ts";
import { announce, finalize, orphan, restore, revert, update } from "./life-cycle.ts";

/** The messages that a commit's handlers asked for. */
export interface Enqueued {
  transfers: Transfer[];
  finals: string[];
}

/** What a commit means for the records, if anything. */
export function planCommit(changes: readonly Change[], enqueued: Enqueued): RecordWork | undefined {
  if (changes.length + enqueued.finals.length === 0) return undefined;
  const given = pairUp(changes, enqueued.transfers);
  const steps = changes.map((change, index) => toStep(change, given[index]));
  return {
    keys: keysOf(steps, enqueued.finals),
    tombstones: () => steps.filter(({ transfer }) => transfer).map(({ change }) => digestOf(change.id)),
    plan({ histories: stored, lastSeq, pruned }) {
      const histories = new Histories(stored, lastSeq);
      for (const step of steps) apply(step, histories, pruned);
      for (const history of enqueued.finals.map((id) => histories.get(id, eventKey(id))))
        if (history) finalize(history);
      return histories.writes();
    },
  };
}

interface Step {
  change: Change;
  /** What was found, if that is a transfer. */
  transfer: Transfer | undefined;
  isEnqueued: boolean;
  /** Of its id, and of its transaction. They are nearly always the same. */
  idKey: number;
  key: number;
}

/** What was enqueued for each change. As a rule that is one transfer each, and no id has to be hashed. */
function pairUp(changes: readonly Change[], transfers: Transfer[]): (Transfer | undefined)[] {
  if (
    changes.length === transfers.length &&
    changes.every(({ id, type }, index) => type === "found" && id === transfers[index]?.eventId)
  )
    return transfers;
  const byId = new Map(transfers.map((transfer) => [transfer.eventId, transfer]));
  return changes.map(({ id }) => byId.get(id));
}

function toStep(change: Change, enqueued: Transfer | undefined): Step {
  const idKey = eventKey(change.id);
  if (change.type !== "found") return { change, transfer: undefined, isEnqueued: false, idKey, key: idKey };
  const transfer = enqueued ?? (isTransfer(change.record) ? change.record : undefined);
  const key = transfer ? transactionKey(transfer.transactionHash) : idKey;
  return { change, transfer, isEnqueued: enqueued !== undefined, idKey, key };
}

/** A new transfer needs the others of its transaction too, to get an `eventId` that none of them has. */
function keysOf(steps: readonly Step[], finals: readonly string[]): number[] {
  const keys = new Set(finals.map(eventKey));
  for (const { idKey, key } of steps) keys.add(idKey).add(key);
  return [...keys];
}

function apply(
  { change, transfer, isEnqueued, idKey, key }: Step,
  histories: Histories,
  pruned: ReadonlySet<string>,
): void {
  const known = histories.get(change.id, idKey);
  const isNew = !known && transfer && !(pruned.size > 0 && pruned.has(digestOf(change.id)));
  const history = isNew ? histories.add(change.id, transfer, key, idKey) : known;
  if (!history) return;
  if (change.type === "orphaned") {
    orphan(history);
    return;
  }
  history.revision = change.revision;
  if (change.type === "reverted") {
    revert(history);
    return;
  }
  if (known && transfer) {
    // The recorded amount may be one that `enqueue` was given in place of the scan's. A mere replay leaves it.
    const { amountAtomic } = isEnqueued || known.standing === "reverted" ? transfer : known.transfer;
    update(known, { ...transfer, amountAtomic });
  }
  restore(history);
  if (isEnqueued) announce(history);
}
