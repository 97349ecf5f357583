import type { ChainReader } from "../adapters/chain-reader.ts";
import type { BlockHeader } from "../adapters/provider.ts";
import type { Source } from "../adapters/source.ts";
import type { BookIntake } from "../jobs/book-intake.ts";
import { jobsOf, type Tally } from "../jobs/job.ts";
import { addJob } from "../jobs/job-list.ts";
import { printsOf } from "../jobs/prints.ts";
import { tallyOf } from "../jobs/tally.ts";
import type { Checkpoint } from "../memory/checkpoint.ts";
import { isReverted, type RememberedEvent } from "../memory/event.ts";
import type { Draft, Ledger } from "../memory/ledger.ts";
import { isCounted, keepIds } from "../memory/retire.ts";
import type { Callbacks } from "../settings.ts";
import type { Monitor } from "../status/monitor.ts";
import { guarded } from "../support/errors.ts";
import type { Span } from "../support/spans.ts";
import { blockOf, inChunks, lastWholeBlock } from "./chunks.ts";
import { type Found, logIndexOf, marksOf } from "./describe-records.ts";
import type { Calls, Handlers } from "./handlers.ts";
import { lookUp, type Memory } from "./look-up.ts";
import { planTasks } from "./plan-tasks.ts";
import { hasMoved } from "./recognise.ts";
import { type Reverts, revised } from "./reverts.ts";

/** Beyond this many, the final events that await their second read are tallied, or else that read is brought forward. */
const MAX_HISTORY_EVENTS = 1_000;
/** So many failures are no mishap. The next one holds the cursor. */
const MAX_PARKED = 1_000;

/** A read on its way to `handle`. `End` is what its reader wants to know of a finished block. */
export interface Delivery<Record, End extends { number: number }> {
  found: readonly Found<Record>[];
  from: number;
  end: End;
  /** The newest block that is both final and settled. */
  history: number;
  /** The checkpoint once more blocks, ending with `end`, are done. With a tally, their events are not remembered. */
  advance(checkpoint: Checkpoint, done: Span, tally: Tally | undefined, end: End | BlockHeader): Checkpoint;
  /** Remember the events, however many they are. */
  remember?: boolean;
  /** Called after each commit. */
  committed?(records: number): void;
  /** Whether an earlier read should have found this record, if it turns out to be unknown. */
  wasMissed?(found: Found<Record>): boolean;
  /** These blocks were read before, so the store's records may know their events. `replaying` ones are handed over again. */
  recall?: "handled" | "replaying" | undefined;
  /** The parked event that is to be tried again. All others are left out. */
  retrying?: string | undefined;
  /** The former filter that it was read with, which a parked event needs too. */
  former?: number;
}

export type HandOver<Record> = <End extends { number: number }>(
  delivery: Delivery<Record, End>,
  signal: AbortSignal,
) => Promise<void>;

interface Parts<Record, Tx> extends Memory<Record> {
  ledger: Ledger<Tx>;
  source: Source<Record>;
  chain: ChainReader;
  handlers: Handlers<Tx>;
  reverts: Reverts;
  intake: Pick<BookIntake, "afterRead">;
  monitor: Pick<Monitor, "healed" | "parked">;
  callbacks: Callbacks<Record, Tx>;
  parkAfter: number | undefined;
  /** Whether the handlers have no effect outside the commit. */
  atomic: boolean;
}

interface Task<Record> {
  found: Found<Record>;
  known: RememberedEvent | undefined;
  revision: number;
}

/** Returns the function that gives `handle` what is new in a read, and commits as it goes. */
export function createHandOver<Record, Tx>(parts: Parts<Record, Tx>): HandOver<Record> {
  return async (delivery, signal) => {
    const chunks = [...inChunks(delivery.found)];
    let { from } = delivery;
    for (const [index, found] of chunks.entries()) {
      const end = index === chunks.length - 1 ? delivery.end : blockOf(found.at(-1) as Found<Record>);
      const chunk = { ...delivery, found, from, end } as typeof delivery;
      await guarded("HANDLER_FAILED", "Describing a record failed", () => handChunk(parts, chunk, signal));
      from = end.number + 1;
    }
  };
}

async function handChunk<Record, Tx, End extends { number: number }>(
  parts: Parts<Record, Tx>,
  delivery: Delivery<Record, End>,
  signal: AbortSignal,
): Promise<void> {
  const { ledger, handlers, source } = parts;
  const tasks = await tasksFor(parts, delivery, signal);
  const mayTally = source.repeats && !delivery.remember && delivery.end.number <= delivery.history;
  const tallied = mayTally && (await isCrowded(ledger, tasks.length));
  if (!tallied && !parts.atomic) await writeAhead(parts, tasks);

  const calls = callsFor(parts, delivery, tallied, signal);
  for (let items = tasks; ; ) {
    const failure = await handlers.tryRun({ ...calls, items }, signal);
    if (!failure) return;
    const { error, index = items.length } = failure;
    const task = items[index];
    if (!task || !error.retryable || delivery.retrying || !(await park(parts, task, error, delivery.former)))
      throw error;
    items = items.slice(index + 1);
  }
}

export async function isCrowded(
  ledger: Pick<Ledger<unknown>, "find" | "checkpoint">,
  arriving: number,
): Promise<boolean> {
  const room = MAX_HISTORY_EVENTS - arriving;
  const span = { from: ledger.checkpoint.verifiedBlock + 1, to: Number.MAX_SAFE_INTEGER };
  return room < 0 || (arriving > 0 && (await ledger.find({ states: ["final"], span, limit: room + 1 })).length > room);
}

async function tasksFor<Record, Tx>(
  parts: Parts<Record, Tx>,
  { found, recall, retrying }: Pick<Delivery<Record, never>, "found" | "recall" | "retrying">,
  signal: AbortSignal,
): Promise<Task<Record>[]> {
  const known = await lookUp(parts, found, recall);
  const parked = new Set(jobsOf(parts.ledger.checkpoint, "retry").map(({ eventId }) => eventId));
  const wanted = ({ id }: Found<Record>) => (retrying === undefined ? !parked.has(id) : id === retrying);
  const { due, outdated } = await planTasks(parts, parked.size > 0 ? found.filter(wanted) : found, known, signal);
  if (outdated.length > 0) {
    await parts.reverts.revert(outdated, signal);
    return tasksFor(parts, { found, recall, retrying }, signal);
  }
  return due.map((item) => {
    const event = known.size > 0 ? known.get(item.id) : undefined;
    const current = event && isReverted(event) ? revised(event) : event;
    return { found: item, known: current, revision: current?.revision ?? 0 };
  });
}

const isDuplicate = ({ found, known }: Task<unknown>) => known?.state === "replaying" && !hasMoved(found, known);

function toEvent<Record, Tx>(
  parts: Parts<Record, Tx>,
  { found, known }: Task<Record>,
  state: RememberedEvent["state"],
): RememberedEvent {
  const { source, callbacks } = parts;
  const { record, id, blockNumber, blockHash, earliest, parties } = found;
  const event: RememberedEvent = { id, state, blockNumber, blockHash, ...marksOf(found, source) };
  // Only what is there: a plain store may keep `undefined` apart from absent.
  const counted = isCounted(parts, found) || undefined;
  const optional = { logIndex: logIndexOf(record), earliest, parties, counted, memo: callbacks.memo?.(record) };
  const kept = { revision: known?.revision, revisedAt: known?.revisedAt, failures: known?.failures };
  for (const [name, value] of Object.entries({ ...optional, ...kept })) {
    if (value !== undefined) Object(event)[name] = value;
  }
  return event;
}

/**
 * Remembers events before they are handled. After a crash, their ids then stay as they were given, and a reorg
 * leaves no credit that nothing knows to revert.
 */
async function writeAhead<Record, Tx>(parts: Parts<Record, Tx>, tasks: Task<Record>[]): Promise<void> {
  const isStored = ({ found, known }: Task<Record>) =>
    known?.state === "undecided" && known.blockHash === found.blockHash;
  const remember = tasks
    .filter((task) => !isDuplicate(task) && !isStored(task))
    .map((task) => toEvent(parts, task, "undecided"));
  if (remember.length > 0) await parts.ledger.commit({ remember });
}

function tallyFor<Record, Tx>({ ledger, source, derivesIds }: Parts<Record, Tx>, found: Found<Record>[]): Tally {
  return { ...tallyOf(found), ...(derivesIds && !ledger.recallsAll && { prints: printsOf(found, source) }) };
}

function callsFor<Record, Tx, End extends { number: number }>(
  parts: Parts<Record, Tx>,
  delivery: Delivery<Record, End>,
  tallied: boolean,
  signal: AbortSignal,
): Omit<Calls<Task<Record>, Tx>, "items"> {
  const { ledger, callbacks, monitor } = parts;
  const { handle, onFinal, memo } = callbacks;
  const cursor = ledger.checkpoint.blockNumber;
  const isFinal = ({ found }: Task<Record>) => found.blockNumber <= delivery.history;
  let passed = delivery.from - 1;
  let passing = passed;

  async function finalize(handling: unknown, { found }: Task<Record>, tx: Tx): Promise<void> {
    await handling;
    await onFinal?.(found.id, { memo: memo?.(found.record), tx });
  }

  function call(task: Task<Record>, tx: Tx): unknown {
    const { found, revision } = task;
    const late = found.blockNumber <= cursor;
    const handling = handle(found.record, {
      eventId: found.id,
      revision,
      late,
      duplicate: isDuplicate(task),
      tx,
      signal,
    });
    return onFinal && isFinal(task) ? finalize(handling, task, tx) : handling;
  }

  function draft(done: readonly Task<Record>[], next: Task<Record> | undefined): Draft {
    const end = next ? lastWholeBlock(delivery.found, next.found) : delivery.end;
    passing = Math.max(passed, end?.number ?? -1);
    const inSpan = ({ blockNumber }: Found<Record>) => blockNumber > passed && blockNumber <= passing;
    const tally = tallied ? tallyFor(parts, delivery.found.filter(inSpan)) : undefined;
    const isRemembered = ({ found, known }: Task<Record>) => !tallied || known || !inSpan(found);
    const asEvent = (task: Task<Record>) => toEvent(parts, task, isFinal(task) ? "final" : "handled");
    const counted = done.filter((task) => !isRemembered(task) && isCounted(parts, task.found));
    const kept = keepIds(ledger, counted.map(asEvent));
    const checkpoint = parts.intake.afterRead(kept.checkpoint);
    return {
      checkpoint:
        end && passing > passed
          ? delivery.advance(checkpoint, { from: passed + 1, to: passing }, tally, end)
          : checkpoint,
      remember: [...kept.remember, ...done.filter(isRemembered).map(asEvent)],
      changes: done.map(({ found: { id, record }, revision }) => ({ type: "found", id, revision, record })),
    };
  }

  function committed(done: readonly Task<Record>[]): void {
    passed = passing;
    delivery.committed?.(done.length);
    for (const { found, known } of delivery.wasMissed ? done : []) {
      const untold = !known || known.state === "past";
      if (untold && delivery.wasMissed?.(found)) monitor.healed(found.id, found.blockNumber);
    }
  }

  return { describe: ({ found }) => `Handling ${found.id}`, call, draft, committed };
}

/** Counts a failure, and says whether the event has become a job of its own. */
async function park<Record, Tx>(
  parts: Parts<Record, Tx>,
  task: Task<Record>,
  error: Error,
  former?: number,
): Promise<boolean> {
  const { ledger, parkAfter, monitor } = parts;
  if (parkAfter === undefined) return false;
  const failures = (task.known?.failures ?? 0) + 1;
  const parks = failures >= parkAfter && jobsOf(ledger.checkpoint, "retry").length < MAX_PARKED;
  const { id: eventId, earliest, blockNumber: to } = task.found;
  const job = { kind: "retry", eventId, from: earliest ?? to, to, ...(former && { former }) } as const;
  await ledger.commit({
    remember: [{ ...toEvent(parts, task, "undecided"), failures }],
    checkpoint: parks ? addJob(ledger.checkpoint, job) : undefined,
  });
  if (parks) monitor.parked(eventId, error);
  return parks;
}
