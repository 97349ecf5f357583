import { type ChainReader, requireHeader } from "./provider.ts";
import type { Settings } from "./settings.ts";

/** Some chains call the head itself final, but a lagging replica still omits its logs. */
const MIN_SETTLED_DEPTH = 64;
const MAX_POLLS_PER_FINALITY_CHECK = 16;

/** The heights that one poll works with. */
export interface ChainView {
  head: number;
  /** The newest block deep enough to handle. */
  confirmed: number;
  /** The newest block that can no longer be reorged. */
  final: number;
  /** The newest block that is final and that every replica should have: a read up to here is trusted. */
  settled: number;
}

/** Returns the function that looks at the chain. Finality moves slowly, so it is asked for only now and then. */
export function createChainViewer(
  reader: ChainReader,
  { confirmations, finalityDepth }: Pick<Settings, "confirmations" | "finalityDepth">,
): (signal: AbortSignal, fresh: boolean) => Promise<ChainView> {
  const usesTags = reader.knowsTags || typeof confirmations === "string";
  let finalized: number | undefined;
  let last = { head: 0, final: 0, polls: Number.POSITIVE_INFINITY };

  async function refreshFinalized(signal: AbortSignal): Promise<void> {
    // Not every chain has the tag. Without an answer the last one stands, or else `finalityDepth`.
    const header = usesTags ? await reader.header("finalized", signal).catch(() => null) : null;
    finalized = header?.number ?? finalized;
  }

  async function finalAt(head: number, refreshing: Promise<void> | undefined, signal: AbortSignal): Promise<number> {
    const movedFar = head - last.head > (last.head - last.final) / 5;
    if (refreshing || movedFar) {
      await (refreshing ?? refreshFinalized(signal));
      last = { head, final: finalized ?? head - finalityDepth, polls: 0 };
    }
    return Math.min(head, last.final);
  }

  async function confirmedAt(head: number, signal: AbortSignal): Promise<number> {
    if (typeof confirmations === "number") return head - confirmations;
    return Math.min(head, requireHeader(await reader.header(confirmations, signal), confirmations).number);
  }

  return async (signal, fresh) => {
    const refreshing = fresh || ++last.polls >= MAX_POLLS_PER_FINALITY_CHECK ? refreshFinalized(signal) : undefined;
    const head = await reader.head(signal);
    const [confirmed, known] = await Promise.all([confirmedAt(head, signal), finalAt(head, refreshing, signal)]);
    const final = confirmations === "finalized" ? confirmed : known;
    return { head, confirmed, final, settled: Math.min(final, head - Math.min(MIN_SETTLED_DEPTH, finalityDepth)) };
  };
}
