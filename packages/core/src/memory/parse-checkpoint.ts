import { z } from "zod";
import { UNREAD_BOOK } from "../adapters/address-feed.ts";
import { ChainWatcherError, type ErrorCode } from "../support/errors.ts";
import { addSpan } from "../support/spans.ts";
import { type Checkpoint, FORMAT_VERSION, floorOf } from "./checkpoint.ts";
import { ALL_ENTRIES } from "./covered-entries.ts";
import { EVENT_STATES, upgradeEvent } from "./event.ts";

const [text, whole] = [z.string().optional(), z.int().optional()];
const span = z.object({ from: z.int(), to: z.int() });
const identity = z.record(z.string(), z.string());

const event = z.object({
  id: z.string(),
  blockNumber: z.int(),
  blockHash: z.string().nullable(),
  fingerprint: text,
  subject: text,
  traits: text,
  memo: text,
});

const common = z.object({
  sequence: z.int(),
  blockNumber: z.int(),
  blockHash: z.string().nullable(),
  blockTimestamp: whole,
  startBlock: z.int(),
  finalBlock: z.int(),
  identity,
  anchors: z.array(z.object({ number: z.int(), hash: z.string() })),
  halted: text,
});

const version1 = common.extend({
  version: z.literal(1),
  unverified: z.array(span),
  events: z.array(event.extend({ undecided: z.literal(true).optional() })).optional(),
});

const job = span.extend({
  id: z.int(),
  former: whole,
  unnamed: z.literal(true).optional(),
  failures: whole,
  error: z.object({ code: z.custom<ErrorCode>(), message: z.string() }).optional(),
});

const tally = z.object({ count: z.int(), digest: z.int(), prints: text });
const parties = z.array(z.object({ transactionHash: z.string(), address: z.string(), label: text }));
const counts = { earliest: whole, logIndex: whole, revision: whole, revisedAt: whole, failures: whole };

const version2 = common.extend({
  version: z.literal(FORMAT_VERSION),
  finalMovedAt: whole,
  tagged: z.boolean().optional(),
  verifiedBlock: z.int(),
  forgottenThrough: whole,
  countsIds: z.boolean().optional(),
  keptIds: z.array(z.string()).optional(),
  reconfigured: span.optional(),
  otherKindThrough: whole,
  filter: z.array(z.string()).optional(),
  formerFilters: z.array(z.object({ id: z.int(), filter: z.array(z.string()) })).optional(),
  rangeEnds: z.array(span.extend({ hash: z.string() })).optional(),
  range: whole,
  nextJobId: z.int(),
  jobs: z.array(
    z.discriminatedUnion("kind", [
      job.extend({
        kind: z.literal("reread"),
        addedAfter: whole,
        tally: tally.optional(),
        shallow: z.literal(true).optional(),
      }),
      job.extend({ kind: z.literal("backfill"), addedAfter: whole }),
      job.extend({ kind: z.literal("rescan") }),
      job.extend({ kind: z.literal("retry"), eventId: z.string() }),
      job.extend({ kind: z.literal("rewind") }),
      job.extend({ kind: z.literal("reconfigure"), identity, cursor: z.int() }),
    ]),
  ),
  book: z.object({
    version: z.int(),
    retired: z.int(),
    marks: z.array(z.object({ version: z.int(), from: z.int(), until: z.int() })),
    misdated: z.object({ version: z.int(), beyond: z.int() }).optional(),
    covered: text,
  }),
  events: z
    .array(
      event.extend({
        state: z.enum(EVENT_STATES),
        ...counts,
        parties: parties.optional(),
        counted: z.boolean().optional(),
      }),
    )
    .optional(),
});

function upgrade({ unverified, events, ...old }: z.output<typeof version1>): Checkpoint {
  // Version 1 read some blocks only once. Those whose events it still remembers get their second read now.
  const remembered = { from: Math.max(old.startBlock, floorOf(old) + 1), to: old.blockNumber };
  const jobs = addSpan(unverified, remembered).map((left, id) => ({ kind: "reread" as const, ...left, id: id + 1 }));
  const kind = "topics" in old.identity ? "logs" : "token" in old.identity ? "transfers" : "custom";
  return {
    ...old,
    version: FORMAT_VERSION,
    identity: { ...old.identity, kind },
    verifiedBlock: (jobs[0]?.from ?? old.blockNumber + 1) - 1,
    jobs,
    nextJobId: jobs.length + 1,
    forgottenThrough: floorOf(old),
    book: UNREAD_BOOK,
    // It has forgotten the ids that it gave, and promised a wrapped scan no backfills.
    ...(kind === "custom" && { countsIds: true, book: { ...UNREAD_BOOK, covered: ALL_ENTRIES } }),
    ...(events && { events: events.map(upgradeEvent) }),
  };
}

const schema = z.discriminatedUnion("version", [version1, version2]);

/** Validates and upgrades what a store returned. Starting afresh on a damaged checkpoint would skip or repeat payments. */
export function parseCheckpoint(stored: unknown): Checkpoint | undefined {
  if (stored === null || stored === undefined) return undefined;
  const { data, error } = schema.safeParse(stored);
  if (data) return data.version === 1 ? upgrade(data) : data;
  const problem =
    Object(stored).version > FORMAT_VERSION
      ? "was written by a newer chain-watcher. Upgrade this one"
      : `is damaged (at "${error.issues[0]?.path.join(".")}"). load() must return the whole object that save() was given, parsed; if it does, restore a backup`;
  throw new ChainWatcherError("STORE_UNUSABLE", `The stored checkpoint ${problem}.`);
}
