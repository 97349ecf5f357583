import type { ChainReader } from "../adapters/chain-reader.ts";
import { type BlockHeader, requireHeader } from "../adapters/provider.ts";
import type { Settings } from "../settings.ts";
import { ChainWatcherError } from "../support/errors.ts";

/** How far a replica may lag. Some chains call the head itself final, but such a replica still omits its logs. */
export const REPLICA_LAG = 64;

/** A tag that used to be there is waited for, until this many more times `finalityDepth` have passed. */
const TAG_PATIENCE = 9;

/** The heights that one poll works with. */
export interface ChainView {
  head: number;
  /** The newest block deep enough to handle. */
  confirmed: number;
  /** Its header, unless the cursor is there already. */
  confirmedHeader: BlockHeader | undefined;
  /** The newest block that can no longer be reorged. */
  final: number;
  /** Whether that is the provider's word, rather than a depth. */
  tagged: boolean;
  /** The newest block that is due for its second read: final or `finalityDepth` deep, and on every replica. */
  settled: number;
  /** The newest block that is both. Nothing that is read up to here will change. */
  history: number;
  /** The time between blocks, where headers have shown it. */
  blockTimeMs: number | undefined;
}

export interface LookOptions {
  /** Trust nothing from earlier polls. */
  fresh: boolean;
  cursor: number;
  /** The final block on record, if a tag gave it. */
  taggedFinal: number | undefined;
  signal: AbortSignal;
}

/** Returns the function that looks at the chain. Finality moves slowly, so it is asked for only every few polls. */
export function createChainViewer(
  chain: ChainReader,
  { confirmations, finalityDepth }: Pick<Settings, "confirmations" | "finalityDepth">,
  pollsPerFinalityCheck: number,
): (options: LookOptions) => Promise<ChainView> {
  const usesTags = chain.knowsTags || typeof confirmations === "string";
  let finalized: BlockHeader | undefined;
  let firstSeen: BlockHeader | undefined;
  let checked = { head: 0, polls: Number.POSITIVE_INFINITY };

  // Not every chain has the tag. Without an answer the last one stands, or else `finalityDepth`.
  const askFinalized = async (signal: AbortSignal) =>
    usesTags ? chain.header("finalized", signal).catch(() => null) : null;

  /** A tag above the head means that one of the two is wrong. If the head says the same again, it is the tag. */
  async function headAndTags({ fresh, signal }: LookOptions) {
    const due = fresh || ++checked.polls >= pollsPerFinalityCheck || confirmations === "finalized";
    const named = typeof confirmations === "string" ? chain.header(confirmations, signal) : undefined;
    const asking = confirmations === "finalized" ? named : due ? askFinalized(signal) : undefined;
    let [head, tag, confirmed] = await Promise.all([chain.head(signal), asking, named]);
    const movedFar =
      Math.abs(head - checked.head) > Math.min(finalityDepth, checked.head - (finalized?.number ?? 0)) / 5;
    if (!due && movedFar) tag = await askFinalized(signal);
    if (Math.max(tag?.number ?? 0, confirmed?.number ?? 0) > head) head = await chain.head(signal);
    if (tag && tag.number <= head) finalized = tag;
    if (due || movedFar) checked = { head, polls: 0 };
    return { head, confirmed };
  }

  /** The proof that a head is real. A lasting step, such as choosing the start block, is never taken without it. */
  async function headerBehind(head: number, depth: number, signal: AbortSignal): Promise<BlockHeader> {
    const header = await chain.header(head - depth, signal);
    if (header || depth === 0) return requireHeader(header, head);
    requireHeader(await chain.header(head, signal), head);
    return chain.nearest(head - depth, 0, signal);
  }

  async function confirmedAt(head: number, named: BlockHeader | null | undefined, { cursor, signal }: LookOptions) {
    if (typeof confirmations === "number") {
      const idle = head - confirmations <= cursor;
      const confirmedHeader = idle ? undefined : await headerBehind(head, confirmations, signal);
      return { confirmed: confirmedHeader?.number ?? head - confirmations, confirmedHeader };
    }
    const confirmedHeader = requireHeader(named ?? null, confirmations);
    if (confirmedHeader.number <= head) return { confirmed: confirmedHeader.number, confirmedHeader };
    const message = `The provider calls block ${confirmedHeader.number} ${confirmations}, but its head is ${head}.`;
    throw new ChainWatcherError("INCONSISTENT_ANSWER", message);
  }

  return async (options) => {
    const { head, confirmed: named } = await headAndTags(options);
    const { confirmed, confirmedHeader } = await confirmedAt(head, named, options);
    const deep = Math.min(head, checked.head) - finalityDepth;
    const { taggedFinal } = options;
    const untagged = taggedFinal === undefined ? deep : Math.max(taggedFinal, deep - TAG_PATIENCE * finalityDepth);
    const final = Math.min(head, finalized?.number ?? untagged);
    const settled = Math.min(Math.max(final, deep), head - Math.min(REPLICA_LAG, finalityDepth));
    firstSeen ??= confirmedHeader;
    const blockTimeMs = blockTime(finalized, confirmedHeader) ?? blockTime(firstSeen, confirmedHeader);
    const tagged = finalized !== undefined;
    return { head, confirmed, confirmedHeader, final, tagged, settled, history: Math.min(final, settled), blockTimeMs };
  };
}

/** Timestamps are whole seconds, so it takes several to tell. */
function blockTime(older: BlockHeader | undefined, newer: BlockHeader | undefined): number | undefined {
  if (!older?.timestamp || !newer?.timestamp || newer.timestamp - older.timestamp < 10) return undefined;
  return (1000 * (newer.timestamp - older.timestamp)) / (newer.number - older.number);
}
