import { describe, expect, test } from "vitest";
import { startNode } from "../support/process.ts";
import { loadSimulation } from "./bundle.ts";
import { SAFEGUARDS } from "./safeguards.ts";

const SEEDS = 300;
const MOST_SEEDS_PER_MUTANT = 3_000;

// In a process of its own, because the simulation replaces the timers.
async function simulate(name, mutation, seeds) {
  const program = `await (await import("${await loadSimulation(name, mutation)}")).simulateOnSqlite(1, ${seeds})`;
  return startNode(["--input-type=module", "-e", program]).exited;
}

test(`the books equal the chain after ${SEEDS} seeded runs of mixed faults`, { timeout: 300_000 }, async () => {
  const { code, stderr } = await simulate("intact", undefined, SEEDS);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
});

describe("the simulation fails without the safeguard that", { timeout: 300_000 }, () => {
  test.for(Object.entries(SAFEGUARDS))("%s", async ([name, mutation]) => {
    const { stderr } = await simulate(name, mutation, MOST_SEEDS_PER_MUTANT);
    expect(stderr).toMatch(/Error: Seed \d+ /);
  });
});
