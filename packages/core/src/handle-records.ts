import { type Checkpoint, mustRemember, type RememberedEvent } from "./checkpoint.ts";
import { guarded, handlerError } from "./errors.ts";
import type { Loop } from "./loop.ts";
import { RECORDS_PER_COMMIT } from "./range-sizer.ts";
import { defaultFingerprint, type Found } from "./records.ts";

const RECORDS_PER_BREATH = 1024;

/** Where records come from: a read that may have holes, a complete reread, or a backfill or rescan. */
export type Source = "scan" | "reread" | "backfill";

interface Task<Record> {
  found: Found<Record>;
  late: boolean;
  /** How the event was remembered before. */
  known: RememberedEvent | undefined;
  /** How it will be remembered, unless it is final. */
  entry: RememberedEvent | undefined;
  changed: boolean;
  duplicate: boolean;
}

/** Hands the records that are new or have moved to `handle`, and commits them together with `checkpoint`. */
export async function handleRecords<Record, Tx>(
  loop: Loop<Record, Tx>,
  records: readonly Found<Record>[],
  checkpoint: Checkpoint,
  source: Source,
): Promise<number> {
  const tasks = await guarded("HANDLER_FAILED", "Describing a record failed", () =>
    records.map((found) => planTask(loop, found, checkpoint)).filter((task) => isDue(task, source)),
  );
  const known = tasks.filter((task) => task.known);
  const reverted = known.filter((task) => task.changed).map(idOf);

  await writeAhead(loop, tasks);
  await loop.ledger.commit(async (tx) => {
    await runHandlers(loop, tasks, tx);
    return {
      checkpoint,
      remember: tasks.map((task) => task.entry).filter((entry) => entry !== undefined),
      forget: known.filter((task) => !task.entry).map(idOf),
      refound: known.filter((task) => task.known?.undecided && !task.changed).map(idOf),
      reverted,
    };
  });

  for (const id of reverted) loop.monitor.reverted(id);
  const healed = source === "backfill" ? [] : tasks.filter((task) => task.late && !task.known);
  for (const { found } of healed) loop.monitor.healed(found.id, found.blockNumber);
  return tasks.length;
}

/** Cuts a large read between blocks, so that no commit is much larger than usual. Always yields at least once. */
export function* inCommits<Record>(records: readonly Found<Record>[]): Generator<readonly Found<Record>[]> {
  let start = 0;
  while (records.length - start > 1.5 * RECORDS_PER_COMMIT) {
    let end = start + RECORDS_PER_COMMIT;
    while (end < records.length && records[end]?.blockNumber === records[end - 1]?.blockNumber) end++;
    if (end === records.length) break;
    yield records.slice(start, end);
    start = end;
  }
  yield records.slice(start);
}

const idOf = ({ found }: Task<unknown>): string => found.id;

function planTask<Record, Tx>(loop: Loop<Record, Tx>, found: Found<Record>, checkpoint: Checkpoint): Task<Record> {
  const { ledger } = loop;
  const known = ledger.events.size > 0 ? ledger.events.get(found.id) : undefined;
  const open = mustRemember(checkpoint, found.blockNumber);
  const entry = known || open ? toEntry(loop, found) : undefined;
  return {
    found,
    late: found.blockNumber <= ledger.checkpoint.blockNumber,
    known,
    entry: open ? entry : undefined,
    changed: known !== undefined && known.fingerprint !== entry?.fingerprint,
    duplicate: known !== undefined && !known.undecided && known.blockHash === found.blockHash,
  };
}

function isDue({ late, duplicate, changed }: Task<unknown>, source: Source): boolean {
  // Within one block, a change means that one of the two answers lacked a twin log. Only a reread may overrule.
  return !(late && duplicate) || (changed && source === "reread");
}

function toEntry<Record, Tx>({ adapters }: Loop<Record, Tx>, { record, ...event }: Found<Record>): RememberedEvent {
  const traits = adapters.scan.repeatable;
  const entry: RememberedEvent = event;
  if (traits) entry.fingerprint = (traits.fingerprint ?? defaultFingerprint)(record);
  if (traits?.subject) entry.subject = traits.subject(record);
  if (traits && adapters.memo) entry.memo = adapters.memo(record);
  return entry;
}

/**
 * Remembers events before they are handled. Otherwise a crash after `handle`, followed by a reorg,
 * would leave a credit that nothing knows to revert.
 */
async function writeAhead<Record, Tx>({ adapters, ledger }: Loop<Record, Tx>, tasks: Task<Record>[]): Promise<void> {
  if (!adapters.onRevert || !adapters.scan.repeatable) return;
  const remember = tasks.flatMap(({ known, entry, changed, duplicate }): RememberedEvent[] => {
    // The handler may end up holding either version, so whichever is found next must count as a change.
    if (known && changed) return [{ ...known, fingerprint: "", undecided: true }];
    return entry && !duplicate ? [{ ...entry, undecided: true }] : [];
  });
  if (remember.length > 0) await ledger.commit(() => ({ remember }));
}

async function runHandlers<Record, Tx>({ adapters, breathe }: Loop<Record, Tx>, tasks: Task<Record>[], tx: Tx) {
  let handled = 0;
  for (const { found, late, known, changed, duplicate } of tasks) {
    try {
      if (changed) await adapters.onRevert?.(found.id, { memo: known?.memo, tx });
      const result = adapters.handle(found.record, { eventId: found.id, late, duplicate: duplicate && !changed, tx });
      if (result !== undefined) await result;
    } catch (error) {
      throw handlerError(error, `Handling ${found.id} failed`);
    }
    if (++handled % RECORDS_PER_BREATH === 0) await breathe();
  }
  if (handled > RECORDS_PER_BREATH) await breathe(); // the write that follows cannot be interrupted
}
