import { createUsdcWatcher } from "chain-watcher";
import { postgresOutbox } from "chain-watcher/postgres";
import { createTestChain, testAddress } from "chain-watcher/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { noPostgres, openPool, usePostgres } from "../../../test/support/postgres.ts";

const shop = testAddress("shop");

describe.skipIf(noPostgres)("postgresOutbox", () => {
  const server = usePostgres();

  test("delivers a payment, its revert and its return", async () => {
    const chain = createTestChain();
    const outbox = postgresOutbox({ pool: openPool(await server.createDatabase()) });
    const types = [];
    const deliver = ({ type }) => types.push(type);
    const watcher = createUsdcWatcher({
      provider: chain.provider,
      outbox,
      startBlock: chain.head + 1,
      addresses: [testAddress("till")],
      deliver,
    });
    onTestFinished(watcher.stop);
    await watcher.addressBook.add(shop, { fromBlock: chain.head + 1, label: "it's \\ mine" });
    const payment = chain.pay({ to: shop, amount: 1_500_000 });
    const block = chain.mine();
    chain.mine(12);
    await watcher.catchUp();
    chain.fork(block);
    chain.mine(14);
    await watcher.catchUp();
    chain.reinclude(payment);
    chain.mine(13);
    await watcher.catchUp();

    expect(types).toEqual(["transfer", "transfer.reverted", "transfer.restored"]);
    expect(await watcher.reconcile()).toMatchObject({ outcome: "ok" });
    expect(await outbox.counts()).toEqual({ pending: 0, delivered: 3, dead: 0, held: 0 });
  });
});
