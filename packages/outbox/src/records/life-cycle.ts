// What happens to a transfer and its messages. Each function changes a history in place, and may be repeated.
//
//     on-chain ──orphan──▶ undecided ──revert──▶ reverted
//        ▲                     │                    │
//        └─────── restore ─────┴────── restore ─────┘
import { type History, type MessageKind, type MessageRow, PAYLOAD_VERSION, type Snapshot } from "./rows.ts";

/** The revision of the newest correction, or 0. */
const toldRevision = ({ messages }: History): number => Math.max(0, ...messages.map(({ revision }) => revision));

export const isCorrection = ({ kind }: MessageRow): boolean =>
  kind === "transfer.reverted" || kind === "transfer.restored";

function append(history: History, kind: MessageKind, revision: number): void {
  const message: MessageRow = {
    seq: 0,
    transferSeq: history.seq,
    kind,
    version: PAYLOAD_VERSION,
    revision,
    state: "pending",
    held: false,
    seen: false,
    attempts: 0,
    unproven: false,
    snapshot: null,
  };
  // Not `push`, which reserves room for sixteen more.
  history.messages = history.messages.length === 0 ? [message] : [...history.messages, message];
}

const isAnnounced = ({ messages }: History): boolean => messages.some(({ kind }) => kind === "transfer");

/** Its `transfer` message is due. */
export function announce(history: History): void {
  if (!isAnnounced(history)) append(history, "transfer", 0);
}

/** Its block left the chain. Nothing that would credit it may be sent until a replay decides. */
export function orphan(history: History): void {
  if (history.standing !== "on-chain") return;
  history.standing = "undecided";
  for (const message of history.messages) if (message.kind !== "transfer.reverted") message.held = true;
}

/** It is gone. A receiver that cannot have heard of it is told nothing. */
export function revert(history: History): void {
  if (history.standing === "reverted") return;
  orphan(history);
  history.standing = "reverted";
  const revision = toldRevision(history);
  if (revision > 0 || history.messages.some(({ seen }) => seen)) append(history, "transfer.reverted", revision + 1);
}

/** It is on the chain again. */
export function restore(history: History): void {
  if (history.standing === "on-chain") return;
  const wasToldGone = history.standing === "reverted" && toldRevision(history) > 0;
  if (wasToldGone) append(history, "transfer.restored", toldRevision(history) + 1);
  history.standing = "on-chain";
  for (const message of history.messages) {
    // An earlier `transfer.restored` that was overtaken stays held.
    if (message.kind === "transfer.restored" && message.revision === toldRevision(history)) message.held = false;
    if (message.kind !== "transfer") continue;
    message.held = false;
    // A receiver that ignores corrections learns of the transfer only from this message.
    if (wasToldGone && message.state === "dead") Object.assign(message, { state: "pending", attempts: 0 });
  }
}

const snapshotOf = ({ amountAtomic, logIndex, blockNumber, blockHash, blockTimestamp }: Snapshot): Snapshot => ({
  amountAtomic,
  logIndex,
  blockNumber,
  blockHash,
  blockTimestamp,
});

/** It now stands as `current`. Its `eventId` stays, and so do the bytes of whatever the receiver may have seen. */
export function update(history: History, current: Snapshot): void {
  const { transfer, messages } = history;
  if (current.amountAtomic !== transfer.amountAtomic) revert(history);
  else if (current.blockHash.toLowerCase() === transfer.blockHash.toLowerCase()) return;
  for (const message of messages) if (message.seen || isCorrection(message)) message.snapshot ??= snapshotOf(transfer);
  const publishedAs = history.publishedAs ?? String(transfer.logIndex);
  history.publishedAs = publishedAs === String(current.logIndex) ? null : publishedAs;
  history.transfer = { ...transfer, ...snapshotOf(current) };
}

/** Its `transfer.finalized` is due. Only a rewind below finality can make that happen twice. */
export function finalize(history: History): void {
  if (history.standing !== "on-chain" || !isAnnounced(history)) return;
  const revision = toldRevision(history);
  const earlier = history.messages.find((each) => each.kind === "transfer.finalized" && each.revision === revision);
  if (earlier) earlier.held = false;
  else append(history, "transfer.finalized", revision);
}
