import { testAddress } from "chain-watcher/testing";
import { expect, test } from "vitest";
import { createWorld, jsonLines, SHOP } from "./world.ts";

const TRANSFER = "event Transfer(address indexed from, address indexed to, uint256 value);";

async function logsWorld(overrides = {}) {
  const world = await createWorld({ WEBHOOK_URL: "", ...overrides });
  world.env.WATCH_ADDRESS = world.chain.token;
  return { ...world, lines: async (more) => jsonLines((await world.catchUp("logs", more)).stdout) };
}

/** Far more than a pipe holds, so that a reader who stops reading holds up the writer. */
function flood(world) {
  for (let block = 0; block < 30; block++) world.confirm(...Array.from({ length: 100 }, () => ({ amount: 1 })));
  return world.chain.transfers();
}

/** The transactions behind the cursor that are not among the whole lines of `stdout`. */
async function skipped(world, stdout) {
  const [{ cursor }, printed] = [await world.status(), new Set(jsonLines(stdout).map((log) => log.transactionHash))];
  return world.chain.transfers().filter((log) => log.blockNumber <= cursor && !printed.has(log.transactionHash));
}

test("prints each match once, with exact decoded arguments", async () => {
  const topics = JSON.stringify([null, null, `0x${SHOP.slice(2).padStart(64, "0")}`]);
  const world = await logsWorld({ WATCH_EVENT: TRANSFER, WATCH_TOPICS: topics });
  const { block, transactions } = world.confirm({ amount: 2n ** 200n }, { amount: 1, to: testAddress("other") });
  expect(await world.lines()).toMatchObject([
    {
      transactionHash: transactions[0].hash,
      blockNumber: block,
      removed: false,
      eventName: "Transfer",
      args: { value: String(2n ** 200n) },
    },
  ]);
  expect(await world.lines()).toEqual([]);
  expect(await world.status()).toMatchObject({ id: "logs", cursor: block });
  expect((await world.operate(["requeue", "--all"])).code).toBe(2);
});

test("prints a dropped log again as removed after a restart, and nothing for one that a replay finds unchanged", async () => {
  const world = await logsWorld({ REORG_REWIND: "100" });
  world.confirm({ amount: 1 });
  const { block } = world.confirm({ amount: 2 });
  const [, dropped] = await world.lines();
  world.chain.fork(block);
  world.chain.mine(20);
  expect(await world.lines()).toEqual([{ ...dropped, removed: true }]);
});

test("a closed pipe ends the run cleanly, and the next run prints what was not written", async () => {
  const world = await logsWorld();
  world.confirm({ amount: 1 });
  const run = world.start(["logs"]);
  run.child.stdout.destroy();
  expect((await run.exited).code).toBe(0);
  expect(jsonLines(run.stderr).filter(({ level }) => level !== "info")).toEqual([]);
  expect(await world.lines()).toHaveLength(1);
});

test.each(["SIGTERM", "SIGKILL"])("a stuck reader holds back the checkpoint, and %s loses no line", async (signal) => {
  const world = await logsWorld({ BATCH_SIZE: "13" });
  const transfers = flood(world);
  const run = world.start(["logs"]);
  run.child.stdout.pause();
  await expect.poll(async () => (await world.status()).head).toBeGreaterThan(0);
  run.child.once("exit", () => run.child.stdout.resume());
  run.kill(signal);
  expect((await run.exited).code).toBe(signal === "SIGTERM" ? 0 : signal);

  expect(jsonLines(run.stdout).length).toBeLessThan(transfers.length);
  expect(await skipped(world, run.stdout)).toEqual([]);
  const all = [...jsonLines(run.stdout), ...(await world.lines())];
  expect(new Set(all.map(({ eventId }) => eventId)).size).toBe(transfers.length);
});

test.each([
  ["[0xddf2]", /WATCH_TOPICS must be a JSON list/],
  [JSON.stringify([null, SHOP]), /WATCH_TOPICS entry 2 must be 0x and 64 hex digits/],
])("refuses the topics %s", async (topics, message) => {
  const refused = await (await logsWorld()).run(["logs"], { WATCH_TOPICS: topics, WATCH_EVENT: "Transfer" });
  expect(refused).toMatchObject({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
  expect(refused.stderr).toContain("WATCH_EVENT must be a signature");
});
