import Sqlite from "better-sqlite3";
import { usdcAddress } from "chain-watcher";
import { postgresOutbox } from "chain-watcher/postgres";
import { sqliteOutbox } from "chain-watcher/sqlite";
import { testAddress } from "chain-watcher/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { renderBody } from "../../packages/outbox/src/storage/index.ts";
import { adopt } from "../../packages/postgres/src/adopt.ts";
import { FileLock } from "../../packages/sqlite/src/file-lock.ts";
import { moveFile } from "../../packages/sqlite/src/files.ts";
import { collect } from "../../packages/testing/src/contract/check.ts";
import { DrivenOutbox, found, orphaned, reverted } from "../../packages/testing/src/contract/driven-outbox.ts";
import { sampleTransfer } from "../../packages/testing/src/contract/samples.ts";
import { noPostgres, openPool, queryOnce, usePostgres } from "../support/postgres.ts";
import { startNode } from "../support/process.ts";
import { releasedDatabase, releasedFile, reportOf } from "./fixtures.ts";

const plain = (value) =>
  JSON.parse(JSON.stringify(value, (_, each) => (typeof each === "bigint" ? String(each) : each)));

function connect(path) {
  const db = new Sqlite(path);
  onTestFinished(() => db.close());
  return db;
}

function inSqlite(path) {
  function open(id) {
    const outbox = sqliteOutbox({ path, id });
    onTestFinished(outbox.close);
    return outbox;
  }
  return { open, select: (columns, view) => connect(path).prepare(`SELECT ${columns} FROM ${view}`).all() };
}

function inPostgres(url) {
  const pool = openPool(url);
  const select = (columns, view) => queryOnce(url, `SELECT ${columns} FROM chain_watcher.${view}`);
  return { pool, open: (id) => postgresOutbox({ pool, id }), select };
}

/** `setUp` resolves to a database that holds what the release wrote to one of `kind`. */
function carriesOver(kind, setUp) {
  const { watchers, bodies } = reportOf(kind);

  test.for(Object.keys(watchers))("keeps all that watcher %s had", async (id) => {
    const [outbox, was] = [(await setUp()).open(id), watchers[id]];
    const { unverified: _unverified, events, ...checkpoint } = was.checkpoint;
    expect(await outbox.load(id)).toMatchObject({
      ...checkpoint,
      version: 2,
      book: { version: was.backfilledVersion, retired: was.addresses.at(-1)?.version ?? 0, marks: [] },
      events: events.map((event) => ({ ...event, state: "handled" })),
    });
    expect(await outbox.session(id).findEvents({ states: ["handled"] })).toHaveLength(events.length);
    const byId = (entries) => Object.fromEntries(entries.map((entry) => [entry.eventId, entry]));
    expect(byId(await collect(outbox.list()))).toMatchObject(byId(was.entries));
    const baselines = await outbox.books.loadBaselines(usdcAddress(8453), ["shop", "till"].map(testAddress));
    expect(
      plain({
        counts: await outbox.counts(),
        secret: await outbox.secret(),
        addresses: await outbox.addressBook(id).storage.changesSince(0, 100),
        baselines,
      }),
    ).toEqual({
      counts: was.counts,
      secret: was.secret,
      addresses: was.addresses.map((entry) => ({ ...entry, superseded: false })),
      baselines: was.baselines,
    });
    // A handler's transfers were not recorded, and must not count as missing.
    expect(await outbox.books.prunedThrough()).toBe(id === "handler" ? checkpoint.blockNumber : was.prunedThrough);
  });

  test.for(["usdc", "token"])(
    "sends watcher %s's attempted messages byte for byte, and others with a transferId",
    async (id) => {
      const driven = await DrivenOutbox.open((await setUp()).open, onTestFinished, id);
      const { entries } = watchers[id];
      for (const { eventId } of entries) await driven.outbox.resend(eventId);
      await driven.outbox.requeueAll();
      const sent = (await driven.claim()).map(renderBody);
      const [attempted, fresh] = [true, false].map((was) =>
        sent.filter((body) => JSON.parse(body).eventId in bodies === was),
      );
      expect(attempted).toEqual(attempted.map((body) => bodies[JSON.parse(body).eventId]));
      expect([attempted.length, fresh.length]).toEqual(id === "usdc" ? [9, 1] : [1, 0]);
      for (const body of fresh)
        expect(JSON.parse(body)).toMatchObject({ transferId: expect.any(String), symbol: "USDC" });
    },
  );

  test("goes on with each transfer's life, and adds up", async () => {
    const { open, select } = await setUp();
    const driven = await DrivenOutbox.open(open, onTestFinished, "usdc");
    const listed = await collect(driven.outbox.transfers("usdc").list());
    const transfer = (amount) => {
      const { transferId, ...rest } = listed.find((entry) => entry.transfer.amountAtomic === amount).transfer;
      return { ...rest, eventId: transferId };
    };
    const remembered = watchers.usdc.checkpoint.events.map(({ id }) => id);
    expect(remembered).toContain(transfer("9").eventId);
    const pruned = JSON.parse(Object.values(bodies)[0]);
    const prunedAgain = {
      ...transfer("2"),
      ...pruned,
      eventId: transfer("2").eventId.replace(transfer("2").transactionHash, pruned.transactionHash),
    };

    await driven.deliver();
    await driven.change(
      orphaned(transfer("5")),
      reverted(transfer("5")),
      found(transfer("7"), 2),
      found(transfer("10"), 2),
    );
    await driven.commit([prunedAgain, transfer("2"), sampleTransfer(100)]);
    expect(
      (await driven.claim())
        .map(({ kind, revision, record }) => `${kind} ${revision} ${record.transfer.amountAtomic}`)
        .sort(),
    ).toEqual(["transfer 0 10", "transfer 0 100", "transfer.restored 2 7", "transfer.reverted 3 5"]);
    const [{ total }] = await select(
      "sum(amount_atomic) AS total",
      "transfers WHERE watcher_id = 'usdc' AND direction = 'incoming'",
    );
    expect(Number(total)).toBe(2 + 3 + 6 + 7 + 8 + 9 + 10 + 11 + 100);
  });
}

async function expectSameView({ open, select }, kind) {
  await open("usdc").counts();
  const timeless = (rows) => rows.map((row) => ({ ...row, next_attempt_at: row.next_attempt_at !== null }));
  const [now, was] = [plain(await select("*", "outbox ORDER BY seq")), reportOf(kind).view];
  expect(timeless(now)).toEqual(timeless(was));
  expect(Object.keys(now[0])).toEqual(Object.keys(was[0]));
}

/** One statement of each kind that release 0.1.0 writes with. */
const oldWrites = (prefix) => [
  `UPDATE ${prefix}watchers SET checkpoint = '{}', sequence = 0, halted = halted`,
  `UPDATE ${prefix}addresses SET label = NULL, from_block = NULL`,
  `DELETE FROM ${prefix}events`,
  `UPDATE ${prefix}messages SET state = 1`,
];

describe("a SQLite file of version 1", () => {
  carriesOver("sqlite", () => inSqlite(releasedFile()));

  test("keeps its outbox view", () => expectSameView(inSqlite(releasedFile()), "sqlite"));

  test("gets the schema of a new file, on which the release can write nothing", () => {
    const [upgraded, fresh] = [releasedFile(), `${releasedFile()}.new`].map((path) => {
      sqliteOutbox({ path }).close();
      return connect(path);
    });
    const shape = "SELECT s.name, c.* FROM sqlite_schema s LEFT JOIN pragma_table_info(s.name) c ORDER BY 1, 2";
    expect(upgraded.prepare(shape).all()).toEqual(fresh.prepare(shape).all());
    for (const write of oldWrites("chain_watcher_")) expect(() => upgraded.exec(write)).toThrow(/no such/);
  });

  test("is left alone while the release runs on it", () => {
    const path = releasedFile();
    const lock = new FileLock({ db: connect(path), read: (task) => task() }, "send", "token");
    lock.acquire();
    expect(() => sqliteOutbox({ path })).toThrow(expect.objectContaining({ code: "ALREADY_RUNNING" }));
    lock.release();
    expect(connect(path).prepare("SELECT version FROM chain_watcher_schema").pluck().get()).toBe(1);
  });

  test("reports its progress, and loses nothing to a kill in the middle", async () => {
    const path = releasedFile();
    const db = connect(path);
    db.exec("UPDATE chain_watcher_messages SET seq = seq + 100000 WHERE seq > 8"); // so that it takes several steps
    const program = `
      import { sqliteOutbox } from "chain-watcher/sqlite";
      let now = 0;
      performance.now = () => (now += 1000);
      sqliteOutbox({ path: process.argv[1], logger: { warn: ({ percent }) => percent > 50 && process.kill(process.pid, "SIGKILL") } });`;
    expect((await startNode(["--input-type=module", "-e", program, path]).exited).code).toBe("SIGKILL");
    expect(db.prepare("SELECT version FROM chain_watcher_schema").pluck().get()).toBe(1);
    expect(await collect(inSqlite(path).open("usdc").list())).toMatchObject(reportOf("sqlite").watchers.usdc.entries);
  });
});

describe.skipIf(noPostgres)("on PostgreSQL", () => {
  const server = usePostgres();

  describe("a schema of version 1", () => {
    carriesOver("postgres", async () => inPostgres(await releasedDatabase(server)));

    test("keeps its outbox view, and the merchant's views of that", async () => {
      const url = await releasedDatabase(server);
      await queryOnce(url, "CREATE VIEW mine AS SELECT event_id FROM chain_watcher.outbox");
      await expectSameView(inPostgres(url), "postgres");
      expect(await queryOnce(url, "TABLE mine")).toHaveLength(reportOf("postgres").view.length);
    });

    test("is upgraded once by many replicas, to the schema of a new one, on which the release can write nothing", async () => {
      const urls = [await releasedDatabase(server), await server.createDatabase()];
      await queryOnce(
        urls[0],
        "UPDATE chain_watcher.watchers SET leader = gen_random_uuid(), leader_until = 'infinity'",
      );
      await Promise.all([...urls, ...urls, ...urls].map((url) => inPostgres(url).open("usdc").counts()));
      const shape = `
        SELECT concat_ws(' ', table_name, column_name, data_type, is_nullable, column_default) FROM information_schema.columns
        WHERE table_schema = 'chain_watcher' UNION SELECT indexdef FROM pg_indexes WHERE schemaname = 'chain_watcher' ORDER BY 1`;
      expect(await queryOnce(urls[0], shape)).toEqual(await queryOnce(urls[1], shape));
      for (const write of [...oldWrites("chain_watcher."), "UPDATE chain_watcher.watchers SET leader_until = now()"]) {
        await expect(queryOnce(urls[0], write)).rejects.toThrow("does not exist");
      }
      await DrivenOutbox.open(inPostgres(urls[0]).open, onTestFinished, "usdc"); // the old leader's lease is void
    });

    test("stays as it was if the upgrade fails at its last step", async () => {
      const url = await releasedDatabase(server);
      await queryOnce(url, "CREATE VIEW in_the_way AS SELECT FROM chain_watcher.events");
      const outbox = inPostgres(url).open("usdc");
      await expect(outbox.counts()).rejects.toThrow("other objects depend");
      expect(await queryOnce(url, "SELECT halted FROM chain_watcher.watchers")).toHaveLength(3);
      await queryOnce(url, "DROP VIEW in_the_way");
      expect(await outbox.counts()).toEqual(reportOf("postgres").watchers.usdc.counts);
    });
  });

  describe("a SQLite file that was moved here", () => {
    const move = (path, pool, spoil = (watchers) => watchers) =>
      moveFile(path, {}, (watchers, beforeCommit) => adopt({ pool }, spoil(watchers), { progress() {}, beforeCommit }));

    carriesOver("sqlite", async () => {
      const target = inPostgres(await server.createDatabase());
      await move(releasedFile(), target.pool);
      return target;
    });

    test("brings each address's earlier changes", async () => {
      const [path, target] = [releasedFile(), inPostgres(await server.createDatabase())];
      const [book, address] = [inSqlite(path).open("usdc").addressBook("usdc"), testAddress("reused")];
      for (const label of ["first", "second"]) {
        await book.add(address, { label });
        await book.remove(address);
      }
      const changes = await book.storage.changesSince(0, 100);
      await move(path, target.pool);
      expect(changes.filter(({ superseded }) => superseded)).toHaveLength(3);
      expect(await target.open("usdc").addressBook("usdc").storage.changesSince(0, 100)).toEqual(changes);
    });

    test("can no longer be opened, or written by a process that had it open", async () => {
      const [path, { pool }] = [releasedFile(), inPostgres(await server.createDatabase())];
      const book = inSqlite(path).open("usdc").addressBook("usdc");
      await move(path, pool);
      await expect(book.add(testAddress("new"))).rejects.toThrow("moved to PostgreSQL");
      expect(() => sqliteOutbox({ path })).toThrow("moved to PostgreSQL");
      await expect(move(path, pool)).rejects.toThrow("already");
    });

    test("stays where it is while it runs, or if the counts differ", async () => {
      const [path, { pool, open }] = [releasedFile(), inPostgres(await server.createDatabase())];
      const session = inSqlite(path).open("usdc").session("usdc");
      session.acquire();
      await expect(move(path, pool)).rejects.toMatchObject({ code: "ALREADY_RUNNING" });
      session.release();
      const losing = (watchers) => watchers.map((watcher) => ({ ...watcher, tombstones: [] }));
      await expect(move(path, pool, losing)).rejects.toThrow("1 tombstones, but 0 arrived");
      expect([await open("usdc").watcherIds(), inSqlite(path).open("usdc").watcherIds()]).toEqual([
        [],
        ["handler", "token", "usdc"],
      ]);
    });
  });
});
