import { describe, expect, test } from "vitest";
import { startNode } from "../support/process.ts";
import { loadSimulation } from "./bundle.ts";
import { SAFEGUARDS } from "./safeguards.ts";

const SEEDS = 300;
const MOST_SEEDS_PER_MUTANT = 10_000;

/** Prints the first failure that `wanted` matches. In a process of its own, because the simulation replaces the timers. */
async function firstFailure(name, mutation, seeds, wanted) {
  const program = `
    const { failuresOnSqlite } = await import("${await loadSimulation(name, mutation)}");
    for await (const failure of failuresOnSqlite(${mutation?.firstSeed ?? 1}, ${seeds})) {
      if (!${wanted}.test(failure)) continue;
      console.log(String(failure));
      break;
    }`;
  return startNode(["--input-type=module", "-e", program]).exited;
}

test(`the books equal the chain after ${SEEDS} seeded runs of mixed faults`, { timeout: 300_000 }, async () => {
  expect(await firstFailure("intact", undefined, SEEDS, /./)).toMatchObject({ code: 0, stdout: "", stderr: "" });
});

describe("the books go wrong without the safeguard that", { timeout: 300_000 }, () => {
  test.for(Object.entries(SAFEGUARDS))("%s", async ([name, mutation]) => {
    const { stdout } = await firstFailure(name, mutation, MOST_SEEDS_PER_MUTANT, /^BooksDiffer/);
    expect(stdout).toMatch(/^BooksDiffer: Seed \d+ /);
  });
});
