import { expect, test } from "vitest";
import { addJob, addReread } from "./job-list.ts";
import { JobQueue } from "./job-queue.ts";

const tallied = (list, block, count, printed) =>
  addReread(list, {
    from: block,
    to: block,
    tally: { count, digest: 1, ...(printed && { prints: "abcdef".repeat(count) }) },
  });

function listOf(tallies, count, printed) {
  let list = addJob({ jobs: [], nextJobId: 1, blockNumber: 10_000 }, { kind: "backfill", from: 5_000, to: 6_000 });
  for (let block = 0; block < tallies; block++) list = tallied(list, 2 * block, count, printed);
  return list;
}

test("a long list gives up tallies, but none that has prints", () => {
  const tallies = (printed) => listOf(600, 1, printed).jobs.filter(({ tally }) => tally).length;
  expect([tallies(false), tallies(true)]).toEqual([512, 600]);
});

test("a backfill waits for the second reads of its own call only once their prints pile up", () => {
  const [view, round] = [
    { settled: 10_000, history: 10_000 },
    { blockNumber: 10_000, nextJobId: 2 },
  ];
  const nextOf = (list) => new JobQueue({ reach: () => 100 }, () => 0).next(list, view, round).job.kind;
  expect([nextOf(listOf(80, 3_000, true)), nextOf(listOf(90, 3_000, true))]).toEqual(["backfill", "reread"]);
});
