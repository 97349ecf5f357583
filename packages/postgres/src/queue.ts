import { randomUUID } from "node:crypto";
import type { Queue, Settlement } from "@chain-watcher/outbox";
import type { Database, Scope } from "./database.ts";
import { rowsBySeqs, STATE_CONDITIONS } from "./message-reads.ts";
import { fromNow, integers } from "./sql.ts";

const RENEWALS_PER_LEASE = 5;

/** One sender, as its statements see it. */
interface Claimant extends Scope {
  holder: string;
  leaseMs: number;
}

/** Any number of senders share the queue. A claim is a lease on the database's clock, renewed until it is settled. */
export function openQueue(database: Database, id: string): Queue {
  const holder = randomUUID();
  const { leaseMs } = database.settings;
  /** When each unsettled claim was last leased. One whose answer was lost is not here, and so lapses. */
  let claims = new Map<number, number>();

  async function exchange(scope: Scope, settlements: readonly Settlement[], limit: number) {
    const sender = { ...scope, holder, leaseMs };
    const now = performance.now();
    const kept = new Map(claims);
    for (const { seq } of settlements) kept.delete(seq);
    const ageing = [...kept].filter(([, at]) => now - at > leaseMs / RENEWALS_PER_LEASE).map(([seq]) => seq);

    const [outcome] = await scope.connection.batch<{ leased: number[]; nextDueInMs: number | null }>(
      ...(settlements.length > 0 ? [settle(sender, settlements)] : []),
      lease(sender, ageing, [...kept.keys()], limit),
    );
    const { leased = [], nextDueInMs } = outcome ?? {};
    const fresh = leased.filter((seq) => !kept.has(seq));
    // Read apart from the claim: a large answer to a frozen process would keep the claim's transaction open.
    const claimed = fresh.length > 0 ? await rowsBySeqs(scope, fresh) : [];
    for (const seq of leased) kept.set(seq, now);
    claims = kept;
    return { claimed, nextDueInMs: nextDueInMs ?? undefined };
  }

  return { exchange: database.reading(id, exchange), close() {} };
}

/** A result counts only while the claim is still this sender's. */
function settle({ schema, holder }: Claimant, settlements: readonly Settlement[]): string {
  const inLockOrder = settlements.toSorted((a, b) => a.seq - b.seq);
  const columns = (["seq", "state", "attempts", "delayMs"] as const).map((name) =>
    integers(inLockOrder.map((settlement) => Math.ceil(settlement[name]))),
  );
  return `
    UPDATE ${schema}.messages SET
      claimed_by = NULL, claimed_until = NULL, state = given.state, attempts = given.attempts,
      due_at = CASE WHEN delay_ms < 0 THEN due_at ELSE ${fromNow("delay_ms")} END
    FROM unnest(${columns}) AS given (seq, state, attempts, delay_ms)
    WHERE messages.seq = given.seq AND claimed_by = '${holder}'`;
}

/** Renews the `ageing` claims, and makes up to `limit` new ones that are not among those `kept`. */
function lease(
  { schema, watcher, holder, leaseMs }: Claimant,
  ageing: number[],
  kept: number[],
  limit: number,
): string {
  const pending = `${schema}.messages WHERE watcher = ${watcher} AND ${STATE_CONDITIONS.pending}`;
  return `
    WITH renewed AS (
      SELECT seq FROM ${schema}.messages WHERE seq = ANY (${integers(ageing)}) AND claimed_by = '${holder}'
      FOR UPDATE SKIP LOCKED
    ), due AS (
      SELECT seq FROM ${pending} AND due_at <= statement_timestamp()
        AND (claimed_until IS NULL OR claimed_until < statement_timestamp())
        AND seq NOT IN (SELECT unnest(${integers(kept)}))
        AND NOT (SELECT halted FROM ${schema}.watchers WHERE key = ${watcher})
      ORDER BY due_at, seq LIMIT ${limit} FOR UPDATE SKIP LOCKED
    ), leased AS (
      UPDATE ${schema}.messages SET seen = 1, claimed_by = '${holder}', claimed_until = ${fromNow(leaseMs)}
      WHERE seq = ANY (ARRAY(TABLE renewed UNION ALL TABLE due)) RETURNING seq
    )
    SELECT json_build_object(
      'leased', ARRAY(TABLE leased),
      'nextDueInMs', (
        SELECT 1000 * extract(epoch FROM due_at - clock_timestamp()) FROM ${pending} AND due_at > statement_timestamp()
        ORDER BY due_at LIMIT 1))`;
}
