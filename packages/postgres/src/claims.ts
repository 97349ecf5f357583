import type { Settlement } from "@chain-watcher/outbox";
import type { Scope } from "./database.ts";
import { STATE_CONDITIONS } from "./message-reads.ts";
import { fromNow, integers } from "./sql.ts";

/** One sender, as its statements see it. */
interface Claimant extends Scope {
  holder: string;
  leaseMs: number;
}

/** A place in the order of delivery. */
export type Place = [dueAt: string, seq: number];

interface Wanted {
  /** Claims to extend. */
  renew: number[];
  /** The most new claims to make. */
  limit: number;
  /** Messages that this sender is still sending, even if their lease has lapsed. */
  except: number[];
  /** Where to look first. If too few messages are due after it, the whole queue is searched. */
  after: Place | undefined;
}

interface Leased {
  renewed: number[];
  taken: number[];
  /** The place of the last message taken. */
  last: Place | null;
  nextDueInMs: number | null;
}

/** Records the settlements, then renews and makes claims, in one transaction. */
export async function exchangeClaims(claimant: Claimant, settlements: readonly Settlement[], wanted: Wanted) {
  const settling = settlements.length > 0 ? [settle(claimant, settlements)] : [];
  const [leased] = await claimant.connection.batch<Leased>(...settling, lease(claimant, wanted));
  return leased as Leased;
}

/** Frees claims that will not be settled, so that no other sender has to wait for them to lapse. */
export async function dropClaims({ schema, connection }: Scope, holder: string, seqs: number[]): Promise<void> {
  await connection.batch(`
    UPDATE ${schema}.messages SET claimed_by = NULL, claimed_until = NULL
    WHERE seq = ANY (${integers(seqs)}) AND claimed_by = '${holder}'`);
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

function lease({ schema, watcher, holder, leaseMs }: Claimant, { renew, limit, except, after }: Wanted): string {
  const pending = `${schema}.messages WHERE watcher = ${watcher} AND ${STATE_CONDITIONS.pending}`;
  const due = (where: string) => `
    SELECT seq, due_at FROM ${pending} AND due_at <= statement_timestamp() AND ${where}
      AND (claimed_until IS NULL OR claimed_until < statement_timestamp()) AND seq NOT IN (TABLE sending)
    ORDER BY due_at, seq LIMIT ${limit} FOR UPDATE SKIP LOCKED`;
  const place = after && `('${after[0]}', ${after[1]})`;
  // The rows of a search are read, and locked, only as far as the limit needs them.
  const searches = place ? [`(due_at, seq) > ${place}`, `(due_at, seq) <= ${place}`] : ["true"];
  return `
    WITH sending AS (SELECT unnest(${integers(except)})), renewed AS (
      SELECT seq FROM ${schema}.messages WHERE seq = ANY (${integers(renew)}) AND claimed_by = '${holder}'
      FOR UPDATE SKIP LOCKED
    ), taken AS (
      SELECT * FROM (${searches.map((where) => `SELECT * FROM (${due(where)}) due`).join(" UNION ALL ")}) due
      WHERE NOT (SELECT halted FROM ${schema}.watchers WHERE key = ${watcher}) LIMIT ${limit}
    ), leased AS (
      UPDATE ${schema}.messages SET seen = 1, claimed_by = '${holder}', claimed_until = ${fromNow(leaseMs)}
      WHERE seq = ANY (ARRAY(TABLE renewed UNION ALL SELECT seq FROM taken))
    )
    SELECT json_build_object(
      'renewed', ARRAY(TABLE renewed),
      'taken', ARRAY(SELECT seq FROM taken),
      'last', (SELECT json_build_array(due_at, seq) FROM taken ORDER BY due_at DESC, seq DESC LIMIT 1),
      'nextDueInMs', (
        SELECT 1000 * extract(epoch FROM due_at - clock_timestamp()) FROM ${pending} AND due_at > statement_timestamp()
        ORDER BY due_at LIMIT 1))`;
}
