import { withEventIndex } from "../adapters/event-index.ts";
import type { Commit, StoreSession } from "../adapters/store.ts";
import { firstOpenBlock } from "../jobs/job.ts";
import { ChainWatcherError, guarded } from "../support/errors.ts";
import type { MaybePromise } from "../support/timing.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { type EventQuery, isReverted, type RememberedEvent } from "./event.ts";
import { withoutUnusedFilters } from "./filters.ts";
import { parseCheckpoint } from "./parse-checkpoint.ts";

/** A commit, less whatever it leaves as it is. */
export type Draft = Partial<Commit>;

/** The watcher's access to what is stored. Its copy of the checkpoint changes only when a commit has succeeded. */
export class Ledger<Tx> {
  /** Changes when the cursor moves back or another process wrote. A read begun in an earlier epoch is void. */
  epoch = 0;
  stored: Checkpoint | undefined;

  readonly #session: StoreSession<Tx>;
  readonly #events: ReturnType<typeof withEventIndex<Tx>>;
  #initial: Checkpoint | undefined;

  constructor(session: StoreSession<Tx>) {
    this.#session = session;
    this.#events = session.findEvents ? (session as Required<typeof session>) : withEventIndex(session);
  }

  get current(): Checkpoint | undefined {
    return this.stored ?? this.#initial;
  }

  get checkpoint(): Checkpoint {
    if (this.current) return this.current;
    throw new ChainWatcherError("INVALID_OPTIONS", "This watcher has not run yet. Start it first.");
  }

  /** Sets the checkpoint to work from until one is stored. */
  begin(initial: Checkpoint): void {
    this.#initial ??= initial;
  }

  /** Takes the right to scan, if it is free, and catches up with the store. */
  async acquire(): Promise<boolean> {
    const leading = await guarded("STORE_FAILED", "Taking the right to scan failed", () => this.#session.acquire());
    await this.reload();
    return leading;
  }

  /** The stored checkpoint. Unlike `reload`, this may be called while a commit is under way. */
  async load(): Promise<Checkpoint | undefined> {
    const loaded = await guarded("STORE_FAILED", "Loading the checkpoint failed", () => this.#session.load());
    return loaded === this.stored ? loaded : parseCheckpoint(loaded);
  }

  async reload(): Promise<void> {
    const checkpoint = await this.load();
    if (checkpoint?.sequence !== this.stored?.sequence) this.epoch++;
    this.stored = checkpoint;
  }

  release(): Promise<void> {
    return guarded("STORE_FAILED", "Releasing the store failed", () => this.#session.release());
  }

  find(query: EventQuery): Promise<RememberedEvent[]> {
    return guarded("STORE_FAILED", "Reading the store failed", () => this.#events.findEvents(query));
  }

  /** The stored checkpoint's lines. A database store adds none, so there they cannot be out of date. */
  async keptIds(): Promise<readonly string[]> {
    return (this.recalls ? this.current : await this.load())?.keptIds ?? [];
  }

  /** The events that may turn up in any block: those that a reorg displaced, or removed within the last day. */
  async displaced(): Promise<RememberedEvent[]> {
    const events = await this.find({ states: ["undecided", "replaying", "reverting", "past"] });
    return events.filter((event) => event.state !== "past" || isReverted(event));
  }

  /** Whether the store keeps records of its own. */
  get recalls(): boolean {
    return this.#session.records !== undefined;
  }

  /** Whether those records hold every event, because each is a transfer. */
  get recallsAll(): boolean {
    return this.recalls && this.checkpoint.identity.kind === "transfers";
  }

  /** The events that the store still has on record, in pages. */
  async *recall(query: Pick<EventQuery, "keys" | "span">): AsyncGenerator<RememberedEvent[]> {
    yield* this.#session.records?.recall(query) ?? [];
  }

  async commit(work: Draft | ((tx: Tx) => MaybePromise<Draft>)): Promise<void> {
    const before = this.checkpoint;
    let after = before;
    await guarded("STORE_FAILED", "Saving the checkpoint failed", () =>
      this.#events.commit(async (tx) => {
        const draft = typeof work === "function" ? await work(tx) : work;
        after = successor(before, draft.checkpoint ?? before);
        return { remember: [], forget: [], changes: [], ...draft, checkpoint: after };
      }),
    );
    this.stored = after;
    if (after.blockNumber < before.blockNumber) this.epoch++;
  }

  /** Changes the stored checkpoint without the right to scan. `change` runs again if another writer gets there first. */
  async amend(change: (checkpoint: Checkpoint) => Checkpoint): Promise<void> {
    for (let stored = false; !stored; ) {
      await this.reload();
      const before = this.checkpoint;
      const after = successor(before, change(before));
      stored = await guarded("STORE_FAILED", "Saving the checkpoint failed", () => {
        if (this.#session.amend) return this.#session.amend(after);
        throw new ChainWatcherError("ALREADY_RUNNING", "Another process is scanning. Ask that one, or stop it first.");
      });
    }
    await this.reload();
  }
}

function successor(before: Checkpoint, after: Checkpoint): Checkpoint {
  const verifiedBlock = Math.min(after.verifiedBlock, after.blockNumber, firstOpenBlock(after) - 1);
  return { ...withoutUnusedFilters(after), verifiedBlock, sequence: before.sequence + 1 };
}
