import { initialCheckpoint } from "./checkpoint.ts";
import { ChainWatcherError, guarded } from "./errors.ts";
import type { Loop } from "./loop.ts";

type Identity = Record<string, string>;

/** Asks the provider and the scan what this watcher is watching. */
export async function learnIdentity<R, Tx>({ adapters, settings, reader }: Loop<R, Tx>, signal: AbortSignal) {
  const [chainId, declared] = await Promise.all([
    reader.chainId(signal),
    guarded("SCAN_FAILED", "Preparing the scan failed", () => adapters.scan.repeatable?.prepare?.(signal)),
  ]);
  if (chainId !== undefined && declared?.chainId !== undefined && declared.chainId !== String(chainId)) {
    const message = `The watcher's provider serves chain ${chainId}, the scan's chain ${declared.chainId}. Use one provider for both.`;
    throw new ChainWatcherError("WRONG_CHAIN", message);
  }
  const identity: Identity = { ...declared };
  if (chainId !== undefined) identity.chainId = String(chainId);
  if (declared) identity.confirmations = String(settings.confirmations);
  if (declared && settings.startBlock !== undefined) identity.startBlock = String(settings.startBlock);
  return identity;
}

/** Refuses a checkpoint that was made for something else, and starts one if there is none. */
export async function adoptCheckpoint<R, Tx>(loop: Loop<R, Tx>, identity: Identity, confirmed: number): Promise<void> {
  const { ledger, settings, adapters } = loop;
  if (ledger.stored) {
    const startedAt = settings.startBlock === "latest" ? "latest" : String(ledger.stored.startBlock);
    refuseChanges({ startBlock: startedAt, ...ledger.stored.identity }, identity, settings.id);
    return;
  }
  const { startBlock } = settings;
  ledger.begin(initialCheckpoint(typeof startBlock === "number" ? startBlock : Math.max(0, confirmed), identity));
  // Were it not saved now, a restart would pick a later head and skip the blocks between.
  if (typeof startBlock !== "number" || adapters.scan.repeatable?.prepare) await ledger.commit(() => ({}));
}

/** Throws `SETTINGS_CHANGED` if a setting that both know differs. */
export function refuseChanges(stored: Identity, current: Identity, id: string): void {
  const changed = Object.keys(current).filter((name) => name in stored && stored[name] !== current[name]);
  if (changed.length === 0) return;
  const differences = changed.map((name) => `${name} was ${stored[name]} and is now ${current[name]}`).join("; ");
  const message = `The stored state of watcher "${id}" belongs to other settings: ${differences}. Restore them, or start a new database and keep this one.`;
  throw new ChainWatcherError("SETTINGS_CHANGED", message, { settings: changed });
}
