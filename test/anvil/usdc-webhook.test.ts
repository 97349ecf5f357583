import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startScript } from "../support/process.ts";
import { serveReceiver } from "../support/receiver.ts";
import { scratchFolder } from "../support/scratch.ts";
import { localBase, printed } from "./support.ts";

const start = (args, env, cwd) => startScript("examples/usdc-webhook.ts", args, { env, cwd });

async function setUp() {
  const [chain, receiver] = [await localBase(), await serveReceiver()];
  const env = { RPC_URL: chain.url, WEBHOOK_URL: receiver.url, WATCH_ADDRESS: chain.shop, START_BLOCK: "2" };
  return { chain, receiver, env, amounts: () => receiver.accepted.map(({ amountAtomic }) => amountAtomic) };
}

test("runs on four variables, signs with the secret it shows, and stops cleanly", async () => {
  const { chain, receiver, env, amounts } = await setUp();
  const cwd = scratchFolder();
  receiver.secret = (await start(["--secret"], env, cwd).exited).stdout.trim();
  await chain.usdc.pay(chain.shop, 5n);
  await chain.mine(13);

  const run = start([], env, cwd);
  await printed(run, "Delivered 8453:");
  run.kill("SIGTERM");
  expect(await run.exited).toMatchObject({ code: 0, stderr: "" });
  expect(amounts()).toEqual(["5"]);
  expect(run.stdout).not.toContain(receiver.secret);
  expect(readdirSync(cwd)).toContain("watch.sqlite");
});

test("--once scans one batch, sends what is due, and resumes there; other settings are refused", async () => {
  const { chain, receiver, env, amounts } = await setUp();
  const DB_PATH = join(scratchFolder(), "other.sqlite");
  const options = { ...env, DB_PATH, CONFIRMATIONS: "1", BATCH_SIZE: "2", WEBHOOK_SECRET: receiver.secret };
  for (const amount of [5n, 6n]) {
    await chain.usdc.pay(chain.shop, amount);
    await chain.mine(2);
  }

  for (const expected of [["5"], ["5", "6"]]) {
    expect(await start(["--once"], options).exited).toMatchObject({ code: 0, stderr: "" });
    expect(amounts()).toEqual(expected);
  }
  const changed = await start(["--once"], { ...options, CONFIRMATIONS: "3" }).exited;
  expect(changed).toMatchObject({ code: 1, stderr: expect.stringContaining("confirmations was 1 and is now 3") });
});

test("names every missing or invalid variable, and touches no state", async () => {
  const cwd = scratchFolder();
  const { code, stderr } = await start([], { WATCH_ADDRESS: "0x12", START_BLOCK: "", BATCH_SIZE: "0" }, cwd).exited;
  expect(code).toBe(1);
  for (const name of ["RPC_URL", "WEBHOOK_URL", "WATCH_ADDRESS", "START_BLOCK", "BATCH_SIZE"])
    expect(stderr).toContain(name);
  expect(readdirSync(cwd)).toEqual([]);
});
