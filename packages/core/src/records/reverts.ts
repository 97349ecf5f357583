import type { ChainReader } from "../adapters/chain-reader.ts";
import type { Source } from "../adapters/source.ts";
import type { Change } from "../adapters/store.ts";
import { jobsOf } from "../jobs/job.ts";
import { addJob } from "../jobs/job-list.ts";
import { type Checkpoint, deepestFork } from "../memory/checkpoint.ts";
import { blocksOf, type RememberedEvent } from "../memory/event.ts";
import type { Ledger } from "../memory/ledger.ts";
import type { Callbacks } from "../settings.ts";
import type { Monitor } from "../status/monitor.ts";
import { findOrphans, isPlaced } from "./find-orphans.ts";
import type { Handlers } from "./handlers.ts";

export const orphaned = ({ id }: RememberedEvent): Change => ({ type: "orphaned", id });

/** The event one revision on. */
export function revised(event: RememberedEvent): RememberedEvent {
  return { ...event, revision: (event.revision ?? 0) + 1, revisedAt: Date.now() };
}

/** A scan may have stopped asking for these payments, so what it read since their fork does not count as a first read. */
function readAgain(checkpoint: Checkpoint, events: readonly RememberedEvent[]): Checkpoint {
  const { startBlock, forgottenThrough = -1, blockNumber: to } = checkpoint;
  const first = events.reduce((low, event) => Math.min(low, blocksOf(event).from), to);
  const from = Math.max(first - deepestFork(checkpoint), forgottenThrough + 1, startBlock);
  return from > to ? checkpoint : addJob(checkpoint, { kind: "backfill", from, to });
}

export interface Reverts {
  /** Tells the handlers and the store that these events are gone, newest first. */
  revert(events: readonly RememberedEvent[], signal: AbortSignal): Promise<void>;
  /** Reverts the events up to `head` that no rewind will find, if their blocks have left the chain. */
  revertOrphans(head: number, signal: AbortSignal): Promise<void>;
}

interface Parts<Tx> {
  ledger: Ledger<Tx>;
  chain: ChainReader;
  source: Pick<Source<unknown>, "repeats">;
  handlers: Handlers<Tx>;
  monitor: Pick<Monitor, "reverted">;
  callbacks: Pick<Callbacks<never, Tx>, "onRevert">;
}

export function createReverts<Tx>(parts: Parts<Tx>): Reverts {
  const { ledger, chain, source, handlers, monitor, callbacks } = parts;

  async function revert(events: readonly RememberedEvent[], signal: AbortSignal): Promise<void> {
    if (events.length === 0) return;
    const owed = events.map((event): RememberedEvent => {
      return event.state === "reverting" ? event : { ...revised(event), state: "reverting" };
    });
    // Stored first. If the event came back after a crash in onRevert, it would otherwise keep its old revision.
    if (callbacks.onRevert) await ledger.commit({ remember: owed, changes: owed.map(orphaned) });
    await handlers.run(
      {
        items: owed.toReversed(),
        describe: ({ id }) => `Reverting ${id}`,
        call: ({ id, memo, revision = 1 }, tx) => callbacks.onRevert?.(id, { memo, revision, tx }),
        draft: (done) => ({
          checkpoint: source.repeats ? undefined : readAgain(ledger.checkpoint, done),
          remember: done.map(({ memo: _memo, ...event }) => ({ ...event, state: "past" })),
          changes: done.map(({ id, revision = 1 }) => ({ type: "reverted", id, revision })),
        }),
        committed(done) {
          for (const { id } of done) monitor.reverted(id);
        },
      },
      signal,
    );
  }

  async function revertOrphans(head: number, signal: AbortSignal): Promise<void> {
    const open = await ledger.find({ states: ["undecided", "reverting"] });
    // No anchor vouches for what a failed range or a rewind left ahead of the cursor.
    const span = { from: ledger.checkpoint.blockNumber + 1, to: head };
    const ahead = (await ledger.find({ states: ["replaying", "handled"], span })).filter(isPlaced);
    // A parked event's job finds out whether it is an orphan.
    const parked = new Set(jobsOf(ledger.checkpoint, "retry").map(({ eventId }) => eventId));
    const undecided = open.filter(({ id, state, blockNumber }) => {
      return state === "undecided" && blockNumber <= head && !parked.has(id);
    });
    const owed = open.filter(({ state }) => state === "reverting");
    await revert([...owed, ...(await findOrphans(chain, [...undecided, ...ahead], signal))], signal);
  }

  return { revert, revertOrphans };
}
