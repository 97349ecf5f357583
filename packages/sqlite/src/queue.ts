import { type Queue, type Settlement, State } from "@chain-watcher/outbox";
import type { Connection } from "./connection.ts";
import { FileLock } from "./file-lock.ts";
import { STATE_CONDITIONS, selectRows } from "./message-reads.ts";

const PENDING = `chain_watcher_messages INDEXED BY chain_watcher_messages_open WHERE watcher = @watcher AND ${STATE_CONDITIONS.pending}`;
const LISTED = "seq IN (SELECT value FROM json_each(@seqs))";

/**
 * One sender at a time holds a lock on the queue, and any other waits. So claims need no leases:
 * they live in this process, and end with it.
 */
export function openQueue(connection: Connection, id: string): Queue {
  const lock = new FileLock(connection, "send", id);
  let claims = new Set<number>();

  function findDue(watcher: number, taken: Set<number>, limit: number): number[] {
    if (limit === 0 || connection.sql("SELECT halted FROM chain_watcher_watchers WHERE key = ?").pluck().get(watcher))
      return [];
    const select = connection.sql(`SELECT seq FROM ${PENDING} AND due_at <= @now ORDER BY due_at, seq LIMIT @limit`);
    const due = select.pluck().all({ watcher, now: Date.now(), limit: limit + taken.size }) as number[];
    return due.filter((seq) => !taken.has(seq)).slice(0, limit);
  }

  function nextDueInMs(watcher: number, now: number): number | undefined {
    const at = connection.sql(`SELECT min(due_at) FROM ${PENDING} AND due_at > @now`).pluck().get({ watcher, now });
    return at === null ? undefined : (at as number) - Date.now();
  }

  function settleAndClaim(watcher: number, settlements: readonly Settlement[], taken: Set<number>, limit: number) {
    settle(connection, settlements);
    const seqs = JSON.stringify(findDue(watcher, taken, limit));
    connection.sql(`UPDATE chain_watcher_messages SET seen = 1 WHERE ${LISTED} AND seen = 0`).run({ seqs });
    return selectRows(connection, "json_each(@seqs) CROSS JOIN chain_watcher_messages ON seq = value", { seqs });
  }

  return {
    exchange: (settlements, limit) =>
      connection.read(() => {
        // Inside the merchant's transaction, the mark that a message may have been seen could be rolled back.
        if (connection.db.inTransaction) throw new Error("the connection has a transaction open across an await");
        if (!lock.acquire()) return { claimed: [] };
        const [watcher, now] = [connection.findKey(id), Date.now()];
        const taken = new Set(claims);
        for (const { seq } of settlements) taken.delete(seq);
        // An idle sender only reads, and so never waits for the write lock.
        const idle = settlements.length === 0 && findDue(watcher, taken, Math.min(limit, 1)).length === 0;
        const claimed = idle ? [] : connection.write(() => settleAndClaim(watcher, settlements, taken, limit));
        for (const { seq } of claimed) taken.add(seq);
        claims = taken;
        return { claimed, nextDueInMs: claimed.length < limit ? nextDueInMs(watcher, now) : undefined };
      }),
    close: () => lock.release(),
  };
}

function settle(connection: Connection, settlements: readonly Settlement[]): void {
  const delivered = settlements.filter(({ state }) => state === State.delivered).map(({ seq }) => seq);
  connection
    .sql(`UPDATE chain_watcher_messages SET state = 1, attempts = attempts + 1 WHERE ${LISTED}`)
    .run({ seqs: JSON.stringify(delivered) });
  const fail = connection.sql("UPDATE chain_watcher_messages SET state = ?, attempts = ?, due_at = ? WHERE seq = ?");
  for (const { seq, state, attempts, delayMs } of settlements) {
    if (state !== State.delivered && delayMs >= 0) fail.run(state, attempts, Date.now() + delayMs, seq);
  }
}
