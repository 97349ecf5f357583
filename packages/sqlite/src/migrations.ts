import { ChainWatcherError } from "@chain-watcher/core";
import type { Database } from "better-sqlite3";
import { packedSql } from "./sql.ts";

// The prefix lets these tables live in a merchant's own database. Hashes and addresses are stored as bytes,
// which halves the rows; the `outbox` view shows them as text.
const VERSION_1 = `
  CREATE TABLE chain_watcher_watchers (
    key                INTEGER PRIMARY KEY,
    id                 TEXT NOT NULL UNIQUE,
    checkpoint         TEXT,
    sequence           INTEGER NOT NULL DEFAULT 0,
    halted             INTEGER NOT NULL DEFAULT 0,
    message_count      INTEGER NOT NULL DEFAULT 0,
    pruned_through     INTEGER NOT NULL DEFAULT -1,
    backfilled_version INTEGER NOT NULL DEFAULT 0
  ) STRICT;

  CREATE TABLE chain_watcher_events (
    watcher INTEGER NOT NULL,
    id      TEXT NOT NULL,
    event   TEXT NOT NULL,
    UNIQUE (watcher, id)
  ) STRICT;

  CREATE TABLE chain_watcher_addresses (
    watcher    INTEGER NOT NULL,
    version    INTEGER NOT NULL,
    address    BLOB NOT NULL,
    label      TEXT,
    from_block INTEGER,
    removed    INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (watcher, version),
    UNIQUE (watcher, address)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE chain_watcher_notes (
    watcher INTEGER NOT NULL,
    key     TEXT NOT NULL,
    value   TEXT NOT NULL,
    PRIMARY KEY (watcher, key)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE chain_watcher_messages (
    seq              INTEGER PRIMARY KEY,
    watcher          INTEGER NOT NULL,
    state            INTEGER NOT NULL DEFAULT 0,
    held             INTEGER NOT NULL DEFAULT 0,
    seen             INTEGER NOT NULL DEFAULT 0,
    attempts         INTEGER NOT NULL DEFAULT 0,
    due_at           INTEGER NOT NULL,
    standing         INTEGER NOT NULL DEFAULT 0,
    revision         INTEGER NOT NULL,
    lookup_key       INTEGER NOT NULL,
    id_tail          TEXT NOT NULL,
    published_index  INTEGER NOT NULL,
    suffix           INTEGER NOT NULL,
    chain_id         INTEGER NOT NULL,
    decimals         INTEGER,
    packed           BLOB NOT NULL, -- token, transaction hash, block hash, sender, recipient
    log_index        INTEGER NOT NULL,
    block_number     INTEGER NOT NULL,
    block_timestamp  INTEGER NOT NULL,
    direction        INTEGER NOT NULL,
    amount_atomic    TEXT NOT NULL,
    label            TEXT,
    frozen_body      TEXT
  ) STRICT;
  CREATE INDEX chain_watcher_messages_by_key ON chain_watcher_messages (lookup_key);
  CREATE INDEX chain_watcher_messages_by_block ON chain_watcher_messages (watcher, block_number);
  CREATE INDEX chain_watcher_messages_open ON chain_watcher_messages (watcher, held, state, due_at) WHERE state <> 1;

  CREATE TABLE chain_watcher_tombstones (
    watcher INTEGER NOT NULL,
    id_hash BLOB NOT NULL,
    PRIMARY KEY (watcher, id_hash)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE chain_watcher_baselines (
    watcher      INTEGER NOT NULL,
    token        BLOB NOT NULL,
    address      BLOB NOT NULL,
    version      INTEGER NOT NULL,
    block_number INTEGER NOT NULL,
    block_hash   BLOB NOT NULL,
    balance      TEXT NOT NULL,
    since        INTEGER NOT NULL,
    PRIMARY KEY (watcher, token, address)
  ) STRICT, WITHOUT ROWID;
`;

/** Migration `n` takes the schema from version `n` to `n + 1`. A released one is never edited. */
const MIGRATIONS = [VERSION_1];

/** For operators. Only an outbox creates it, and a merchant's own `outbox` is left alone. */
export const OUTBOX_VIEW = `
  CREATE VIEW IF NOT EXISTS outbox AS
  SELECT
    seq,
    (SELECT id FROM chain_watcher_watchers WHERE key = watcher) AS watcher_id,
    chain_id || ':0x' || lower(hex(${packedSql("token")})) || ':0x' || lower(hex(${packedSql("transactionHash")})) || ':' || published_index
      || iif(suffix > 0, '-' || suffix, '') || iif(revision > 0, ':r' || revision, '') AS event_id,
    CASE WHEN revision = 0 THEN 'transfer' WHEN revision % 2 THEN 'transfer.reverted' ELSE 'transfer.restored' END AS type,
    revision,
    CASE WHEN state = 1 THEN 'delivered' WHEN held THEN 'held' WHEN state = 2 THEN 'dead' ELSE 'pending' END AS state,
    attempts,
    iif(state = 0 AND NOT held, datetime(due_at / 1000, 'unixepoch'), NULL) AS next_attempt_at,
    CASE direction WHEN 0 THEN 'incoming' WHEN 1 THEN 'outgoing' WHEN 2 THEN 'self' ELSE 'internal' END AS direction,
    '0x' || lower(hex(${packedSql("from")})) AS from_address,
    '0x' || lower(hex(${packedSql("to")})) AS to_address,
    amount_atomic,
    label,
    '0x' || lower(hex(${packedSql("token")})) AS token,
    '0x' || lower(hex(${packedSql("transactionHash")})) AS transaction_hash,
    block_number,
    datetime(block_timestamp, 'unixepoch') AS block_time
  FROM chain_watcher_messages
`;

/** The version has a table of its own, because `user_version` may be the merchant's. */
function versionOf(db: Database): number {
  if (!db.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'chain_watcher_schema'").get()) return 0;
  const version = Number(db.prepare("SELECT version FROM chain_watcher_schema").pluck().get());
  if (version <= MIGRATIONS.length) return version;
  const message = `The database has schema version ${version}, but this chain-watcher knows only up to ${MIGRATIONS.length}. Upgrade chain-watcher.`;
  throw new ChainWatcherError("STORE_UNUSABLE", message);
}

export function migrate(db: Database): void {
  if (versionOf(db) === MIGRATIONS.length) return;
  db.transaction(() => {
    // Read again under the write lock: another process may have got here first.
    for (const migration of MIGRATIONS.slice(versionOf(db))) db.exec(migration);
    db.exec(`
      CREATE TABLE IF NOT EXISTS chain_watcher_schema (version INTEGER NOT NULL) STRICT;
      DELETE FROM chain_watcher_schema;
      INSERT INTO chain_watcher_schema VALUES (${MIGRATIONS.length});
    `);
  }).immediate();
}
