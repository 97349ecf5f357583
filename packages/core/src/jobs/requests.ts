import type { Checkpoint } from "../memory/checkpoint.ts";
import { otherKindLostThrough } from "../records/lost-ids.ts";
import { ChainWatcherError } from "../support/errors.ts";
import type { Span } from "../support/spans.ts";
import { pause } from "../support/timing.ts";
import { type Job, lastingError } from "./job.ts";
import { addJob, dropJob } from "./job-list.ts";

// What an operator may ask for, as changes to the checkpoint. They need no handlers, so any process can make them.

const POLL_MS = 100;
/** The watcher must have got somewhere with a job by then. */
const PATIENCE_MS = 60_000;

/** Each has at most half the blocks of the last, so these get below a provider's cap. */
const MAX_TRIES = 6;

const refuse = (message: string) => new ChainWatcherError("INVALID_OPTIONS", message);

/** It takes the place of any that was refused. */
export function requestRewind(checkpoint: Checkpoint, block: number): Checkpoint {
  const { blockNumber, countsIds, halted, forgottenThrough = -1 } = checkpoint;
  const target = Math.max(block, checkpoint.startBlock - 1);
  const lost = otherKindLostThrough(checkpoint);
  if (target < lost) {
    throw refuse(
      `Cannot rewind to ${block}: another kind of scan gave the ids up to block ${lost}. Choose that or a later one.`,
    );
  }
  // After a halt there may be no later block to go back to.
  if (countsIds && !halted && target < forgottenThrough) {
    throw refuse(
      `Cannot rewind to ${block}: the ids up to block ${forgottenThrough} are forgotten, and a replay could give others. Choose that or a later one, and rescan the rest.`,
    );
  }
  const jobs = checkpoint.jobs.filter(({ kind, error }) => kind !== "rewind" || !error);
  if (block <= blockNumber)
    return addJob({ ...checkpoint, jobs }, { kind: "rewind", from: block + 1, to: Number.MAX_SAFE_INTEGER });
  throw refuse(`Cannot rewind to ${block}: the cursor is at ${blockNumber}, and moving it forward would skip blocks.`);
}

/** What lies past the cursor will be read anyway. */
export function requestRescan(checkpoint: Checkpoint, { from, to }: Span): Checkpoint {
  const last = Math.min(to, checkpoint.blockNumber);
  return from <= last ? addJob(checkpoint, { kind: "rescan", from, to: last }) : checkpoint;
}

export function requestDrop(checkpoint: Checkpoint, id: number): Checkpoint {
  if (checkpoint.jobs.some((job) => job.id === id)) return dropJob(checkpoint, id);
  throw refuse(`There is no job ${id}. The status lists the jobs.`);
}

/** How a caller reaches the list, and what it can do about a job meanwhile. */
export interface Desk {
  change(change: (checkpoint: Checkpoint) => Checkpoint): Promise<void>;
  /** Does some of the job here, if this process may. Resolves to the list as it then stands, and whether it did. */
  attend(id: number): Promise<{ jobs: readonly Job[]; worked: boolean }>;
}

/** Appends a job and waits for it. One that keeps failing is taken off the list again, and its error is thrown. */
export async function submit(desk: Desk, request: (checkpoint: Checkpoint) => Checkpoint, signal: AbortSignal) {
  let id = 0;
  await desk.change((checkpoint) => {
    id = checkpoint.nextJobId;
    const changed = request(checkpoint);
    if (changed.nextJobId === id) id = -1;
    return changed;
  });
  let last = { from: -1, at: 0 };
  for (;;) {
    const { jobs, worked } = await desk.attend(id);
    const job = jobs.find((candidate) => candidate.id === id);
    if (!job) return;
    // A handler's failure is not worth another try.
    const error = lastingError(job, job.error?.code === "HANDLER_FAILED" ? 0 : MAX_TRIES);
    if (error) {
      await desk.change((checkpoint) => dropJob(checkpoint, id));
      throw error;
    }
    if (worked || job.from !== last.from) last = { from: job.from, at: performance.now() };
    if (performance.now() - last.at > PATIENCE_MS) {
      throw new ChainWatcherError(
        "ALREADY_RUNNING",
        `The watcher has not taken up job ${id} yet. It stays on its list.`,
      );
    }
    if (!worked || job.error) await pause(POLL_MS, signal);
    signal.throwIfAborted();
  }
}
