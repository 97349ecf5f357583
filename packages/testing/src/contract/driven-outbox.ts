import type { Commit, StoreSession } from "@chain-watcher/core";
import type { Transfer } from "@chain-watcher/evm";
import { type MessageRow, type Outbox, type Queue, type RowFilter, State } from "@chain-watcher/outbox";
import { collect, type Defer } from "./check.ts";
import { sampleCommit } from "./samples.ts";
import { lead } from "./session-contract.ts";

/** Opens the outbox of a watcher id. Every call reaches the same database, which is empty at first. */
export type OutboxOpener<Tx> = (id: string) => Outbox<Tx>;

export const amountsOf = (rows: readonly { amountAtomic: string }[]) => rows.map((row) => Number(row.amountAtomic));

/** An outbox with a check in the places of its watcher and its sender. Sample transfers go by their amounts. */
export class DrivenOutbox {
  readonly outbox: Outbox<unknown>;
  readonly session: StoreSession<unknown>;
  readonly queue: Queue;
  sequence = 0;

  static async open(opener: OutboxOpener<unknown>, defer: Defer, id = "shop"): Promise<DrivenOutbox> {
    const outbox = opener(id);
    const session = await lead(outbox.session(id), defer);
    const queue = await outbox.feed.openQueue();
    defer(() => queue.close());
    return new DrivenOutbox(outbox, session, queue);
  }

  constructor(outbox: Outbox<unknown>, session: StoreSession<unknown>, queue: Queue) {
    this.outbox = outbox;
    this.session = session;
    this.queue = queue;
  }

  async commit(transfers: readonly Transfer[], changes: Partial<Commit> = {}): Promise<void> {
    await this.session.commit(async (tx) => {
      for (const transfer of transfers) {
        this.outbox.enqueue(transfer, { eventId: transfer.eventId, late: false, duplicate: false, tx });
      }
      return sampleCommit(this.sequence + 1, changes);
    });
    this.sequence++;
  }

  async claim(limit = 10_000): Promise<MessageRow[]> {
    return (await this.queue.exchange([], limit)).claimed;
  }

  async settle(rows: readonly MessageRow[], state: number, delayMs = 0): Promise<void> {
    const spent = delayMs < 0 ? 0 : 1;
    const settlements = rows.map(({ seq, attempts }) => ({ seq, state, attempts: attempts + spent, delayMs }));
    await this.queue.exchange(settlements, 0);
  }

  async deliver(limit?: number): Promise<MessageRow[]> {
    const rows = await this.claim(limit);
    await this.settle(rows, State.delivered);
    return rows;
  }

  entries(filter?: RowFilter) {
    return collect(this.outbox.list(filter));
  }

  /** Oldest first, such as `transfer 7 pending`. */
  async summary(filter?: RowFilter): Promise<string[]> {
    const entries = (await this.entries(filter)).reverse();
    return entries.map(({ type, transfer, state }) => `${type} ${transfer.amountAtomic} ${state}`);
  }
}
