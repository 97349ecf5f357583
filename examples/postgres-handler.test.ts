import { createTestChain, testAddress } from "chain-watcher/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { noPostgres, queryOnce, usePostgres } from "../test/support/postgres.ts";
import { startScript } from "../test/support/process.ts";

describe.skipIf(noPostgres)("the PostgreSQL handler", () => {
  const server = usePostgres();

  test("keeps a customer's balance through a handover and a reorg", async () => {
    const [chain, address] = [createTestChain(), testAddress("ada")];
    const node = await chain.provider.serve();
    onTestFinished(node.close);
    const url = await server.createDatabase();
    const env = { DATABASE_URL: url, RPC_URL: node.url, START_BLOCK: String(chain.head + 1), POLL_INTERVAL_MS: "20" };
    const run = (...args) => startScript("examples/postgres-handler.ts", args, { env });
    const balances = () => queryOnce(url, "TABLE balances");
    function pay(amount) {
      const transaction = chain.pay({ to: address, amount });
      return { transaction, block: chain.mine(13) - 12 };
    }

    const moved = pay(1_500_000);
    pay(250_000);
    const replicas = [run(), run()];
    expect(await run(address, "ada").exited).toMatchObject({ code: 0, stderr: "" });
    await expect.poll(balances).toEqual([{ customer: "ada", amount_atomic: "1750000" }]);
    await expect.poll(() => replicas.map(({ stdout }) => stdout).join()).toMatch(/Started.*Started/s);

    const leader = replicas.find(({ stdout }) => !stdout.includes("standby"));
    leader.kill("SIGTERM");
    expect(await leader.exited).toMatchObject({ code: 0 });
    chain.fork(moved.block);
    chain.reinclude(moved.transaction);
    chain.mine(30);
    pay(7);
    await expect.poll(balances).toEqual([{ customer: "ada", amount_atomic: "1500007" }]);
  });
});
