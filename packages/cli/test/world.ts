import { join } from "node:path";
import { createTestChain, testAddress } from "chain-watcher/testing";
import { expect, onTestFinished } from "vitest";
import { startCli } from "../../../test/support/process.ts";
import { SECRET, serveReceiver } from "../../../test/support/receiver.ts";
import { scratchFolder } from "../../../test/support/scratch.ts";

export const SHOP = testAddress("shop");

export const jsonLines = (text) =>
  text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));

/** A chain, a receiver and a folder, and the built CLI set up to use them. */
export async function createWorld({ chain = createTestChain(), database = {}, ...overrides } = {}) {
  const [node, receiver, cwd] = [await chain.provider.serve(), await serveReceiver(), scratchFolder()];
  onTestFinished(node.close);
  const env = {
    RPC_URL: node.url,
    WEBHOOK_URL: receiver.url,
    WEBHOOK_SECRET: SECRET,
    WATCH_ADDRESS: SHOP,
    START_BLOCK: String(chain.head + 1),
    POLL_INTERVAL_MS: "20",
    RETRY_BASE_MS: "5",
    ...database,
    ...overrides,
  };
  const start = (args, more) => startCli(args, { cwd, env: { ...env, ...more } });
  /** Runs a command with the database's variables and no others. */
  const operate = (args, more) => startCli(args, { cwd, env: { ...database, ...more } }).exited;

  return {
    chain,
    receiver,
    cwd,
    env,
    path: join(cwd, "watch.sqlite"),
    start,
    operate,
    run: (args, more) => start(args, more).exited,
    async catchUp(command = "usdc", more = {}) {
      const run = await start([command, "--catch-up"], more).exited;
      expect(run.code, run.stderr).toBe(0);
      return run;
    },
    status: async (more) => JSON.parse((await operate(["status", "--json"], more)).stdout || "{}"),
    /** Mines and confirms one transaction per payment, and returns the block and the transactions. */
    confirm(...payments) {
      const transactions = payments.map((payment) => chain.pay({ to: SHOP, ...payment }));
      const block = chain.mine();
      chain.mine(12);
      return { block, transactions };
    },
    amounts: () => receiver.accepted.map((message) => message.amountAtomic ?? message.type).sort(),
  };
}

/** Waits for a run with `STATUS_PORT=0` to log its port. */
export async function statusUrl(run) {
  await expect.poll(() => run.stderr).toMatch(/"port":\d+/);
  return `http://127.0.0.1:${/"port":(\d+)/.exec(run.stderr)[1]}`;
}
