import type { Scope } from "./database.ts";
import { json } from "./sql.ts";

export async function prunedThrough({ schema, watcher, connection }: Scope): Promise<number> {
  const select = `SELECT to_json(pruned_through) FROM ${schema}.watchers WHERE key = ${watcher}`;
  return (await connection.query<number>(select))[0] ?? -1;
}

export function findTombstones({ schema, watcher, connection }: Scope, hashes: string[]): Promise<string[]> {
  const select = `
    SELECT to_json(encode(id_hash, 'hex')) FROM ${schema}.tombstones
    WHERE watcher = ${watcher} AND id_hash = ANY (ARRAY(SELECT decode(unnest($1::text[]), 'hex')))`;
  return connection.query(select, [hashes]);
}

export async function pruneRows(
  { schema, watcher, connection }: Scope,
  rows: readonly { seq: number; tombstone: string }[],
  through: number,
): Promise<number> {
  // The watcher's row is locked last, as in a commit.
  const [count = 0] = await connection.batch<number>(`
    WITH removed AS (
      DELETE FROM ${schema}.messages USING json_to_recordset(${json(rows)}) AS given (seq int8, tombstone text)
      WHERE messages.seq = given.seq AND state = 1 RETURNING tombstone
    ), buried AS (
      INSERT INTO ${schema}.tombstones SELECT ${watcher}, decode(tombstone, 'hex') FROM removed ON CONFLICT DO NOTHING
    )
    UPDATE ${schema}.watchers SET pruned_through = greatest(pruned_through, ${through})
    FROM (SELECT count(*) FROM removed) AS total WHERE key = ${watcher} RETURNING total.count`);
  return count;
}
