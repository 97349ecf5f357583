import { type BlockRange, type BookProgress, REPLICA_LAG, type ScanContext, UNREAD_BOOK } from "@chain-watcher/core";
import { readDirectly } from "./callable-scan.ts";
import type { Transfer } from "./transfer.ts";
import { type Coverage, createTransferReader } from "./transfer-reader.ts";
import { watchedParty } from "./transfer-source.ts";

const REMEMBERED_TRANSFERS = 10_000;

/**
 * A token scan as a wrapper calls it. With no checkpoint to go by, an address was removed when this process first saw
 * that, and its payments are followed if this process returned them.
 */
export function directScan(coverage: Coverage) {
  const { pool, list } = coverage;
  const reader = createTransferReader(coverage);
  let progress: BookProgress = UNREAD_BOOK;
  let returned: { id: string; subject: string }[] = [];

  async function sync(signal: AbortSignal | undefined): Promise<void> {
    await list.sync();
    const { version } = list;
    if (version > progress.version && list.removedSince(progress.version)) {
      const mark = { version, from: 0, until: (await pool.head(signal)) + REPLICA_LAG };
      progress = { ...progress, marks: [...progress.marks, mark] };
      await list.sync(progress);
    }
    progress = { ...progress, version };
  }

  return async (range: BlockRange, context?: ScanContext): Promise<Transfer[]> => {
    await sync(context?.signal);
    const expected = returned.filter(({ subject }) => list.lookUp(subject, 0)?.removed);
    const transfers = await readDirectly(
      pool,
      (span, given) => reader.read(span, { ...given, expected }),
      range,
      context,
    );
    const found = transfers.map((transfer) => ({ id: transfer.eventId, subject: watchedParty(transfer) }));
    returned = returned.concat(found).slice(-REMEMBERED_TRANSFERS);
    return transfers;
  };
}
