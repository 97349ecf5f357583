import { type MessageRow, Standing, State } from "./message-row.ts";
import { renderBody } from "./render.ts";

/**
 * The messages of one transfer, in order of revision. The functions below change them in place.
 *
 *     on chain ──orphan──▶ undecided ──revert──▶ reverted
 *        ▲                     │                    │
 *        └──────── found ──────┴──────── found ─────┘
 */
export type History = [transfer: MessageRow, ...corrections: MessageRow[]];

/** Its block left the chain. Nothing that would credit it may be sent until a replay decides. */
export function orphan(history: History): void {
  const [transfer] = history;
  if (transfer.standing !== Standing.onChain) return;
  transfer.standing = Standing.undecided;
  for (const message of history) if (message.revision % 2 === 0) message.held = 1;
}

/** It is gone. A receiver that cannot have heard of it is told nothing. */
export function revert(history: History): void {
  const [transfer] = history;
  if (transfer.standing === Standing.reverted) return;
  orphan(history);
  transfer.standing = Standing.reverted;
  if (transfer.seen || history.length > 1) appendCorrection(history);
}

/** It is on the chain: as before, or as `current` if that is given. */
export function found(history: History, current?: MessageRow): void {
  const [transfer] = history;
  if (current && current.amountAtomic !== transfer.amountAtomic) revert(history);
  if (current && (current.blockHash !== transfer.blockHash || current.amountAtomic !== transfer.amountAtomic)) {
    update(transfer, current);
  }
  if (transfer.standing === Standing.onChain) return;

  if (transfer.standing === Standing.reverted && history.length > 1) {
    appendCorrection(history);
    // A receiver that ignores corrections learns of the transfer only from this message.
    if (transfer.state === State.dead) Object.assign(transfer, { state: State.pending, attempts: 0 });
  }
  transfer.standing = Standing.onChain;
  // An earlier `transfer.restored` that was overtaken stays held.
  for (const message of [transfer, history.at(-1) ?? transfer]) message.held = 0;
}

function update(transfer: MessageRow, current: MessageRow): void {
  if (transfer.seen) transfer.frozenBody = renderBody(transfer);
  const { logIndex, blockNumber, blockHash, blockTimestamp, amountAtomic } = current;
  Object.assign(transfer, { logIndex, blockNumber, blockHash, blockTimestamp, amountAtomic });
}

function appendCorrection(history: History): void {
  const unsent = { state: State.pending, held: 0, seen: 0, attempts: 0, frozenBody: null };
  history.push({ ...history[0], ...unsent, seq: 0, revision: history.length, standing: Standing.onChain });
}
