import type { ChainReader } from "../adapters/chain-reader.ts";
import type { BlockHeader } from "../adapters/provider.ts";
import type { Job } from "../jobs/job.ts";
import { dropJob, replaceJob } from "../jobs/job-list.ts";
import type { Anchor } from "../memory/anchors.ts";
import { floorOf, rewindCheckpoint } from "../memory/checkpoint.ts";
import { isReverted, type RememberedEvent } from "../memory/event.ts";
import type { Ledger } from "../memory/ledger.ts";
import { findOrphans, hashAt, isPlaced } from "../records/find-orphans.ts";
import type { Handlers } from "../records/handlers.ts";
import { orphaned } from "../records/reverts.ts";
import type { Callbacks, Settings } from "../settings.ts";
import type { Monitor } from "../status/monitor.ts";
import { STUCK_AFTER } from "../status/status.ts";
import { ChainWatcherError, type ErrorCode } from "../support/errors.ts";

const HOW_TO_RECOVER =
  "Check the provider, then rewind to a block you trust: `chain-watcher rewind --to <block>`, or watcher.rewind(block).";

export interface Rewinder {
  /** A block that the provider lacks is lag, not a reorg. If the cursor's block stands, any halt is lifted. */
  cursorWasReplaced(signal: AbortSignal): Promise<boolean>;
  /** Rewinds to the newest anchor that still matches, or halts if the policy or finality says so. */
  recover(signal: AbortSignal): Promise<"rewound">;
  /** The same for orphans that slipped past the anchors, which takes a provider that answers from two forks at once. */
  recoverFrom(orphans: readonly RememberedEvent[], signal: AbortSignal): Promise<void>;
  /** An operator's rewind, which may go below finality. */
  runJob(job: Job, signal: AbortSignal): Promise<void>;
}

interface Parts<Tx> {
  ledger: Ledger<Tx>;
  chain: ChainReader;
  handlers: Handlers<Tx>;
  monitor: Pick<Monitor, "reorged" | "failed">;
  callbacks: Pick<Callbacks<never, Tx>, "onReorg">;
  settings: Pick<Settings, "reorgPolicy" | "reorgRewind">;
}

interface Rewind {
  /** The last block to keep. */
  block: number;
  /** It must still stand when the rewind commits. */
  anchor?: Anchor | undefined;
  proven?: readonly RememberedEvent[];
  job?: Job;
  /** The cursor's block stands. */
  unforked?: boolean;
}

export function createRewinder<Tx>({ ledger, chain, handlers, monitor, callbacks, settings }: Parts<Tx>): Rewinder {
  const stands = async (anchor: Anchor, signal: AbortSignal) =>
    anchor.hash === (await hashAt(chain, anchor.number, signal));

  async function cursorWasReplaced(signal: AbortSignal): Promise<boolean> {
    const { halted, ...checkpoint } = ledger.checkpoint;
    if (checkpoint.blockHash === null) return false;
    const canonical = await chain.header(checkpoint.blockNumber, signal);
    if (canonical?.hash === checkpoint.blockHash && halted) await ledger.commit({ checkpoint });
    if (canonical) return canonical.hash !== checkpoint.blockHash;
    // On a chain whose heights may have no block, a fork can leave this one empty.
    const next = await chain.header(checkpoint.blockNumber + 1, signal);
    return next !== null && !(await stands({ number: checkpoint.blockNumber, hash: checkpoint.blockHash }, signal));
  }

  async function newestStanding(upTo: number, signal: AbortSignal): Promise<Anchor | undefined> {
    for (const anchor of ledger.checkpoint.anchors.toReversed()) {
      if (anchor.number <= upTo && (await stands(anchor, signal))) return anchor;
    }
    return undefined;
  }

  /** Stored, so that senders in every process stop too. */
  async function halt(code: ErrorCode, problem: string): Promise<never> {
    const halted = `${problem} ${HOW_TO_RECOVER}`;
    await ledger.commit({ checkpoint: { ...ledger.checkpoint, halted } });
    throw new ChainWatcherError(code, halted);
  }

  async function haltIfAsked(replaced: number, unchanged: Anchor | undefined): Promise<void> {
    if (settings.reorgPolicy !== "halt") return;
    const lastGood = unchanged ? ` Block ${unchanged.number} is unchanged.` : "";
    await halt("REORG_HALTED", `A reorg replaced block ${replaced}, and the policy is to halt.${lastGood}`);
  }

  async function recover(signal: AbortSignal): Promise<"rewound"> {
    const { checkpoint } = ledger;
    const [cursor, floor] = [checkpoint.blockNumber, floorOf(checkpoint)];
    const anchor = await newestStanding(cursor, signal);
    if (anchor?.number === cursor) throw inconsistent(`The provider gave two hashes for block ${cursor}.`);
    await haltIfAsked(cursor, anchor);
    if (!anchor && floor >= 0) await halt("REORG_BELOW_FINALITY", `A reorg replaced block ${floor}, which was final.`);
    await rewindTo({ block: Math.min(anchor?.number ?? -1, cursor - settings.reorgRewind), anchor }, signal);
    return "rewound";
  }

  async function recoverFrom(proven: readonly RememberedEvent[], signal: AbortSignal): Promise<void> {
    if (await cursorWasReplaced(signal)) return void (await recover(signal));
    const first = Math.min(...proven.map(({ blockNumber }) => blockNumber));
    // A halt for these has been answered already, if a rewind went past them.
    if (proven.some(({ state }) => state !== "replaying")) await haltIfAsked(first, undefined);
    await rewindTo({ block: Math.min(first - 1, ledger.checkpoint.blockNumber), proven }, signal);
  }

  async function runJob(job: Job, signal: AbortSignal): Promise<void> {
    const { checkpoint } = ledger;
    const wanted = Math.min(job.from - 1, checkpoint.blockNumber);
    if (!(await cursorWasReplaced(signal))) return rewindTo({ block: wanted, job, unforked: true }, signal);
    // Stopping short of the fork would vouch for blocks that were never scanned. Only an anchor is sure to be before it.
    const [anchor, floor] = [await newestStanding(wanted, signal), floorOf(checkpoint)];
    if (anchor || floor < 0) return rewindTo({ block: anchor?.number ?? -1, anchor, job }, signal);
    if (wanted < floor) return rewindTo({ block: wanted, job }, signal);
    // Noted on the job, since whoever asked for it may be in another process.
    const message = `Cannot rewind to ${wanted}: block ${floor} was replaced too. Choose an earlier block.`;
    const refused: Job = { ...job, failures: STUCK_AFTER, error: { code: "INVALID_OPTIONS", message } };
    await ledger.commit({ checkpoint: replaceJob(checkpoint, job.id, () => [refused]) });
    monitor.failed(new ChainWatcherError("INVALID_OPTIONS", message));
  }

  /** The events after a block, with those that only the store's records still know. */
  async function eventsAfter(block: number) {
    const span = { from: block + 1, to: Number.MAX_SAFE_INTEGER };
    const remembered = await ledger.find({ span });
    const ids = new Set(remembered.map(({ id }) => id));
    const recalled: RememberedEvent[] = [];
    for await (const page of block < floorOf(ledger.checkpoint) ? ledger.recall({ span }) : []) {
      for (const event of page) if (!ids.has(event.id)) recalled.push(event);
    }
    const isStanding = (event: RememberedEvent) => event.state !== "undecided" && !isReverted(event);
    return { standing: remembered.filter(isStanding), recalled };
  }

  async function rewindTo({ block, anchor, proven = [], job, unforked }: Rewind, signal: AbortSignal): Promise<void> {
    const before = ledger.checkpoint;
    const { standing, recalled } = await eventsAfter(block);
    const known = [...standing, ...recalled];
    const suspects = known.filter((event) => (unforked ? isPlaced(event) : event.blockNumber > (anchor?.number ?? -1)));
    const gone = new Set([...proven, ...(await findOrphans(chain, suspects, signal))].map(({ id }) => id));
    const orphans = known.filter(({ id }) => gone.has(id));
    const target = await targetAt(
      orphans.reduce((last, { earliest = Number.POSITIVE_INFINITY }) => Math.min(last, earliest - 1), block),
      signal,
    );
    // Had a second reorg slipped in, the target would vouch for blocks that were never scanned.
    if (anchor && !(target?.number === anchor.number ? target.hash === anchor.hash : await stands(anchor, signal))) {
      throw inconsistent(`Block ${anchor.number} changed during the rewind.`);
    }

    const checkpoint = rewindCheckpoint(job ? dropJob(before, job.id) : before, target);
    const replayed = [...standing, ...recalled.filter(({ revision }) => revision)].filter(({ id }) => !gone.has(id));
    const remember = [
      ...orphans.map((event): RememberedEvent => ({ ...event, state: "undecided" })),
      ...replayed.map((event): RememberedEvent => ({ ...event, state: "replaying" })),
    ];
    const reorg = {
      fromBlock: BigInt(checkpoint.blockNumber + 1),
      toBlock: BigInt(before.blockNumber),
      orphanedEventIds: orphans.map(({ id }) => id),
    };
    await handlers.run(
      {
        items: [reorg],
        describe: () => "onReorg",
        call: (_, tx) => callbacks.onReorg?.(reorg, { tx }),
        draft: () => ({ checkpoint, remember, changes: orphans.map(orphaned) }),
      },
      signal,
    );
    monitor.reorged(reorg);
  }

  /** The cursor to rewind to. There is none before the start block. */
  async function targetAt(block: number, signal: AbortSignal): Promise<BlockHeader | undefined> {
    const { startBlock } = ledger.checkpoint;
    return block < startBlock ? undefined : chain.nearest(block, startBlock, signal);
  }

  return { cursorWasReplaced, recover, recoverFrom, runJob };
}

const inconsistent = (message: string) => new ChainWatcherError("INCONSISTENT_ANSWER", message);
