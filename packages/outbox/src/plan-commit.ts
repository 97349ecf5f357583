import { hash } from "node:crypto";
import type { Commit } from "@chain-watcher/core";
import type { OutboxWork } from "./driver.ts";
import { found, type History, orphan, revert } from "./life-cycle.ts";
import { lookupKeysIn, type MessageRow, transferIdOf } from "./message-row.ts";

/** What stays of a pruned transfer: 128 bits of its id's hash, in hex. */
export const tombstoneOf = (row: MessageRow): string => hash("sha256", transferIdOf(row)).slice(0, 32);

/** What a commit means for the outbox, if anything. `arrivals` are the transfers that were enqueued during it. */
export function planCommit(commit: Commit, arrivals: readonly MessageRow[]): OutboxWork | undefined {
  const corrected = [...commit.orphaned, ...commit.reverted, ...commit.refound];
  if (arrivals.length + corrected.length === 0) return undefined;
  return {
    lookupKeys: [...arrivals.map((row) => row.lookupKey), ...corrected.flatMap(lookupKeysIn)],
    tombstones: () => arrivals.map(tombstoneOf),
    plan: (existing, pruned) => plan(commit, arrivals, existing, pruned),
  };
}

function plan(
  commit: Commit,
  arrivals: readonly MessageRow[],
  existing: readonly MessageRow[],
  pruned: ReadonlySet<string>,
) {
  const histories = new Histories(existing);
  for (const history of histories.of(commit.orphaned)) orphan(history);
  for (const history of histories.of(commit.reverted)) revert(history);
  for (const history of histories.of(commit.refound)) found(history);

  for (const arrival of arrivals) {
    const history = histories.matching(arrival);
    if (history) found(history, arrival);
    else if (pruned.size === 0 || !pruned.has(tombstoneOf(arrival))) histories.add(arrival);
  }

  const before = new Map(existing.map((row) => [row.seq, JSON.stringify(row)]));
  const changes = { inserts: [] as MessageRow[], updates: [] as MessageRow[] };
  for (const history of histories.all) {
    for (const row of history) {
      if (row.seq === 0) changes.inserts.push(row);
      else if (JSON.stringify(row) !== before.get(row.seq)) changes.updates.push(row);
    }
  }
  return changes;
}

/** Finds transfers by transaction first: most are alone in theirs, and then no id has to be built or compared. */
class Histories {
  readonly all: History[] = [];
  readonly #firstByKey = new Map<number, History>();
  readonly #byId = new Map<string, History>();
  readonly #publishedCounts = new Map<string, number>();

  constructor(existing: readonly MessageRow[]) {
    for (const row of existing.toSorted((a, b) => a.revision - b.revision)) {
      if (row.revision > 0) this.#byId.get(transferIdOf(row))?.push({ ...row });
      else this.#index(this.#start({ ...row }));
    }
  }

  of(ids: readonly string[]): History[] {
    return ids.map((id) => this.#byId.get(id)).filter((history) => history !== undefined);
  }

  matching(row: MessageRow): History | undefined {
    const first = this.#firstByKey.get(row.lookupKey);
    if (!first) return undefined;
    this.#index(first);
    return this.#byId.get(transferIdOf(row));
  }

  /** After a reorg, a different transfer can land on a log index that has been published already. */
  add(row: MessageRow): void {
    const alone = !this.#firstByKey.has(row.lookupKey);
    if (alone) this.#start(row);
    else this.#index(this.#start({ ...row, suffix: this.#publishedCounts.get(placeOf(row)) ?? 0 }));
  }

  #start(row: MessageRow): History {
    const history: History = [row];
    this.all.push(history);
    if (!this.#firstByKey.has(row.lookupKey)) this.#firstByKey.set(row.lookupKey, history);
    return history;
  }

  #index(history: History): void {
    const [row] = history;
    this.#byId.set(transferIdOf(row), history);
    this.#publishedCounts.set(placeOf(row), Math.max(row.suffix + 1, this.#publishedCounts.get(placeOf(row)) ?? 0));
  }
}

const placeOf = (row: MessageRow): string => `${row.token}:${row.transactionHash}:${row.publishedIndex}`;
