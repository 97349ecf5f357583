// The prefix lets these tables live in a merchant's own database. Hashes and addresses are stored as bytes,
// which halves the rows; the views show them as text.
import { packedField } from "@chain-watcher/outbox/storage";
import { toHex } from "./sql.ts";

export const SCHEMA_VERSION = 2;

/** The tables that schema version 1 had too. */
export const WATCHER_TABLES = `
  -- The version has a table of its own, because user_version may be the merchant's.
  CREATE TABLE chain_watcher_schema (version INTEGER NOT NULL) STRICT;

  CREATE TABLE chain_watcher_watchers (
    key            INTEGER PRIMARY KEY,
    id             TEXT NOT NULL UNIQUE,
    checkpoint     TEXT,
    sequence       INTEGER NOT NULL DEFAULT 0,
    is_halted      INTEGER NOT NULL DEFAULT 0,
    message_count  INTEGER NOT NULL DEFAULT 0,
    pruned_through INTEGER NOT NULL DEFAULT -1
  ) STRICT;

  CREATE TABLE chain_watcher_addresses (
    watcher     INTEGER NOT NULL,
    version     INTEGER NOT NULL,
    address     BLOB NOT NULL,
    label       TEXT,
    first_block INTEGER,
    removed     INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (watcher, version),
    UNIQUE (watcher, address)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE chain_watcher_notes (
    watcher INTEGER NOT NULL,
    key     TEXT NOT NULL,
    value   TEXT NOT NULL,
    PRIMARY KEY (watcher, key)
  ) STRICT, WITHOUT ROWID;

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

const EVENT_ID = `chain_id || ':' || ${toHex("token")} || ':' || ${toHex(packedField("transactionHash"))} || ':'`;
const DIRECTION = "CASE direction WHEN 0 THEN 'incoming' WHEN 1 THEN 'outgoing' WHEN 2 THEN 'self' ELSE 'internal' END";

export const RECORD_TABLES = `
  CREATE TABLE chain_watcher_address_history (
    watcher     INTEGER NOT NULL,
    version     INTEGER NOT NULL,
    address     BLOB NOT NULL,
    label       TEXT,
    first_block INTEGER,
    removed     INTEGER NOT NULL,
    PRIMARY KEY (watcher, version)
  ) STRICT, WITHOUT ROWID;
  CREATE TRIGGER chain_watcher_keep_address_history AFTER UPDATE ON chain_watcher_addresses BEGIN
    INSERT INTO chain_watcher_address_history
    VALUES (old.watcher, old.version, old.address, old.label, old.first_block, old.removed);
  END;

  CREATE TABLE chain_watcher_memory (
    seq          INTEGER PRIMARY KEY,
    watcher      INTEGER NOT NULL,
    key          INTEGER NOT NULL,
    id_hash      BLOB NOT NULL,
    state        TEXT NOT NULL,
    block_number INTEGER NOT NULL,
    event        TEXT NOT NULL
  ) STRICT;
  CREATE UNIQUE INDEX chain_watcher_memory_by_key ON chain_watcher_memory (watcher, key, id_hash);
  CREATE INDEX chain_watcher_memory_by_state ON chain_watcher_memory (watcher, state, block_number);

  CREATE TABLE chain_watcher_assets (
    key      INTEGER PRIMARY KEY,
    chain_id INTEGER NOT NULL,
    token    BLOB, -- may be missing, for an asset with no contract
    decimals INTEGER NOT NULL,
    symbol   TEXT,
    is_usdc  INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE chain_watcher_records (
    seq             INTEGER PRIMARY KEY,
    watcher         INTEGER NOT NULL,
    key             INTEGER NOT NULL,
    block_number    INTEGER NOT NULL,
    standing        INTEGER NOT NULL DEFAULT 0,
    revision        INTEGER NOT NULL DEFAULT 0,
    asset           INTEGER NOT NULL,
    direction       INTEGER NOT NULL,
    log_index       INTEGER NOT NULL,
    block_timestamp INTEGER NOT NULL,
    packed          BLOB NOT NULL, -- transaction hash, block hash, sender, recipient
    amount_atomic   TEXT NOT NULL,
    id_tail         TEXT NOT NULL,
    label           TEXT,
    id_key          INTEGER,
    published_as    TEXT
  ) STRICT;
  CREATE INDEX chain_watcher_records_by_key ON chain_watcher_records (key);
  CREATE INDEX chain_watcher_records_by_id ON chain_watcher_records (id_key) WHERE id_key IS NOT NULL;
  CREATE INDEX chain_watcher_records_by_block ON chain_watcher_records (watcher, block_number);

  CREATE TABLE chain_watcher_webhooks (
    seq         INTEGER PRIMARY KEY,
    watcher     INTEGER NOT NULL,
    transfer    INTEGER NOT NULL,
    kind        INTEGER NOT NULL DEFAULT 0,
    version     INTEGER NOT NULL,
    revision    INTEGER NOT NULL DEFAULT 0,
    state       INTEGER NOT NULL DEFAULT 0,
    held        INTEGER NOT NULL DEFAULT 0,
    seen        INTEGER NOT NULL DEFAULT 0,
    attempts    INTEGER NOT NULL DEFAULT 0,
    due_at      INTEGER NOT NULL DEFAULT 0,
    tried_at    INTEGER,
    unproven_at INTEGER,
    snapshot    TEXT
  ) STRICT;
  CREATE INDEX chain_watcher_webhooks_by_transfer ON chain_watcher_webhooks (transfer);
  CREATE INDEX chain_watcher_webhooks_open ON chain_watcher_webhooks (watcher, held, state, due_at) WHERE state <> 1;
  CREATE INDEX chain_watcher_webhooks_unproven ON chain_watcher_webhooks (watcher, state, due_at)
    WHERE unproven_at IS NOT NULL;

  CREATE VIEW chain_watcher_transfers AS
  SELECT
    (SELECT id FROM chain_watcher_watchers WHERE key = watcher) AS watcher_id,
    iif(id_key IS NULL, ${EVENT_ID} || id_tail, substr(id_tail, 2)) AS transfer_id,
    ${EVENT_ID} || coalesce(published_as, log_index) AS event_id,
    CASE standing WHEN 0 THEN 'on-chain' WHEN 1 THEN 'undecided' ELSE 'reverted' END AS standing,
    ${DIRECTION} AS direction,
    ${toHex(packedField("from"))} AS from_address,
    ${toHex(packedField("to"))} AS to_address,
    iif(standing = 0, amount_atomic, '0') AS amount_atomic,
    iif(standing = 0, NULL, amount_atomic) AS reverted_amount_atomic,
    decimals,
    symbol,
    label,
    chain_id,
    ${toHex("token")} AS token,
    ${toHex(packedField("transactionHash"))} AS transaction_hash,
    log_index,
    block_number,
    datetime(block_timestamp, 'unixepoch') AS block_time
  FROM chain_watcher_records JOIN chain_watcher_assets a ON a.key = asset;
`;

/** A merchant may well want a table of this name, so only a file that is the store's alone gets it. */
export const TRANSFERS_VIEW = "CREATE VIEW transfers AS SELECT * FROM chain_watcher_transfers";

/** A correction shows the transfer as it tells it. */
const told = (column: string, field: string) =>
  `coalesce(iif(kind > 0, json_extract(snapshot, '$.${field}'), NULL), ${column})`;

/** Only an outbox creates it, and a merchant's own `outbox` is left alone. */
export const OUTBOX_VIEW = `
  CREATE VIEW IF NOT EXISTS outbox AS
  SELECT
    m.seq,
    (SELECT id FROM chain_watcher_watchers WHERE key = m.watcher) AS watcher_id,
    ${EVENT_ID} || coalesce(published_as, log_index)
      || iif(m.revision > 0, ':r' || m.revision, '') || iif(kind = 3, ':finalized', '') AS event_id,
    'transfer' || CASE kind WHEN 0 THEN '' WHEN 1 THEN '.reverted' WHEN 2 THEN '.restored' ELSE '.finalized' END AS type,
    m.revision,
    CASE WHEN state = 1 THEN 'delivered' WHEN held THEN 'held' WHEN state = 2 THEN 'dead' ELSE 'pending' END AS state,
    attempts,
    iif(state = 0 AND NOT held, max(datetime(due_at / 1000, 'unixepoch'), datetime('now')), NULL) AS next_attempt_at,
    ${DIRECTION} AS direction,
    ${toHex(packedField("from"))} AS from_address,
    ${toHex(packedField("to"))} AS to_address,
    ${told("amount_atomic", "amountAtomic")} AS amount_atomic,
    label,
    ${toHex("token")} AS token,
    ${toHex(packedField("transactionHash"))} AS transaction_hash,
    ${told("block_number", "blockNumber")} AS block_number,
    datetime(${told("block_timestamp", "blockTimestamp")}, 'unixepoch') AS block_time
  FROM chain_watcher_webhooks m JOIN chain_watcher_records t ON t.seq = transfer JOIN chain_watcher_assets a ON a.key = asset
`;
