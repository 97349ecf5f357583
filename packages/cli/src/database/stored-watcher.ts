import type { Checkpoint } from "@chain-watcher/core";
import type { DatabaseStore, Outbox } from "@chain-watcher/outbox";
import type { DatabaseConfig } from "../config/database-variables.ts";
import { CommandError, ExitCode } from "../exit-code.ts";
import { tell } from "../output/print.ts";
import { readStatusNote } from "../status/status-note.ts";
import type { Database } from "./backend.ts";

export const DEFAULT_IDS = { usdc: "usdc", logs: "logs" };

/** The watcher that an operator's command is about. */
export interface StoredWatcher {
  id: string;
  store: DatabaseStore<unknown>;
  /** Missing until the watcher has reached its provider once. */
  checkpoint: Checkpoint | undefined;
  /** A watcher of logs has none. It is opened on first use, since that adds a view to the database. */
  readonly outbox: Outbox<unknown> | undefined;
}

const notFound = (message: string) => new CommandError(ExitCode.notFound, message);

export async function requireExisting(database: Database): Promise<void> {
  if (await database.exists()) return;
  throw notFound(`There is no database at ${database.name}. Use the watcher's DB_PATH or DATABASE_URL.`);
}

/** The ids that have run here. One that never reached its provider has left a note but no checkpoint. */
async function knownIds(store: DatabaseStore<unknown>, wanted: string | undefined): Promise<string[]> {
  const ids = new Set(await store.watcherIds());
  for (const id of wanted ? [wanted] : Object.values(DEFAULT_IDS)) {
    if (await readStatusNote(store.notes(id))) ids.add(id);
  }
  return [...ids];
}

function chooseId(ids: string[], wanted: string | undefined): string {
  if (wanted !== undefined) return wanted;
  if (ids.length === 0 || ids.includes(DEFAULT_IDS.usdc)) return DEFAULT_IDS.usdc;
  if (ids.length === 1) return ids[0] as string;
  throw new CommandError(ExitCode.usage, `This database has several watchers: ${ids.join(", ")}. Set WATCHER_ID.`);
}

/** By default a command needs a watcher that has run: an answer from a new, empty database would mislead. */
export interface Leniency {
  /** Go ahead before the watcher's first run, and say so. */
  beforeFirstRun?: boolean;
  /** Create the database if need be. Default: as `beforeFirstRun`. */
  create?: boolean;
}

export async function findWatcher(
  database: Database,
  { WATCHER_ID }: DatabaseConfig,
  { beforeFirstRun = false, create = beforeFirstRun }: Leniency = {},
): Promise<StoredWatcher> {
  if (!create) await requireExisting(database);
  const store = database.checkpointStore();
  const ids = await knownIds(store, WATCHER_ID);
  const id = chooseId(ids, WATCHER_ID);
  if (!ids.includes(id)) {
    const others = ids.length > 0 ? ` It has: ${ids.join(", ")}.` : "";
    const absent = `No watcher "${id}" has run on ${database.name} yet.${others}`;
    if (!beforeFirstRun) throw notFound(`${absent} Start it, or check DB_PATH, DATABASE_URL and WATCHER_ID.`);
    tell(`${absent} That is normal before its first start; otherwise check DB_PATH, DATABASE_URL and WATCHER_ID.`);
  }
  return load(database, store, id);
}

/** The watcher of WATCHER_ID or, without one, all that have run. */
export async function findWatchers(database: Database, config: DatabaseConfig): Promise<StoredWatcher[]> {
  await requireExisting(database);
  const store = database.checkpointStore();
  const ids = config.WATCHER_ID === undefined ? await knownIds(store, undefined) : [];
  return ids.length > 0
    ? Promise.all(ids.map((id) => load(database, store, id)))
    : [await findWatcher(database, config)];
}

const watchesLogs = ({ id, checkpoint }: Pick<StoredWatcher, "id" | "checkpoint">): boolean =>
  checkpoint ? "topics" in checkpoint.identity : id === DEFAULT_IDS.logs;

async function load(database: Database, store: DatabaseStore<unknown>, id: string): Promise<StoredWatcher> {
  const checkpoint = await store.session(id).load();
  let outbox: Outbox<unknown> | undefined;
  return {
    id,
    store,
    checkpoint,
    get outbox() {
      outbox ??= watchesLogs({ id, checkpoint }) ? undefined : database.outbox(id);
      return outbox;
    },
  };
}

export function requireTransfers(watcher: StoredWatcher): StoredWatcher {
  if (!watchesLogs(watcher)) return watcher;
  const message = `Watcher "${watcher.id}" prints logs, and this command is for one of transfers. Check WATCHER_ID.`;
  throw new CommandError(ExitCode.usage, message);
}

export const outboxOf = (watcher: StoredWatcher): Outbox<unknown> =>
  requireTransfers(watcher).outbox as Outbox<unknown>;
