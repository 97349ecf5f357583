import type { MessageFilter } from "@chain-watcher/outbox";
import { env } from "../config/env.ts";
import { withWatchers } from "../database/operator.ts";
import { requireTransfers, type StoredWatcher } from "../database/stored-watcher.ts";
import { type EventRow, entryColumns } from "../output/entry-columns.ts";
import { tell } from "../output/print.ts";
import { type FormatOptions, printRows } from "../output/print-rows.ts";

const TABLE_ROWS = 50;

interface EventsOptions extends FormatOptions, Omit<MessageFilter, "transactionHash"> {
  tx?: string;
  limit?: number;
}

/** Each transfer once or, given a state, the webhooks that are in it. */
async function* rowsOf(watcher: StoredWatcher, filter: MessageFilter): AsyncGenerator<EventRow> {
  const { id, store } = watcher;
  const entries = filter.state ? watcher.outbox?.list(filter) : store.transfers(id).list(filter);
  for await (const entry of entries ?? []) yield { ...entry, watcherId: id };
}

async function* newestFirst(lists: AsyncGenerator<EventRow>[]): AsyncGenerator<EventRow> {
  const heads: { row: EventRow; list: AsyncGenerator<EventRow> }[] = [];
  async function advance(list: AsyncGenerator<EventRow>): Promise<void> {
    const { done, value: row } = await list.next();
    if (!done) heads.push({ row, list });
    heads.sort((a, b) => a.row.transfer.blockTimestamp - b.row.transfer.blockTimestamp);
  }
  for (const list of lists) await advance(list);
  for (let head = heads.pop(); head; head = heads.pop()) {
    yield head.row;
    await advance(head.list);
  }
}

export function events({ tx, limit, json, csv, ...filter }: EventsOptions): Promise<void> {
  const isTable = !json && !csv;
  const most = limit ?? (isTable ? TABLE_ROWS : Number.POSITIVE_INFINITY);
  // An export holds only records, and under another filter no match does not mean no record.
  const lookUp = !csv && Object.keys(filter).length === 0 ? tx : undefined;

  return withWatchers(async (watchers) => {
    if (watchers.length === 1) watchers.forEach(requireTransfers);
    const matching = () => newestFirst(watchers.map((watcher) => rowsOf(watcher, { ...filter, transactionHash: tx })));
    if (lookUp && env.RPC_URL && (await matching().next()).done) {
      const { askTheChain } = await import("./ask-the-chain.ts");
      return askTheChain(lookUp, json);
    }
    let matches = 0;
    async function* rows() {
      for await (const row of matching()) {
        if (++matches > most) return;
        yield row;
      }
    }
    await printRows(rows(), { json, csv }, entryColumns(watchers.length > 1));
    if (matches > most) tell(`These are the newest ${most}. Raise --limit for more.`);
    if (matches > 0 || !isTable) return;
    tell(`Nothing matches.${filter.state ? "" : " `chain-watcher status` shows how far the scan has come."}`);
    if (lookUp) tell("With RPC_URL and the watcher's other variables, the chain is asked too.");
  });
}
