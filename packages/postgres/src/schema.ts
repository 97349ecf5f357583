// Hashes and addresses are stored as bytes, which halves the rows; the `outbox` view shows them as text.
// The widest fixed columns come first, so that none is padded.
const version1 = (schema: string) => `
  CREATE TABLE ${schema}.watchers (
    key            integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id             text NOT NULL UNIQUE,
    checkpoint     json,
    sequence       bigint NOT NULL DEFAULT 0,
    halted         boolean NOT NULL DEFAULT false,
    message_count  bigint NOT NULL DEFAULT 0,
    pruned_through bigint NOT NULL DEFAULT -1,
    leader         uuid,
    leader_until   timestamptz NOT NULL DEFAULT '-infinity'
  );

  CREATE TABLE ${schema}.events (
    position bigint GENERATED ALWAYS AS IDENTITY,
    watcher  integer NOT NULL,
    id_hash  bytea NOT NULL,
    event    json NOT NULL,
    PRIMARY KEY (watcher, id_hash)
  );

  CREATE TABLE ${schema}.address_books (
    watcher            integer PRIMARY KEY,
    version            bigint NOT NULL DEFAULT 0,
    backfilled_version bigint NOT NULL DEFAULT 0
  );

  CREATE TABLE ${schema}.addresses (
    version    bigint NOT NULL,
    from_block bigint,
    watcher    integer NOT NULL,
    removed    boolean NOT NULL DEFAULT false,
    address    bytea NOT NULL,
    label      text,
    PRIMARY KEY (address, watcher)
  );
  CREATE INDEX addresses_by_version ON ${schema}.addresses (watcher, version);

  CREATE TABLE ${schema}.notes (
    watcher integer NOT NULL,
    key     text NOT NULL,
    value   text NOT NULL,
    PRIMARY KEY (watcher, key)
  );

  -- Claims slow down as dead index entries pile up, so vacuum must not wait for a fifth of a table that only grows.
  CREATE TABLE ${schema}.messages (
    seq              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    due_at           timestamptz NOT NULL DEFAULT statement_timestamp(),
    claimed_until    timestamptz,
    chain_id         bigint NOT NULL,
    block_number     bigint NOT NULL,
    block_timestamp  bigint NOT NULL,
    log_index        bigint NOT NULL,
    published_index  bigint NOT NULL,
    watcher          integer NOT NULL,
    lookup_key       integer NOT NULL,
    revision         integer NOT NULL,
    suffix           integer NOT NULL,
    attempts         integer NOT NULL DEFAULT 0,
    state            smallint NOT NULL DEFAULT 0,
    held             smallint NOT NULL,
    seen             smallint NOT NULL DEFAULT 0,
    standing         smallint NOT NULL DEFAULT 0,
    direction        smallint NOT NULL,
    decimals         smallint,
    claimed_by       uuid,
    token            bytea NOT NULL,
    transaction_hash bytea NOT NULL,
    block_hash       bytea NOT NULL,
    sender           bytea NOT NULL,
    recipient        bytea NOT NULL,
    id_tail          text NOT NULL,
    amount_atomic    text NOT NULL,
    label            text,
    frozen_body      text
  ) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 100000, vacuum_index_cleanup = on);
  CREATE INDEX messages_by_key ON ${schema}.messages (lookup_key);
  CREATE INDEX messages_by_block ON ${schema}.messages (watcher, block_number, seq) WHERE revision = 0;
  CREATE INDEX messages_open ON ${schema}.messages (watcher, held, state, due_at, seq) WHERE state <> 1;

  CREATE TABLE ${schema}.tombstones (
    watcher integer NOT NULL,
    id_hash bytea NOT NULL,
    PRIMARY KEY (watcher, id_hash)
  );

  CREATE TABLE ${schema}.baselines (
    version      bigint NOT NULL,
    block_number bigint NOT NULL,
    since        bigint NOT NULL,
    watcher      integer NOT NULL,
    token        bytea NOT NULL,
    address      bytea NOT NULL,
    block_hash   bytea NOT NULL,
    balance      numeric NOT NULL,
    PRIMARY KEY (watcher, token, address)
  );

  CREATE VIEW ${schema}.outbox AS
  SELECT
    seq,
    watchers.id AS watcher_id,
    concat(chain_id, ':0x', encode(token, 'hex'), ':0x', encode(transaction_hash, 'hex'), ':', published_index,
      '-' || nullif(suffix, 0), ':r' || nullif(revision, 0)) AS event_id,
    CASE WHEN revision = 0 THEN 'transfer' WHEN revision % 2 = 1 THEN 'transfer.reverted' ELSE 'transfer.restored' END AS type,
    revision,
    CASE WHEN state = 1 THEN 'delivered' WHEN held = 1 THEN 'held' WHEN state = 2 THEN 'dead' ELSE 'pending' END AS state,
    attempts,
    CASE WHEN state = 0 AND held = 0 THEN due_at END AS next_attempt_at,
    (ARRAY['incoming', 'outgoing', 'self', 'internal'])[direction + 1] AS direction,
    '0x' || encode(sender, 'hex') AS from_address,
    '0x' || encode(recipient, 'hex') AS to_address,
    amount_atomic::numeric,
    label,
    '0x' || encode(token, 'hex') AS token,
    '0x' || encode(transaction_hash, 'hex') AS transaction_hash,
    block_number,
    to_timestamp(block_timestamp) AS block_time
  FROM ${schema}.messages JOIN ${schema}.watchers ON key = watcher;
`;

/** Migration `n` takes the quoted schema from version `n` to `n + 1`. A released one is never edited. */
export const MIGRATIONS = [version1];
