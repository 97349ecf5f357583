import type { MessageState } from "@chain-watcher/outbox";
import { withOutbox } from "../database/stored-watcher.ts";
import { entryColumns } from "../output/entry-columns.ts";
import { tell } from "../output/print.ts";
import { type FormatOptions, printRows } from "../output/print-rows.ts";

const TABLE_ROWS = 50;

interface EventsOptions extends FormatOptions {
  state?: MessageState;
  address?: string;
  tx?: string;
  limit?: number;
}

export function events({ state, address, tx, limit, ...format }: EventsOptions): Promise<void> {
  const isTable = !format.json && !format.csv;
  const most = limit ?? (isTable ? TABLE_ROWS : Number.POSITIVE_INFINITY);

  return withOutbox(async (outbox) => {
    let matches = 0;
    async function* entries() {
      for await (const entry of outbox.list({ state, address, transactionHash: tx })) {
        if (++matches > most) return;
        yield entry;
      }
    }
    await printRows(entries(), format, entryColumns);
    if (matches > most) tell(`These are the newest ${most}. Raise --limit for more.`);
    if (matches === 0 && isTable) tell("Nothing matches. `chain-watcher status` shows how far the scan has come.");
  });
}
