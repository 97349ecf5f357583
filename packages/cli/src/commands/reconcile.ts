import type { Difference, Reconciliation } from "@chain-watcher/evm";
import { createUsdcWatcher } from "@chain-watcher/usdc";
import { readConfig } from "../config/read-config.ts";
import { transferOptions, transferVariables } from "../config/transfer-variables.ts";
import { withDatabase } from "../database/database.ts";
import { findWatcher, outboxOf } from "../database/stored-watcher.ts";
import { ExitCode } from "../exit-code.ts";
import { createLogger, withoutFatalErrors } from "../output/create-logger.ts";
import { print } from "../output/print.ts";
import { describeReconciliation } from "../status/describe-report.ts";

const EXIT_CODES = {
  ok: ExitCode.ok,
  repaired: ExitCode.ok,
  mismatch: ExitCode.mismatch,
  incomplete: ExitCode.incomplete,
};

/** What a repair finds is queued, and the watcher sends it. */
const deliver = () => Promise.reject(new Error("reconcile sends no webhooks"));

function describeDifference({ address, amountAtomic, blocks, repaired }: Difference): string {
  const gap = `${amountAtomic.replace("-", "")} atomic units ${amountAtomic.startsWith("-") ? "below" : "above"}`;
  const where = blocks.map(({ from, to }) => (from === to ? from : `${from}-${to}`)).join(", ");
  return `${repaired ? "repaired" : "MISMATCH"}  ${address}  balance ${gap} the records${where && `, in blocks ${where}`}`;
}

async function printReport(report: Reconciliation): Promise<void> {
  for (const difference of report.differences) await print(describeDifference(difference));
  await print(describeReconciliation(report));
}

export async function reconcile({ json }: { json?: boolean }): Promise<void> {
  const config = await readConfig(transferVariables);
  const logger = { ...withoutFatalErrors(createLogger(config)), info: undefined };
  const report = await withDatabase(config, async (database) => {
    const stored = await findWatcher(database, config);
    const watcher = createUsdcWatcher({
      ...transferOptions(config),
      id: stored.id,
      outbox: outboxOf(stored),
      deliver,
      logger,
    });
    return watcher.reconcile().finally(watcher.stop);
  });
  process.exitCode = EXIT_CODES[report.outcome];
  await (json ? print(JSON.stringify(report)) : printReport(report));
}
