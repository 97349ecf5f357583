import { State } from "@chain-watcher/outbox";
import { postgresOutbox } from "chain-watcher/postgres";
import { describe, expect, onTestFinished, test } from "vitest";
import { noPostgres, openPool, usePostgres } from "../../../test/support/postgres.ts";
import { amountsOf, DrivenOutbox } from "../../testing/src/contract/driven-outbox.ts";
import { FIRST_BLOCK, sampleTransfer, sampleTransfers, TOKEN, upTo } from "../../testing/src/contract/samples.ts";

const delivered = (rows) => rows.map(({ seq }) => ({ seq, state: State.delivered, attempts: 1, delayMs: 0 }));

describe.skipIf(noPostgres)("the queue", () => {
  const server = usePostgres();

  async function setUp({ max, leaseMs = 3_600_000 } = {}) {
    const pool = openPool(await server.createDatabase(), { max });
    const driven = await DrivenOutbox.open((id) => postgresOutbox({ pool, id, leaseMs }), onTestFinished);
    const lapse = () =>
      pool.query("UPDATE chain_watcher.messages SET claimed_until = now() WHERE claimed_by IS NOT NULL");
    return { pool, driven, lapse, rival: await driven.outbox.feed.openQueue() };
  }

  test("passes a lapsed claim to another sender, and then ignores the first one's result", async () => {
    const { driven, rival, lapse } = await setUp();
    await driven.commit(sampleTransfers(1));
    const rows = await driven.claim();
    await lapse();
    expect(await driven.claim()).toEqual([]);
    expect(amountsOf((await rival.exchange([], 1)).claimed)).toEqual([1]);
    await rival.exchange(delivered(rows), 0);
    await driven.settle(rows, State.dead);
    expect(await driven.summary()).toEqual(["transfer 1 delivered"]);
  });

  test("renews a claim for as long as the sender keeps asking", async () => {
    const { pool, driven } = await setUp({ leaseMs: 1_000 });
    await driven.commit(sampleTransfers(1));
    await driven.claim();
    const expiry = async () => (await pool.query("SELECT claimed_until FROM chain_watcher.messages")).rows;
    const first = await expiry();
    await expect.poll(() => driven.claim(0).then(expiry)).not.toEqual(first);
  });

  test("finds a message that became free behind the last claim", async () => {
    const { driven, rival, lapse } = await setUp();
    await driven.commit(sampleTransfers(3));
    await rival.exchange([], 1);
    await driven.claim(1);
    await lapse();
    expect(amountsOf(await driven.claim(2))).toEqual([1, 3]);
  });

  test("tells the receiver of a revert if a claim commits while the revert waits for the row", async () => {
    const { pool, driven } = await setUp();
    await driven.commit(sampleTransfers(1));
    const sender = await pool.connect();
    await sender.query("BEGIN; UPDATE chain_watcher.messages SET seen = 1");
    const reverting = driven.commit([], { reverted: [sampleTransfer(1).eventId] });
    await expect.poll(async () => (await pool.query("SELECT FROM pg_locks WHERE NOT granted")).rowCount).toBe(1);
    await sender.query("COMMIT").finally(() => sender.release());
    await reverting;
    expect(await driven.summary()).toEqual(["transfer 1 held", "transfer.reverted 1 pending"]);
  });

  test("refuses a transfer whose hashes would shift those of the others", async () => {
    const { driven } = await setUp();
    await expect(driven.commit([sampleTransfer(1, { blockHash: "0x12" }), sampleTransfer(2)])).rejects.toThrow(
      "malformed",
    );
  });

  const ROWS = 20_000;
  const FILL = (state) => `
    INSERT INTO chain_watcher.messages (watcher, state, lookup_key, block_number, chain_id, block_timestamp, log_index,
      published_index, revision, suffix, held, direction, token, transaction_hash, block_hash, sender, recipient,
      id_tail, amount_atomic)
    SELECT 1, ${state}, n, n, 1, 0, 0, 0, 0, 0, 0, 0, '', '', '', '', '', '', '0' FROM generate_series(1, ${ROWS}) n`;
  const ANALYZE = "ANALYZE chain_watcher.messages";

  test.each([
    ["missing", [FILL(State.delivered), FILL(State.pending)]],
    ["from before the backlog", [FILL(State.delivered), ANALYZE, FILL(State.pending)]],
    ["from when the table was empty", [ANALYZE, FILL(State.delivered), FILL(State.pending)]],
    ["current", [FILL(State.delivered), FILL(State.pending), ANALYZE]],
  ])("reads only the rows it needs when statistics are %s", async (_statistics, steps) => {
    const { pool, driven } = await setUp({ max: 1 });
    const { outbox, queue } = driven;
    await pool.query(["ALTER TABLE chain_watcher.messages SET (autovacuum_enabled = off)", ...steps].join(";"));
    async function rowsRead() {
      await pool.query("SELECT pg_stat_force_next_flush()");
      const total = `SELECT seq_tup_read + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes WHERE relid = t.relid) AS n
        FROM pg_stat_user_tables t WHERE relname = 'messages'`;
      return Number((await pool.query(total)).rows[0].n);
    }
    const { transactionHash, eventId } = sampleTransfer(1);
    const operations = {
      commit: () => driven.commit(sampleTransfers(100)),
      correct: () => driven.commit([], { orphaned: upTo(100).map((n) => sampleTransfer(n).eventId) }),
      deliver: async () => queue.exchange(delivered(await driven.claim(100)), 100),
      resend: async () => outbox.resend((await driven.entries({ transactionHash }))[0].eventId),
      requeue: () => outbox.requeue(eventId).then(outbox.requeueAll),
      listDead: () => driven.entries({ state: "dead" }),
      findPending: () => driven.entries({ transactionHash, state: "pending" }),
      listNewest: () => outbox.list()[Symbol.asyncIterator]().next(),
      books: () => outbox.books.transfers(TOKEN, { from: 100, to: FIRST_BLOCK })[Symbol.asyncIterator]().next(),
    };
    for (const [name, operation] of Object.entries(operations)) {
      const before = await rowsRead();
      await operation();
      expect.soft((await rowsRead()) - before, name).toBeLessThan(ROWS / 4);
    }
  });
});
