import type { JobRunner } from "../jobs/job-runner.ts";
import { type Desk, submit } from "../jobs/requests.ts";
import type { Checkpoint } from "../memory/checkpoint.ts";
import { requestSettings, type SettingChange } from "../memory/identity.ts";
import type { Ledger } from "../memory/ledger.ts";
import type { ChainView } from "../tip/chain-view.ts";
import type { Rewinder } from "../tip/rewind.ts";
import type { Leadership } from "./leadership.ts";
import type { Preparer } from "./preparer.ts";

/** What `reconfigure` did. */
export interface Reconfiguration {
  changes: SettingChange[];
  /** The first block that is read with the new settings. */
  fromBlock: number;
  /** True if another process is scanning. It goes on as before, until one with the new settings takes over. */
  pending: boolean;
}

interface Parts {
  id: string;
  ledger: Ledger<unknown>;
  leadership: Leadership;
  preparer: Preparer;
  rewinder: Rewinder;
  jobs: JobRunner;
}

type Change = (checkpoint: Checkpoint) => Checkpoint;

/** An operator's requests, made through a watcher. It does them itself if it can lead, and otherwise waits for the leader. */
export function createRequester({ id, ledger, leadership, preparer, rewinder, jobs }: Parts) {
  function deskFor(signal: AbortSignal): Desk {
    let view: ChainView | undefined;
    async function prepare(leading: boolean): Promise<void> {
      if (leading) view ??= await preparer.toLead(true, signal);
      else await preparer.toStandBy(signal);
    }
    return {
      change: (change) =>
        leadership.asAnyone(signal, async (leading) => {
          await prepare(leading);
          await leadership.change(leading, change);
        }),
      async attend(jobId) {
        const worked = await leadership.asAnyone(signal, async (leading) => {
          await prepare(leading);
          const job = ledger.checkpoint.jobs.find((candidate) => candidate.id === jobId);
          if (leading && job?.kind === "rewind") await rewinder.runJob(job, signal);
          return leading;
        });
        if (worked && view) await jobs.hasten(jobId, view, signal);
        return { jobs: ledger.checkpoint.jobs, worked };
      },
    };
  }

  function reconfigure(fromBlock: number | undefined, signal: AbortSignal): Promise<Reconfiguration> {
    return leadership.asAnyone(signal, async (leading) => {
      const identity = await preparer.identity(signal);
      if (leading && !ledger.stored) await preparer.toLead(true, signal);
      let request = requestSettings(ledger.checkpoint, identity, fromBlock, id);
      await leadership.change(leading, (checkpoint) => {
        request = requestSettings(checkpoint, identity, fromBlock, id);
        return request.checkpoint;
      });
      if (leading) await preparer.toLead(true, signal);
      const start = ledger.checkpoint.blockHash === null ? ledger.checkpoint.startBlock : request.fromBlock;
      return { changes: request.changes, fromBlock: start, pending: !leading };
    });
  }

  return {
    reconfigure,
    submit: (request: Change, signal: AbortSignal) => submit(deskFor(signal), request, signal),
    change: (change: Change, signal: AbortSignal) =>
      leadership.asAnyone(signal, (leading) => leadership.change(leading, change)),
  };
}
