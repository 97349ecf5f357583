import { hash } from "node:crypto";
import type { Checkpoint, Commit, RememberedEvent } from "@chain-watcher/core";
import type { Scope } from "./database.ts";

/** An id is any text of any length, which an index could not hold. */
const hashOf = (id: string): string => hash("sha256", id).slice(0, 32);

export async function loadCheckpoint({ schema, watcher, connection }: Scope): Promise<Checkpoint | undefined> {
  const select = `SELECT checkpoint FROM ${schema}.watchers WHERE key = ${watcher}`;
  return (await connection.query<Checkpoint | null>(select))[0] ?? undefined;
}

export function loadEvents({ schema, watcher, connection }: Scope): Promise<RememberedEvent[]> {
  return connection.query(`SELECT event FROM ${schema}.events WHERE watcher = ${watcher} ORDER BY position`);
}

/** The checkpoint with its events, as of one moment. */
export async function loadWhole({ schema, watcher, connection }: Scope): Promise<Checkpoint | undefined> {
  const [stored] = await connection.query<[Checkpoint, RememberedEvent[]]>(`
    SELECT json_build_array(checkpoint, ARRAY(SELECT event FROM ${schema}.events WHERE watcher = key ORDER BY position))
    FROM ${schema}.watchers WHERE key = ${watcher} AND checkpoint IS NOT NULL`);
  return stored && { ...stored[0], events: stored[1] };
}

/** Replaces everything, as a plain store's `save` does. */
export async function replaceCheckpoint(scope: Scope, { events = [], ...checkpoint }: Checkpoint): Promise<void> {
  const { schema, watcher, connection } = scope;
  await connection.transaction(async () => {
    await connection.query(
      `UPDATE ${schema}.watchers SET ${SET_CHECKPOINT} WHERE key = ${watcher}`,
      valuesOf(checkpoint),
    );
    await connection.query(`DELETE FROM ${schema}.events WHERE watcher = ${watcher}`);
    await writeEvents(scope, { remember: events, forget: [] });
  });
}

const SET_CHECKPOINT = "checkpoint = $1, sequence = $2, halted = $3";
const valuesOf = (checkpoint: Checkpoint) => [
  JSON.stringify(checkpoint),
  checkpoint.sequence ?? 0,
  checkpoint.halted !== undefined,
];

/** Writes the checkpoint if it follows the stored one and `leader` still leads. Resolves to whether it did. */
export async function writeCheckpoint(
  { schema, watcher, connection }: Scope,
  checkpoint: Checkpoint,
  leader: string,
  newMessages: number,
): Promise<boolean> {
  const update = `
    UPDATE ${schema}.watchers SET ${SET_CHECKPOINT}, message_count = message_count + $4
    WHERE key = ${watcher} AND sequence = $2::bigint - 1 AND leader = $5 RETURNING to_json(key)`;
  return (await connection.query(update, [...valuesOf(checkpoint), newMessages, leader])).length > 0;
}

export async function writeEvents(
  { schema, watcher, connection }: Scope,
  { remember, forget }: Pick<Commit, "remember" | "forget">,
): Promise<void> {
  if (forget.length > 0) {
    const remove = `
      DELETE FROM ${schema}.events
      WHERE watcher = ${watcher} AND id_hash = ANY (ARRAY(SELECT decode(unnest($1::text[]), 'hex')))`;
    await connection.query(remove, [forget.map(hashOf)]);
  }
  if (remember.length > 0) {
    const events = new Map(remember.map((event) => [hashOf(event.id), event]));
    const upsert = `
      INSERT INTO ${schema}.events (watcher, id_hash, event)
      SELECT ${watcher}, decode(unnest($1::text[]), 'hex'), json_array_elements($2)
      ON CONFLICT (watcher, id_hash) DO UPDATE SET event = excluded.event`;
    await connection.query(upsert, [[...events.keys()], JSON.stringify([...events.values()])]);
  }
}
