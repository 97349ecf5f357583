import { describe, expect, test } from "vitest";
import { startNode } from "../support/process.ts";
import { loadSimulation } from "./bundle.ts";
import { SAFEGUARDS } from "./safeguards.ts";

const SEEDS = 100;
const MOST_SEEDS_PER_MUTANT = 3_000;

/** Prints the first failure that `wanted` matches. In a process of its own, because the simulation replaces the timers. */
async function firstFailure(name, mutation, [first, last], wanted) {
  const program = `
    const { failuresOnSqlite } = await import("${await loadSimulation(name, mutation)}");
    for await (const failure of failuresOnSqlite(${first}, ${last})) {
      if (!${wanted}.test(failure)) continue;
      console.log(String(failure));
      break;
    }`;
  return startNode(["--input-type=module", "-e", program]).exited;
}

test(`the books equal the chain after ${SEEDS} seeded runs of mixed faults`, { timeout: 300_000 }, async () => {
  expect(await firstFailure("intact", undefined, [1, SEEDS], /./)).toMatchObject({ code: 0, stdout: "", stderr: "" });
});

test.for([10_223, 17_975])("seed %i holds, whose orphans wait ahead of a rewound cursor", async (seed) => {
  expect(await firstFailure(`intact ${seed}`, undefined, [seed, seed], /./)).toMatchObject({ code: 0, stdout: "" });
});

describe("the books go wrong without the safeguard that", { timeout: 300_000 }, () => {
  test.for(Object.entries(SAFEGUARDS))("%s", async ([name, mutation]) => {
    const { stdout } = await firstFailure(name, mutation, [mutation.firstSeed, MOST_SEEDS_PER_MUTANT], /^BooksDiffer/);
    expect(stdout).toMatch(/^BooksDiffer: Seed \d+ /);
  });
});
