// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are source code
const edit = (file, find, replace, firstSeed = 1) => ({ file, find, replace, firstSeed });
const core = (file, ...change) => edit(`core/src/${file}.ts`, ...change);
const logs = (file, ...change) => edit(`evm/src/logs/${file}.ts`, ...change);
const lifeCycle = (...change) => edit("outbox/src/records/life-cycle.ts", ...change);

/**
 * Each entry edits one safeguard out of the source. The merchant's books must then be wrong.
 * Where another would make up for it, `backedBy` edits that out too.
 * `firstSeed` saves time: the search begins where it last ended.
 */
export const SAFEGUARDS = {
  "ids hold no position": core("records/event-id", "return `${stem}-0`;", "return `${stem}-0${blockHash}`;", 19),
  "a record keeps its id beside other siblings": core("records/recognise", "known.length === 0", "true"),
  "a verified record keeps its id": core("memory/retire", "=> event.counted &&", "=> false &&", 36),
  "the previous anchor is checked after a scan": {
    ...core("tip/follow-tip", "if (range.parent &&", "if (false &&", 410),
    backedBy: core("jobs/read-job", "|| !shallow) return", "|| true) return"),
  },
  "every block is read twice": core("tip/follow-tip", "return addReread(noted,", "return noted; (0,"),
  "a backfill is read twice": core("jobs/read-job", "await read(step), { advance });", "await read(step), {});", 1461),
  "events are remembered before they are handled": core(
    "records/hand-over",
    "await writeAhead(parts, tasks);",
    ";",
    66,
  ),
  "vanished events are reverted": core("records/reverts", "[...undecided, ...ahead]", "[]", 37),
  "a changed amount is a revert": core("records/plan-tasks", "return differs &&", "return false &&", 62),
  "a revert raises the revision": core("records/reverts", "(event.revision ?? 0) + 1", "(event.revision ?? 0) ^ 1"),
  "added addresses are backfilled": core("jobs/book-intake", "fromBlock <= cursor ?", "false ?", 35),
  "a parked event is tried again": core("records/hand-over", "checkpoint: parks ?", "checkpoint: false ?", 172),
  "a log found twice is one event": logs("merge-logs", "return inOrder(", "return versions.flat(); inOrder("),
  "an answer that may be capped is read again": logs(
    "read-span",
    "!round && !limits.couldBeCap(answer.count)",
    "true",
    138,
  ),
  "a balance difference is rescanned": edit("evm/src/reconcile/repair.ts", "await rescan(span);", "", 126),
  "a used id gets a suffix": edit("outbox/src/records/histories.ts", "this.#published.has(", "false && (", 86),
  "orphans are held": lifeCycle("message.held = true", "message.held = false", 292),
  "an unacknowledged transfer may have been seen": lifeCycle(
    "({ seen }) => seen",
    '({ state }) => state === "delivered"',
    120,
  ),
  "a restored transfer is sent again": lifeCycle("if (wasToldGone) append(", "if (false) append(", 96),
  "attempted bytes never change": lifeCycle("message.seen || isCorrection(message)", "isCorrection(message)", 46),
};
