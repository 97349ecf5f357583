import type { Checkpoint, RememberedEvent } from "./checkpoint.ts";
import type { MaybePromise } from "./timing.ts";

/** Where a watcher keeps its progress. `load` and `save` are enough; `session` adds transactions and locking. */
export interface CheckpointStore<Tx = undefined> {
  load(id: string): MaybePromise<Checkpoint | null | undefined>;
  save(id: string, checkpoint: Checkpoint): unknown;
  /** Called once, when the watcher is created. The watcher then uses nothing but the session. */
  session?(id: string): StoreSession<Tx>;
}

/** Everything one commit changes. It is stored whole or not at all. */
export interface Commit {
  /** Without `events`. Refuse it with `LEASE_LOST` unless its `sequence` follows the stored one (0 if none). */
  checkpoint: Checkpoint;
  /** Events to add to the memory, or replace in it. */
  remember: readonly RememberedEvent[];
  /** Ids to drop from the memory. */
  forget: readonly string[];
  /** Ids whose block has just been found orphaned. */
  orphaned: readonly string[];
  /** Undecided ids that were found again, unchanged. */
  refound: readonly string[];
  /** Ids that vanished from the chain or changed. */
  reverted: readonly string[];
}

/** One watcher's access to a store with transactions. */
export interface StoreSession<Tx> {
  /**
   * Takes or keeps the right to scan; called before every poll. Return `false` to wait as a standby,
   * or throw `ALREADY_RUNNING` to refuse a second scanner.
   */
  acquire(): MaybePromise<boolean>;
  release(): MaybePromise<void>;
  /** The checkpoint, without `events`. */
  load(): MaybePromise<Checkpoint | undefined>;
  loadEvents(): MaybePromise<RememberedEvent[]>;
  /** Runs `work`, which runs the handlers, and stores what it returns together with their writes. */
  commit(work: (tx: Tx) => Promise<Commit>): Promise<void>;
  /** Events after `block` that the store knows of and the watcher may have forgotten, for a rewind below finality. */
  recall?(block: number): MaybePromise<RememberedEvent[]>;
}
