import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { chainBooks, plainBooks } from "../../../test/support/books.ts";
import { ROOT } from "../../../test/support/process.ts";
import { createWorld, jsonLines, SHOP, statusUrl } from "./world.ts";

/** A limit on the size of files stands in for a full disk: a write is cut short, and the next is refused. */
async function runOnSmallDisk({ cwd, env }, command) {
  const script = `ulimit -f 512; exec "${process.execPath}" "${ROOT}dist/cli.js" ${command}`;
  const child = spawn("bash", ["-c", script], { cwd, env: { ...env, PATH: process.env.PATH } });
  onTestFinished(() => void child.kill("SIGKILL"));
  const [stderr, [code]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
  return { code, stderr: stderr.join("") };
}

const payments = (count) => Array.from({ length: count }, (_, amount) => ({ amount }));

test("a full disk is named, and loses no payment", async () => {
  const world = await createWorld();
  world.confirm(...payments(1_500));
  expect(await runOnSmallDisk(world, "usdc --once")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("disk is full"),
  });
  await world.catchUp();
  expect(plainBooks(world.receiver.accepted)).toEqual(chainBooks(world.chain, [SHOP]));
});

test("a line that a full disk cut short is printed again", async () => {
  const world = await createWorld();
  world.env.WATCH_ADDRESS = world.chain.token;
  world.confirm(...payments(3));
  writeFileSync(join(world.cwd, "out.jsonl"), "\n".repeat(512 * 1024 - 100));
  const failed = await runOnSmallDisk(world, "logs >> out.jsonl");
  expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining("Standard output cannot be written") });
  expect(jsonLines((await world.catchUp("logs")).stdout)).toHaveLength(3);
});

test("a locked database is named, and the watcher carries on once it is free", async () => {
  const world = await createWorld({ STATUS_PORT: "0" });
  world.confirm({ amount: 1 });
  const watcher = world.start(["usdc"]);
  await statusUrl(watcher);
  await expect.poll(world.amounts).toEqual(["1"]);

  const other = new Sqlite(world.path).exec("BEGIN IMMEDIATE");
  world.confirm({ amount: 2 });
  await expect.poll(() => watcher.stderr).toContain("is locked");
  other.close();
  await expect.poll(() => new Set(world.amounts())).toEqual(new Set(["1", "2"]));
});

test("a corrupt database is refused, and left as it is", async () => {
  const world = await createWorld();
  const garbage = "not a database ".repeat(100);
  writeFileSync(world.path, garbage);
  for (const command of ["usdc", "status"]) {
    expect(await world.run([command])).toMatchObject({ code: 4, stderr: expect.stringMatching(/is corrupt.*DB_PATH/) });
  }
  expect(readFileSync(world.path, "utf8")).toBe(garbage);
});

test.each([
  ["missing/watch.sqlite", /folder does not exist.*DB_PATH/],
  ["folder", /is not writable.*DB_PATH/],
])("the unwritable path %s is refused", async (DB_PATH, message) => {
  const world = await createWorld({ DB_PATH });
  mkdirSync(join(world.cwd, "folder"));
  expect(await world.run(["usdc"])).toMatchObject({ code: 4, stderr: expect.stringMatching(message) });
});
