import { describe, expect, onTestFinished, test } from "vitest";
import { noPgBouncer, noPostgres, queryOnce, startPgBouncer, usePostgres } from "../support/postgres.ts";
import { startScript } from "../support/process.ts";
import { serveReceiver } from "../support/receiver.ts";
import { openShop } from "./shop.ts";

const SHORT_LEASE = { leaseMs: 1_000 };
const lastLine = ({ stdout }) => stdout.trim().split("\n").at(-1);

describe.skipIf(noPostgres)("replicas", () => {
  const server = usePostgres();

  async function setUp(route = (url) => url) {
    const [shop, receiver] = [await openShop(server), await serveReceiver()];
    const node = await shop.chain.provider.serve();
    onTestFinished(node.close);
    const job = {
      databaseUrl: await route(shop.databaseUrl),
      rpcUrl: node.url,
      url: receiver.url,
      secret: receiver.secret,
      shop: shop.address,
      startBlock: shop.startBlock,
    };
    async function start(options = {}) {
      const replica = startScript("test/postgres/replica.ts", [JSON.stringify({ ...job, ...options })]);
      await expect.poll(() => replica.stdout).not.toBe("");
      return replica;
    }
    return { shop, receiver, start };
  }

  test("that start together elect one scanner, and send nothing twice", async () => {
    const { shop, receiver, start } = await setUp();
    const replicas = await Promise.all([start(), start(), start()]);
    shop.pay(1_500);
    await shop.settled(receiver.accepted);

    const undelivered = "SELECT FROM chain_watcher.outbox WHERE state <> 'delivered'";
    await expect.poll(() => queryOnce(shop.databaseUrl, undelivered)).toEqual([]);
    expect(receiver.attempts).toHaveLength(1_500);
    expect(replicas.map(lastLine).filter((state) => state === "standby")).toHaveLength(2);
  });

  test("take over the scan and the claims of one that is killed", async () => {
    const { shop, receiver, start } = await setUp();
    receiver.respond = () => undefined;
    const leader = await start(SHORT_LEASE);
    shop.pay(5);
    await expect.poll(() => receiver.attempts.length).toBeGreaterThanOrEqual(5);
    leader.kill("SIGKILL");
    await leader.exited;

    receiver.respond = () => 204;
    shop.pay(5);
    await start();
    await shop.settled(receiver.accepted);
  });

  async function takeOverFromFrozen(freezeAt, route) {
    const { shop, receiver, start } = await setUp(route);
    shop.pay();
    const leader = await start({ ...SHORT_LEASE, freezeAt });
    await expect.poll(() => lastLine(leader)).toBe("frozen");
    const lockTheTill = queryOnce(shop.databaseUrl, "SELECT FROM till FOR UPDATE NOWAIT");
    await expect(lockTheTill).rejects.toThrow("could not obtain lock");

    await start();
    await shop.settled(receiver.accepted);
    leader.kill("SIGCONT");
    await expect.poll(() => lastLine(leader)).toBe("standby");
    shop.pay();
    await shop.settled(receiver.accepted);
  }

  test("take over from one that froze in a handler, holding the shop's lock", () => takeOverFromFrozen("handler"));

  test("take over from one that froze just before COMMIT", () => takeOverFromFrozen("commit"));

  test.skipIf(noPgBouncer())("take over from a frozen one through PgBouncer", () =>
    takeOverFromFrozen("commit", startPgBouncer),
  );
});
