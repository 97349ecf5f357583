import type { ChainView } from "./chain-view.ts";
import type { RememberedEvent } from "./checkpoint.ts";
import { guarded } from "./errors.ts";
import type { Loop } from "./loop.ts";
import { type ChainReader, requireHeader } from "./provider.ts";

const HEADERS_AT_ONCE = 16;

/** The events whose own block is proven to be no longer canonical. Nothing less ever reverts an event. */
export async function findOrphans(
  reader: ChainReader,
  events: readonly RememberedEvent[],
  signal: AbortSignal,
): Promise<RememberedEvent[]> {
  const blocks = [...new Set(events.filter((event) => event.blockHash !== null).map((event) => event.blockNumber))];
  const canonical = new Map<number, string>();
  for (let start = 0; start < blocks.length; start += HEADERS_AT_ONCE) {
    const fetching = blocks.slice(start, start + HEADERS_AT_ONCE).map(async (number) => {
      canonical.set(number, requireHeader(await reader.header(number, signal), number).hash);
    });
    await Promise.all(fetching);
  }
  // A record that never said which block it was in may have been in any of them.
  return events.filter((event) => event.blockHash === null || event.blockHash !== canonical.get(event.blockNumber));
}

/** The part of a commit that puts orphans on hold until a replay decides. */
export function holdOrphans(orphans: readonly RememberedEvent[]) {
  const remember = orphans.map((event): RememberedEvent => ({ ...event, undecided: true }));
  return { remember, orphaned: orphans.map(({ id }) => id) };
}

/** Once the replay has reached the confirmed head, reverts the orphans that it did not find. */
export async function revertVanished<R, Tx>(loop: Loop<R, Tx>, view: ChainView, signal: AbortSignal): Promise<void> {
  const { adapters, ledger, reader, monitor } = loop;
  if (ledger.checkpoint.blockNumber < view.confirmed) return;
  const undecided = [...ledger.undecided.values()].filter((event) => event.blockNumber <= view.head);
  const vanished = (await findOrphans(reader, undecided, signal)).reverse();
  if (vanished.length === 0) return;

  const ids = vanished.map(({ id }) => id);
  await ledger.commit(async (tx) => {
    for (const { id, memo } of vanished) {
      await guarded("HANDLER_FAILED", `Reverting ${id} failed`, () => adapters.onRevert?.(id, { memo, tx }));
    }
    return { forget: ids, reverted: ids };
  });
  for (const id of ids) monitor.reverted(id);
}
