import { type Checkpoint, floorOf, mustRemember, parseCheckpoint, type RememberedEvent } from "./checkpoint.ts";
import { guarded } from "./errors.ts";
import type { Commit, StoreSession } from "./store.ts";
import type { MaybePromise } from "./timing.ts";

/** The watcher's copy of what the store holds. It changes only when a commit has succeeded. */
export class Ledger<Tx> {
  readonly events = new Map<string, RememberedEvent>();
  readonly undecided = new Map<string, RememberedEvent>();
  /** Changes when the cursor moves back or another process wrote. A read begun in an earlier epoch is void. */
  epoch = 0;
  stored: Checkpoint | undefined;

  readonly #session: StoreSession<Tx>;
  #initial: Checkpoint | undefined;
  #inSync = false;
  #mirroredSequence: number | undefined;

  constructor(session: StoreSession<Tx>) {
    this.#session = session;
  }

  get checkpoint(): Checkpoint {
    const checkpoint = this.stored ?? this.#initial;
    if (!checkpoint) throw new Error("The ledger was read before it began");
    return checkpoint;
  }

  /** Sets the checkpoint to work from until one is stored. */
  begin(initial: Checkpoint): void {
    this.#initial ??= initial;
  }

  /** Takes the right to scan and catches up with the store. A standby learns only the checkpoint. */
  acquire(): Promise<boolean> {
    return guarded("STORE_FAILED", "Loading the checkpoint failed", async () => {
      const leading = await this.#session.acquire();
      if (leading && this.#inSync) return true;
      this.#inSync = false;
      this.stored = parseCheckpoint(await this.#session.load());
      if (leading && this.stored?.sequence !== this.#mirroredSequence) await this.#reloadEvents();
      this.#inSync = leading;
      return leading;
    });
  }

  release(): Promise<void> {
    this.#inSync = false;
    return guarded("STORE_FAILED", "Releasing the store failed", () => this.#session.release());
  }

  async recall(block: number): Promise<RememberedEvent[]> {
    return (await guarded("STORE_FAILED", "Reading the store failed", () => this.#session.recall?.(block))) ?? [];
  }

  async commit(work: (tx: Tx) => MaybePromise<Partial<Commit>>): Promise<void> {
    const before = this.checkpoint;
    let commit = this.#complete({});
    // Until the commit is acknowledged it may or may not have happened, so a failure forces a reload.
    this.#inSync = false;
    await guarded("STORE_FAILED", "Saving the checkpoint failed", () =>
      this.#session.commit(async (tx) => {
        commit = this.#complete(await work(tx));
        return commit;
      }),
    );
    this.stored = commit.checkpoint;
    this.#mirror(commit.remember, commit.forget);
    if (commit.checkpoint.blockNumber < before.blockNumber) this.epoch++;
    this.#inSync = true;
  }

  #complete(change: Partial<Commit>): Commit {
    const { checkpoint = this.checkpoint, remember = [], orphaned = [], refound = [], reverted = [] } = change;
    const renewed = new Set(remember.map(({ id }) => id));
    const forget = [...(change.forget ?? []), ...this.#expiredBy(checkpoint).filter((id) => !renewed.has(id))];
    const sequence = this.checkpoint.sequence + 1;
    return { checkpoint: { ...checkpoint, sequence }, remember, forget, orphaned, refound, reverted };
  }

  #expiredBy(next: Checkpoint): string[] {
    const { checkpoint } = this;
    // Most commits move neither bound, and so cost nothing here however large the memory is.
    if (floorOf(next) === floorOf(checkpoint) && next.unverified[0]?.from === checkpoint.unverified[0]?.from) return [];
    const expired = (event: RememberedEvent) => !event.undecided && !mustRemember(next, event.blockNumber);
    return [...this.events.values()].filter(expired).map(({ id }) => id);
  }

  async #reloadEvents(): Promise<void> {
    const events = await this.#session.loadEvents();
    this.#mirror(events, [...this.events.keys()]);
    this.epoch++;
  }

  #mirror(remember: readonly RememberedEvent[], forget: readonly string[]): void {
    for (const id of forget) {
      this.events.delete(id);
      this.undecided.delete(id);
    }
    for (const event of remember) {
      this.events.set(event.id, event);
      if (event.undecided) this.undecided.set(event.id, event);
      else this.undecided.delete(event.id);
    }
    this.#mirroredSequence = this.stored?.sequence;
  }
}
