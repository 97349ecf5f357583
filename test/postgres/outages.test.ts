import { once } from "node:events";
import { connect, createServer } from "node:net";
import { createChainWatcher, createWebhookSender, usdcBaseScan } from "chain-watcher";
import { postgresOutbox } from "chain-watcher/postgres";
import { describe, expect, onTestFinished, test } from "vitest";
import { noPostgres, openPool, queryOnce, usePostgres } from "../support/postgres.ts";
import { openShop } from "./shop.ts";

/** A network between the client and the server. `onSend(text, link)` sees what the client sends before it leaves. */
async function openNetwork(databaseUrl) {
  const [url, links] = [new URL(databaseUrl), []];
  const { port } = url;
  const network = { url: "", onSend: (_text, _link) => {} };
  const proxy = createServer({ noDelay: true }, (client) => {
    const server = connect({ port, host: "127.0.0.1", noDelay: true });
    // A silent link passes nothing on, not even that it was closed.
    const link = { client, server, silent: false };
    links.push(link);
    client.on("data", (bytes) => {
      network.onSend(String(bytes), link);
      if (!link.silent) server.write(bytes);
    });
    server.on("data", (bytes) => link.silent || client.write(bytes));
    client.on("error", () => {}).on("close", () => link.silent || server.end());
    server.on("error", () => {}).on("close", () => link.silent || client.end());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    proxy.close();
    for (const { client, server } of links) for (const socket of [client, server]) socket.destroy();
  });
  url.port = proxy.address().port;
  return Object.assign(network, { url: url.href });
}

describe.skipIf(noPostgres)("a watcher and a sender", () => {
  const server = usePostgres();

  async function run(shop, { url = shop.databaseUrl, max, timeoutMs, afterCredit } = {}) {
    const outbox = postgresOutbox({ pool: openPool(url, { max }), id: "shop", leaseMs: 1_000, timeoutMs });
    const [{ provider }, messages, errors] = [shop.chain, [], []];
    const watcher = createChainWatcher({
      id: "shop",
      provider,
      checkpointStore: outbox,
      startBlock: shop.startBlock,
      pollIntervalMs: 10,
      logger: {},
      scan: usdcBaseScan({ provider, addresses: [shop.address] }),
      async handle(transfer, context) {
        await context.tx.query("UPDATE till SET balance = balance + $1", [transfer.amountAtomic]);
        outbox.enqueue(transfer, context);
        await afterCredit?.(context.tx);
      },
    });
    const sender = createWebhookSender({ outbox, deliver: (message) => messages.push(message), logger: {} });
    watcher.on("error", (error) => errors.push(error));
    onTestFinished(() => Promise.all([watcher.stop(), sender.stop()]));
    await Promise.all([watcher.start(), sender.start()]);
    return { messages, errors };
  }

  test("share a pool of one connection", async () => {
    const shop = await openShop(server);
    const { messages, errors } = await run(shop, { max: 1 });
    shop.pay(200);
    await shop.settled(messages);
    expect(errors).toEqual([]);
  });

  test("wait for a database that is down when they start", async () => {
    const shop = await openShop(server);
    await server.stop();
    const { messages, errors } = await run(shop).finally(server.start);
    shop.pay();
    await shop.settled(messages);
    expect(errors[0]).toMatchObject({ code: "STORE_FAILED", message: expect.stringContaining("cannot be reached") });
  });

  test("ride out a crash of the database in the middle of a commit", async () => {
    const shop = await openShop(server);
    let credits = 0;
    const { messages, errors } = await run(shop, { afterCredit: () => ++credits === 15 && server.restart() });
    shop.pay(10);
    await shop.settled(messages);
    shop.pay(10);
    await shop.settled(messages);
    expect(errors).not.toEqual([]);
  });

  test("ride out having every connection dropped, again and again", async () => {
    const shop = await openShop(server);
    const dropAll = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
      WHERE application_name = 'replica' AND datname = current_database()`;
    const { messages } = await run(shop, { url: `${shop.databaseUrl}?application_name=replica` });
    for (let round = 0; round < 20; round++) {
      shop.pay(20);
      await queryOnce(shop.databaseUrl, dropAll);
    }
    await shop.settled(messages);
  });

  test("do not repeat a commit whose acknowledgement was lost", async () => {
    const shop = await openShop(server);
    const network = await openNetwork(shop.databaseUrl);
    let credits = 0;
    const { messages, errors } = await run(shop, { url: network.url, afterCredit: () => credits++ });
    network.onSend = (text, link) => credits === 1 && text.includes("COMMIT\0") && link.client.destroy();
    shop.pay();
    await expect.poll(() => errors).not.toEqual([]);
    network.onSend = () => {};
    shop.pay();
    await shop.settled(messages);
    expect(credits).toBe(2);
  });

  test.each([
    ["a handler's query", "SELECT 'from the handler'"],
    ["COMMIT", "COMMIT\0"],
  ])("give up on a connection that goes silent at %s, and free its locks", async (_moment, statement) => {
    const shop = await openShop(server);
    const network = await openNetwork(shop.databaseUrl);
    let armed;
    function afterCredit(tx) {
      armed ??= true;
      return tx.query("SELECT 'from the handler'");
    }
    network.onSend = (text, link) => {
      if (armed && text.includes(statement)) [armed, link.silent] = [false, true];
    };
    const { messages, errors } = await run(shop, { url: network.url, timeoutMs: 1_000, afterCredit });
    shop.pay();
    await shop.settled(messages);
    expect(errors.join()).toContain("did not answer within 1000 ms");
  });
});
