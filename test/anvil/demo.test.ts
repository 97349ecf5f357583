import { readdirSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { checkBooks } from "../../scripts/demo/check-books.ts";
import { startSource } from "../support/process.ts";
import { scratchFolder } from "../support/scratch.ts";
import { printed } from "./support.ts";

function startDemo() {
  const TMPDIR = scratchFolder();
  const leftovers = () => readdirSync(TMPDIR).filter((name) => name.startsWith("chain-watcher"));
  return { demo: startSource("scripts/demo/main.ts", [], { env: { TMPDIR } }), leftovers };
}

test("the demo shows the stages, a crash and corrections, matches the balance, and cleans up", {
  timeout: 180_000,
}, async () => {
  const { demo, leftovers } = startDemo();
  expect(await demo.exited).toMatchObject({ code: 0, stderr: "" });
  const stages = [...demo.stdout.matchAll(/^ +(\w+) +after +(\d+\.\d\d) s/gm)];
  expect(stages.map(([, stage]) => stage)).toEqual(["seen", "confirmed", "final"]);
  expect(stages.toSorted((a, b) => a[2] - b[2])).toEqual(stages);
  expect(demo.stdout).toMatch(/kill -9.*transfer +12\.750000.*transfer\.reverted +99\.0.*transfer\.restored +60\.0/s);
  expect(demo.stdout).toMatch(/webhooks: +93\.25 USDC\s+balanceOf on the chain: 93\.25 USDC/);
  expect(leftovers()).toEqual([]);
});

test("an interrupted demo cleans up too", async () => {
  const { demo, leftovers } = startDemo();
  await printed(demo, "anvil runs as Base");
  demo.kill("SIGINT");
  expect((await demo.exited).code).toBe(1);
  expect(leftovers()).toEqual([]);
});

test("books that differ from the balance by one atomic unit fail the demo", () => {
  const path = join(scratchFolder(), "receiver.sqlite");
  const rows = "VALUES ('incoming', '5', 0), ('outgoing', '2', 0), ('self', '9', 0), ('incoming', '7', 1)";
  new Sqlite(path)
    .exec(`CREATE TABLE transfers (direction, amount_atomic, reverted); INSERT INTO transfers ${rows}`)
    .close();
  expect(checkBooks(path, 3n)[0]).toContain("0.000003 USDC");
  expect(() => checkBooks(path, 4n)).toThrow("The totals differ");
});
