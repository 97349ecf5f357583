import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createTestChain, testAddress } from "chain-watcher/testing";
import { expect, test } from "vitest";
import { ROOT } from "../../../test/support/process.ts";
import { createWorld, SHOP } from "./world.ts";

const namedIn = ({ stderr }) => [...stderr.matchAll(/^ {2}([A-Z_]+) /gm)].map(([, name]) => name).sort();

test("lists every problem by variable, echoes no value and touches no state", async () => {
  const { run, cwd } = await createWorld();
  const bad = {
    RPC_URL: "https://fine.example,ftp://rpc.example/hunter2",
    WEBHOOK_URL: "http://shop.example/hunter2",
    WEBHOOK_SECRET: "whsec_hunter2",
    DATABASE_URL: "mysql://root:hunter2@db",
    WATCH_ADDRESS: `${SHOP},hunter2`,
    WATCH_ADDRESS_FILE: "missing.csv",
    START_BLOCK: "-1",
    CONFIRMATIONS: "1.5",
    BATCH_SIZE: "0",
    POLL_INTERVAL_MS: "15s",
    MAX_ATTEMPTS: "1e3",
    MIN_AMOUNT: "1,5",
    DIRECTION: "up",
    CHAIN: "constructor",
    TOKEN: "0x1234",
    ON_REORG: "ignore",
    RECONCILE_INTERVAL_MS: "hourly",
    STATUS_PORT: "70000",
    STATUS_HOST: "http://localhost",
    LOG_LEVEL: "loud",
  };
  const refused = await run(["usdc"], bad);
  expect(refused.code).toBe(2);
  expect(namedIn(refused)).toEqual(Object.keys(bad).sort());
  expect(refused.stderr).toContain("RPC_URL entry 2");
  expect(refused.stderr).toContain("ALLOW_HTTP_WEBHOOK=1");
  expect(refused.stderr).not.toMatch(/hunter2|\.example/);
  expect(readdirSync(cwd)).toEqual([]);
});

test("an empty variable counts as unset", async () => {
  const refused = await (await createWorld()).operate(["usdc"], { RPC_URL: " ", CONFIRMATIONS: "", DATABASE_URL: "" });
  expect(namedIn(refused)).toEqual(["RPC_URL", "START_BLOCK", "WATCH_ADDRESS", "WEBHOOK_URL"]);
});

test("a misspelt variable is named, whether or not the right one is required", async () => {
  const world = await createWorld();
  const ran = await world.run(["usdc", "--once"], { CONFIRMATION: "30" });
  expect(ran).toMatchObject({ code: 0, stderr: expect.stringContaining("Did you mean CONFIRMATIONS?") });
  const refused = await world.run(["usdc", "--once"], { WATCH_ADDRESS: "", WATCH_ADDRESSES: SHOP });
  expect(refused).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("WATCH_ADDRESSES is set, but is not read"),
  });
});

test("a list is refused as the webhook's URL", async () => {
  const refused = await (await createWorld()).run(["usdc"], {
    WEBHOOK_URL: "https://a.example/hook, https://b.example",
  });
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("WEBHOOK_URL must be one URL") });
});

test("names each variable that differs from the database's", async () => {
  const { run, catchUp } = await createWorld();
  await catchUp();
  const token = testAddress("other token");
  const changes = {
    WATCH_ADDRESS: token,
    TOKEN: token,
    START_BLOCK: "5",
    CONFIRMATIONS: "safe",
    DIRECTION: "incoming",
    MIN_AMOUNT: "1",
  };
  const refused = await run(["usdc", "--once"], changes);
  expect(refused.code).toBe(2);
  for (const name of Object.keys(changes)) expect(refused.stderr).toContain(`${name} was `);
});

test("takes a chain by name and a minimum in whole tokens, and refuses another chain's endpoint", async () => {
  const world = await createWorld({ chain: createTestChain({ chainId: 84532 }), MIN_AMOUNT: "0.01" });
  world.confirm({ amount: 9_999 }, { amount: 10_000 });
  const refused = await world.run(["usdc", "--once"], { RPC_URL: `${world.env.RPC_URL}/hunter2` });
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("Check RPC_URL and CHAIN.") });
  expect(refused.stderr).not.toContain("hunter2");
  await world.catchUp("usdc", { CHAIN: "Base-Sepolia" });
  expect(world.amounts()).toEqual(["10000"]);
});

test("watches a file's addresses together with the list, with their labels", async () => {
  const world = await createWorld({ WATCH_ADDRESS_FILE: "wallets.csv" });
  writeFileSync(join(world.cwd, "wallets.csv"), `Label;Address\r\nTill 2;${testAddress("till")}\r\n`);
  world.confirm({ amount: 1 }, { amount: 2, to: testAddress("till") });
  await world.catchUp();
  expect(world.receiver.accepted.map(({ label }) => label).sort()).toEqual(["Till 2", undefined]);
});

test("prints its version, and exits with 2 on a usage error", async () => {
  const { operate } = await createWorld();
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  expect(await operate(["--version"])).toMatchObject({ code: 0, stdout: `${version}\n` });
  expect(await operate(["--help"])).toMatchObject({ code: 0, stdout: expect.stringContaining("RPC_URL") });
  for (const args of [[], ["rewind"], ["requeue"], ["prune", "--before", "2026-02-30"], ["events", "--tx", "0x12"]]) {
    expect((await operate(args)).code, args.join(" ")).toBe(2);
  }
});
