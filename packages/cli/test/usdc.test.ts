import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { testAddress } from "chain-watcher/testing";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../../../test/support/process.ts";
import { createWorld, jsonLines } from "./world.ts";

test.each(["SIGTERM", "SIGINT"])(
  "delivers, reports its state, refuses a twin and stops cleanly on %s",
  async (signal) => {
    const world = await createWorld();
    world.confirm({ amount: 5 });
    const watcher = world.start(["usdc"]);
    await expect.poll(world.status).toMatchObject({ state: "following", lag: 0, outbox: { delivered: 1 }, alerts: [] });

    expect((await world.run(["usdc"])).code).toBe(5);
    expect(await world.status()).toMatchObject({ state: "following", head: world.chain.head, lastError: null });

    watcher.kill(signal);
    expect(await watcher.exited).toMatchObject({ code: 0, stdout: "" });
    expect(jsonLines(watcher.stderr).map(({ msg }) => msg)).toContain("Delivered 1 webhook");
    expect((await world.operate(["status"])).stdout).toMatch(/State +stopped/);
  },
);

test("--once scans one range, and fails if that range does", async () => {
  const world = await createWorld({ BATCH_SIZE: "10" });
  world.confirm({ amount: 1 });
  world.confirm({ amount: 2 });
  expect((await world.run(["usdc", "--once"])).code).toBe(0);
  expect(world.amounts()).toEqual(["1"]);

  world.chain.provider.intercept = ({ method }, serve) => (method === "eth_getLogs" ? "nonsense" : serve());
  expect((await world.run(["usdc", "--once"])).code).toBe(1);
  expect((await world.status()).lastError).not.toBeNull();
});

test("signs with the secret that `secret` printed before the first run", async () => {
  const world = await createWorld({ WEBHOOK_SECRET: "" });
  const shown = await world.operate(["secret"]);
  expect(shown.stderr).toContain('No watcher "usdc" has run');
  world.receiver.secret = shown.stdout.trim();
  world.confirm({ amount: 5 });
  const { stderr } = await world.catchUp();
  expect(world.amounts()).toEqual(["5"]);
  expect(stderr).not.toContain("whsec_");
});

test("halts on a reorg with exit code 3, until `rewind` lets it correct", async () => {
  const world = await createWorld({ ON_REORG: "halt" });
  const { block } = world.confirm({ amount: 5 });
  await world.catchUp();
  world.chain.fork(block);
  world.chain.mine(20);
  expect(await world.run(["usdc"])).toMatchObject({ code: 3, stderr: expect.stringContaining("rewind --to") });
  expect(await world.status()).toMatchObject({ state: "halted", lastError: { code: "REORG_HALTED" } });

  const rewind = (to) => world.operate(["rewind", "--to", String(to)]);
  expect((await rewind(block + 100)).code).toBe(2);
  expect((await rewind(block - 1)).code).toBe(0);
  expect(await world.status()).toMatchObject({ state: "stopped", jobs: [{ kind: "rewind", fromBlock: block }] });
  await world.catchUp();
  expect(world.amounts()).toEqual(["5", "transfer.reverted"]);
});

test("`reconcile` passes only when the balances are proven", async () => {
  const world = await createWorld({ RECONCILE_INTERVAL_MS: "off" });
  const { provider } = world.chain;
  const reconcile = (more) => world.run(["reconcile"], { WEBHOOK_URL: "", ...more });
  world.confirm({ amount: 5 });
  provider.intercept = ({ method }, serve) => (method === "eth_getLogs" ? [] : serve());
  await world.catchUp();
  expect(await reconcile()).toMatchObject({
    code: 6,
    stdout: expect.stringMatching(/MISMATCH .* 5 atomic units above/),
  });
  expect((await world.status()).alerts.join()).toContain("does not match");

  provider.intercept = (_request, serve) => serve();
  expect(await reconcile()).toMatchObject({ code: 0, stdout: expect.stringContaining("repaired: 1 address") });
  await world.catchUp();
  expect(world.amounts()).toEqual(["5"]);
  expect((await reconcile({ WATCH_ADDRESS: testAddress("other") })).code).toBe(2);
});

test("`reconcile` fails when it cannot check", async () => {
  const world = await createWorld({ DIRECTION: "incoming", WATCHER_ID: "incoming" });
  world.confirm({ amount: 5 });
  await world.catchUp();
  world.chain.provider.stateDepth = 1;
  expect(await world.run(["reconcile"])).toMatchObject({ code: 7, stdout: expect.stringContaining("incomplete") });
});

test("`reconfigure` says what changes and from where, and the same database goes on", async () => {
  const world = await createWorld({ MIN_AMOUNT: "0.000005" });
  const { block } = world.confirm({ amount: 2 }, { amount: 5 });
  await world.catchUp();
  const changed = { MIN_AMOUNT: "0.000001", CONFIRMATIONS: "3" };
  expect(await world.run(["usdc", "--once"], changed)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("reconfigure"),
  });
  const { stdout } = await world.run(["reconfigure", "--from-block", String(block)], changed);
  expect(stdout).toMatch(
    `MIN_AMOUNT: 5 -> 1 (both in atomic units)\nCONFIRMATIONS: 12 -> 3\nThese settings apply from block ${block}.`,
  );
  expect(JSON.parse((await world.run(["status", "--json"])).stdout)).toMatchObject({
    state: "stopped",
    lastError: null,
  });
  expect((await world.run(["usdc", "--catch-up"], changed)).code).toBe(0);
  expect(world.amounts()).toEqual(["2", "5"]);
});

test("`--catch-up` gives up on a provider that keeps failing", async () => {
  const world = await createWorld();
  world.chain.provider.refuse({ message: "monthly quota spent" }, { times: Infinity });
  expect(await world.run(["usdc", "--catch-up"])).toMatchObject({ code: 1, stderr: expect.stringContaining("quota") });
});

test("logs a catch-up's rate and time left", async () => {
  const world = await createWorld({ BATCH_SIZE: "100" });
  world.chain.mine(1_000);
  const lines = jsonLines((await world.catchUp()).stderr);
  expect(lines).toContainEqual(expect.objectContaining({ level: "info", lag: 788, secondsLeft: expect.any(Number) }));
});

// util-linux's `script` lends a command a terminal.
test.skipIf(spawnSync("script", ["--version"]).status !== 0)("draws a progress bar on a terminal", async () => {
  const { chain, cwd, env } = await createWorld({ BATCH_SIZE: "100" });
  chain.mine(1_000);
  const command = `stty cols 120; "${process.execPath}" "${ROOT}dist/cli.js" usdc --catch-up`;
  const child = spawn("script", ["-qec", command, "/dev/null"], { cwd, env: { ...env, PATH: process.env.PATH } });
  onTestFinished(() => void child.kill("SIGKILL"));
  const [screen, [code]] = await Promise.all([text(child.stdout), once(child, "close")]);
  expect(code).toBe(0);
  expect(screen).toMatch(/% \| block \d+ \| [\d,]+ blocks\/s \| \d+ \w+ left/);
  expect(screen).toMatch(/INFO +Caught up/);
});
