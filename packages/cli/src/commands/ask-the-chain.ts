// What `events --tx` says of a transaction that the database does not have.
import { Readable } from "node:stream";
import { createChainWatcher, type TransactionCheck } from "@chain-watcher/core";
import type { Transfer } from "@chain-watcher/evm";
import { utcTime } from "@chain-watcher/group/wording";
import { readConfig } from "../config/read-config.ts";
import { loopOptions } from "../config/scan-variables.ts";
import { transferVariables } from "../config/transfer-variables.ts";
import { withDatabase } from "../database/database.ts";
import { findWatcher, requireTransfers } from "../database/stored-watcher.ts";
import { explainFailure } from "../failure.ts";
import { walletOf } from "../output/entry-columns.ts";
import { tell } from "../output/print.ts";
import { type Columns, printRows } from "../output/print-rows.ts";
import { transferScan } from "../watch/transfer-watcher.ts";

type Check = TransactionCheck<Transfer>;

async function check(hash: string): Promise<Check & { watcherId: string }> {
  const config = await readConfig(transferVariables);
  return withDatabase(config, async (database) => {
    const { id, store } = requireTransfers(await findWatcher(database, config));
    const adapters = { ...transferScan(config, store.addressBook(id), {}), checkpointStore: store, handle() {} };
    const watcher = createChainWatcher({ id, ...loopOptions(config), ...adapters });
    return { ...(await watcher.checkTransaction(hash)), watcherId: id };
  });
}

/** A script that looks at `type`, `standing` or `amountAtomic` cannot take one of these for a credited payment. */
const rowsOf = ({ stage, confirmations, events, watcherId }: Check & { watcherId: string }) =>
  events.map(({ record: { eventId: _eventId, ...transfer }, eventId: transferId }) => {
    const row = { type: "unrecorded", stage, confirmations, amountAtomic: "0" };
    return { ...row, transfer: { transferId, ...transfer }, watcherId };
  });

const table: Columns<ReturnType<typeof rowsOf>[number]> = {
  TIME: ({ transfer }) => utcTime(transfer.blockTimestamp),
  STAGE: ({ stage }) => stage,
  CONFIRMATIONS: ({ confirmations }) => confirmations,
  KIND: ({ transfer }) => transfer.direction,
  AMOUNT: ({ transfer }) => transfer.amount,
  WALLET: walletOf,
  LABEL: ({ transfer }) => transfer.label,
};

function verdictOn({ stage, confirmations, events }: Check): string {
  if (stage === "unknown") return "Nothing matches, and the provider has this transaction in no block.";
  if (events.length === 0) {
    return `The transaction is ${stage} (confirmations: ${confirmations}), but has no transfer that this watcher looks for. Check its token, its addresses and the filters.`;
  }
  if (stage === "seen") return "This is the provider's word. It will be recorded once it is confirmed.";
  return "This is on the chain but not in the database. If `chain-watcher status` shows the scan past it, see docs/runbook.md.";
}

/** The database's answer stands if the chain cannot be asked, so that is no failure. */
export async function askTheChain(hash: string, json: boolean | undefined): Promise<void> {
  const { rows, verdict } = await check(hash).then(
    (result) => ({ rows: rowsOf(result), verdict: verdictOn(result) }),
    (error) => {
      const { message } = explainFailure(error);
      return { rows: [], verdict: `Nothing matches in the database, and the chain could not be asked. ${message}` };
    },
  );
  await printRows(Readable.from(rows), { json }, { table, csv: table });
  tell(verdict);
}
