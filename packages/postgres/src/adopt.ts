import { ChainWatcherError, parseOptions } from "@chain-watcher/core";
import { type Asset, type ExportedWatcher, type History, type RowCounts, TABLES } from "@chain-watcher/outbox/storage";
import { saveBaselines } from "./baselines.ts";
import { setCheckpoint } from "./checkpoints.ts";
import type { Connection, Scope } from "./connection.ts";
import { Database } from "./database.ts";
import { rememberEvents } from "./memory.ts";
import { optionsSchema, type PostgresOptions } from "./options.ts";
import { insertMessages, insertTransfers } from "./record-writes.ts";
import { toBytes } from "./sql.ts";

/** What {@link adopt} tells its caller. */
export interface Adoption {
  /** So many of this watcher's transfers are copied. */
  progress(watcher: ExportedWatcher, transfers: number): void;
  /** All is copied and counted. If this throws, nothing is committed. */
  beforeCommit(): void;
}

/** Copies watchers from another database, all or none. None of them may have been used here. */
export function adopt(options: PostgresOptions, watchers: ExportedWatcher[], adoption: Adoption): Promise<void> {
  const database = new Database(parseOptions("adopt", optionsSchema, options));
  return database.use((connection) =>
    connection.transaction(async () => {
      for (const watcher of watchers) {
        const scope = await register(connection, database.schema, watcher);
        await copyHistories(scope, watcher, adoption);
        await copyRest(scope, watcher);
        await checkCounts(scope, watcher);
      }
      adoption.beforeCommit();
    }),
  );
}

async function register(connection: Connection, schema: string, source: ExportedWatcher): Promise<Scope> {
  const insert = `
    INSERT INTO ${schema}.watchers (id, message_count, pruned_through) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING key`;
  const [watcher] = await connection.query<number>(insert, [source.id, source.messageCount, source.prunedThrough]);
  if (watcher !== undefined) return { schema, watcher, connection };
  const message = `PostgreSQL has a watcher "${source.id}" already, so nothing was moved. If it was moved here before, run it here. Otherwise move to a new schema.`;
  throw new ChainWatcherError("INVALID_OPTIONS", message, { settings: ["schema"] });
}

async function copyHistories(scope: Scope, source: ExportedWatcher, { progress }: Adoption): Promise<void> {
  const assets = new Map<string, Asset>();
  function withSharedAsset(history: History): History {
    const name = JSON.stringify(history.asset);
    if (!assets.has(name)) assets.set(name, history.asset);
    return { ...history, asset: assets.get(name) as Asset };
  }
  let [copied, lastSeq] = [0, 0];
  for (const page of source.histories) {
    await insertTransfers(scope, page.map(withSharedAsset));
    await insertMessages(
      scope,
      page.flatMap(({ messages }) => messages),
    );
    [copied, lastSeq] = [copied + page.length, page.at(-1)?.seq ?? lastSeq];
    progress(source, copied);
  }
  await scope.connection.query(
    `UPDATE ${scope.schema}.watchers SET last_transfer = ${lastSeq} WHERE key = ${scope.watcher}`,
  );
}

async function copyRest(scope: Scope, source: ExportedWatcher): Promise<void> {
  const { schema, watcher, connection } = scope;
  async function copy(pages: Iterable<unknown[]>, insert: string): Promise<void> {
    for (const page of pages) await connection.query(insert, [JSON.stringify(page)]);
  }
  if (source.checkpoint) await connection.query(setCheckpoint(scope, source.checkpoint));
  for (const page of source.events) await rememberEvents(scope, page);
  // Their versions stay, because the checkpoint refers to them. Later ones follow the clock, and so are higher.
  const book = (table: string, condition: string) => `
    ${table} (watcher, version, address, label, first_block, removed)
    SELECT ${watcher}, version, ${toBytes("address")}, label, "fromBlock", removed FROM json_to_recordset($1)
    AS given (version int8, address text, label text, "fromBlock" int8, removed boolean, superseded boolean) WHERE ${condition}`;
  await copy(
    source.addresses,
    `WITH history AS (INSERT INTO ${schema}.${book("address_history", "superseded")})
     INSERT INTO ${schema}.${book("addresses", "NOT superseded")}`,
  );
  await copy(
    source.notes,
    `INSERT INTO ${schema}.notes SELECT ${watcher}, * FROM json_to_recordset($1) AS given (key text, value text)`,
  );
  await copy(
    source.tombstones,
    `INSERT INTO ${schema}.tombstones SELECT ${watcher}, decode(json_array_elements_text($1), 'hex')`,
  );
  for (const page of source.baselines) {
    for (const token of new Set(page.map((baseline) => baseline.token))) {
      await saveBaselines(
        scope,
        token,
        page.filter((baseline) => baseline.token === token),
      );
    }
  }
}

async function checkCounts({ schema, watcher, connection }: Scope, source: ExportedWatcher): Promise<void> {
  const counts = TABLES.map(
    (table) => `'${table}', (SELECT count(*) FROM ${schema}.${table} WHERE watcher = ${watcher})`,
  );
  const [copied] = await connection.query<RowCounts>(`SELECT json_build_object(${counts})`);
  const table = TABLES.find((name) => copied?.[name] !== source.counts[name]);
  if (!table) return;
  const message = `Watcher "${source.id}" has ${source.counts[table]} ${table}, but ${copied?.[table]} arrived, so nothing was moved. Check the source for damage.`;
  throw new ChainWatcherError("STORE_UNUSABLE", message);
}
