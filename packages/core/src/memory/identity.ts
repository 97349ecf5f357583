import type { ChainReader } from "../adapters/chain-reader.ts";
import type { Source } from "../adapters/source.ts";
import { type JobOf, jobsOf } from "../jobs/job.ts";
import { addJob, dropJob, relaxTallies } from "../jobs/job-list.ts";
import type { Settings } from "../settings.ts";
import { ChainWatcherError, guarded } from "../support/errors.ts";
import { type Checkpoint, type Identity, withCursor } from "./checkpoint.ts";
import { keepFormerFilter, type OpenWork, takeOver } from "./inherit-jobs.ts";

/** One setting that differs from the stored one. */
export interface SettingChange {
  setting: string;
  from: string;
  to: string;
}

/** What to say after a stored value, where its option may be given in another unit. */
export const unitOf = (setting: string): string => (setting === "minAmount" ? " (both in atomic units)" : "");

/** Asks the provider and the source what this watcher is watching. `output` is where its events go. */
export async function learnIdentity(
  { source, chain, settings }: { source: Pick<Source<unknown>, "identify">; chain: ChainReader; settings: Settings },
  output: string,
  signal: AbortSignal,
): Promise<Identity> {
  const [chainId, declared] = await Promise.all([
    chain.chainId(signal),
    guarded("SCAN_FAILED", "Preparing the scan failed", () => source.identify(signal)),
  ]);
  const identity: Identity = { ...(chainId !== undefined && { chainId: String(chainId) }), ...declared, output };
  if (chainId !== undefined && identity.chainId !== String(chainId)) {
    const message = `The watcher's provider serves chain ${chainId}, the scan's chain ${identity.chainId}. Use one provider for both.`;
    throw new ChainWatcherError("WRONG_CHAIN", message);
  }
  // A source that declares its filter has the loop's settings pinned with it.
  if (declared.chainId === undefined) return identity;
  const { confirmations, startBlock } = settings;
  return {
    ...identity,
    confirmations: String(confirmations),
    ...(startBlock !== undefined && { startBlock: String(startBlock) }),
  };
}

/** The settings that both know, and that differ. */
function changesFrom({ identity, startBlock }: Checkpoint, current: Identity): SettingChange[] {
  const stored: Identity = { startBlock: current.startBlock === "latest" ? "latest" : String(startBlock), ...identity };
  return Object.entries(current).flatMap(([setting, to]) => {
    const from = stored[setting] ?? to;
    return from === to ? [] : { setting, from, to };
  });
}

/** The reconfiguration that is waiting for these settings, if they are not the stored ones. Any others are refused. */
export function checkIdentity(checkpoint: Checkpoint, current: Identity, id: string): JobOf<"reconfigure"> | undefined {
  const waiting = jobsOf(checkpoint, "reconfigure").find(({ identity }) => {
    return changesFrom({ ...checkpoint, identity: { ...checkpoint.identity, ...identity } }, current).length === 0;
  });
  const changes = waiting ? [] : changesFrom(checkpoint, current);
  if (changes.length > 0) throw refusal(changes, id);
  return waiting;
}

function refusal(changes: SettingChange[], id: string): ChainWatcherError {
  const settings = changes.map(({ setting }) => setting);
  const differences = changes
    .map(({ setting, from, to }) => `${setting} was ${from} and is now ${to}${unitOf(setting)}`)
    .join("; ");
  const wayOn = settings.includes("chainId")
    ? "A watcher's chain cannot change: restore it, or use another id"
    : settings.includes("kind") || settings.includes("output")
      ? "That is another kind of watcher: give it another id. If it is meant to take over, call watcher.reconfigure()"
      : "Restore them, or adopt the new ones with `chain-watcher reconfigure` or, in your own program, `await watcher.reconfigure()` before start()";
  const message = `The stored state of watcher "${id}" belongs to other settings: ${differences}. ${wayOn}.`;
  return new ChainWatcherError("SETTINGS_CHANGED", message, { settings });
}

/** Puts new settings on the job list, in place of any that were waiting. By default they apply after the cursor. */
export function requestSettings(checkpoint: Checkpoint, identity: Identity, fromBlock: number | undefined, id: string) {
  const changes = changesFrom(checkpoint, identity);
  if (changes.some(({ setting }) => setting === "chainId")) throw refusal(changes, id);
  const newStart = Number(changes.find(({ setting }) => setting === "startBlock")?.to);
  const from = Math.min(
    fromBlock ?? (newStart < checkpoint.startBlock ? newStart : Infinity),
    checkpoint.blockNumber + 1,
  );
  if (identity.kind !== checkpoint.identity.kind && checkpoint.blockHash && from <= checkpoint.blockNumber) {
    const message = `Another kind of scan cannot go back to block ${from}, since it would give old payments new ids. Leave out fromBlock, and keep the start block.`;
    throw new ChainWatcherError("INVALID_OPTIONS", message, { settings: ["fromBlock"] });
  }
  const cleared = jobsOf(checkpoint, "reconfigure").reduce((list, job) => dropJob(list, job.id), checkpoint);
  const wanted = changes.length > 0 || from <= checkpoint.blockNumber;
  const job = {
    kind: "reconfigure",
    identity,
    cursor: checkpoint.blockNumber,
    from,
    to: Number.MAX_SAFE_INTEGER,
  } as const;
  return { checkpoint: wanted ? addJob(cleared, job) : cleared, changes, fromBlock: from };
}

/** The settings that do not bear on what a read finds. */
const NOT_OF_THE_FILTER = new Set(["confirmations", "startBlock", "output"]);

function inheritJobs(checkpoint: Checkpoint, job: JobOf<"reconfigure">, open: OpenWork): Checkpoint {
  if (job.identity.kind !== checkpoint.identity.kind) return takeOver(checkpoint, job, open);
  const sameFilter = changesFrom(checkpoint, job.identity).every(({ setting }) => NOT_OF_THE_FILTER.has(setting));
  return sameFilter ? checkpoint : keepFormerFilter(checkpoint, job);
}

/** Takes on the settings of a job. The blocks that they should have covered become a backfill. */
export function adoptSettings(
  checkpoint: Checkpoint,
  job: JobOf<"reconfigure">,
  confirmed: number,
  open: OpenWork,
): Checkpoint {
  const sameKind = job.identity.kind === checkpoint.identity.kind;
  const { chainId } = checkpoint.identity;
  const { chainId: _current, ...settings } = job.identity;
  // Derived ids begin with the stored chain id, or else with the watcher's id, so it is neither added nor dropped.
  const identity: Identity = { ...(sameKind && checkpoint.identity), ...settings, ...(chainId && { chainId }) };
  const adopted = relaxTallies({ ...inheritJobs(dropJob(checkpoint, job.id), job, open), identity });
  const unscanned = checkpoint.blockHash === null && identity.startBlock !== checkpoint.identity.startBlock;
  if (unscanned) {
    // Nothing depends on the old start, which may have been mistyped.
    const wanted = Number(identity.startBlock);
    const startBlock = Math.min(
      Number.isNaN(wanted) ? confirmed : wanted,
      job.from < checkpoint.startBlock ? job.from : Infinity,
    );
    return withCursor({ ...adopted, startBlock: Math.max(0, startBlock) }, undefined);
  }
  // What the old kind read while the job waited is left to its second reads.
  const span = { from: sameKind ? job.from : checkpoint.blockNumber + 1, to: checkpoint.blockNumber };
  const widened = { ...adopted, startBlock: Math.min(checkpoint.startBlock, span.from), reconfigured: span };
  return span.from <= span.to ? addJob(widened, { kind: "backfill", ...span }) : widened;
}
