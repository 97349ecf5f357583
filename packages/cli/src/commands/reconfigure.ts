import { type ChainWatcher, type Reconfiguration, unitOf } from "@chain-watcher/core";
import { chainVariables } from "../config/chain-variables.ts";
import { readConfig } from "../config/read-config.ts";
import { transferVariables } from "../config/transfer-variables.ts";
import { withDatabase } from "../database/database.ts";
import { findWatcher, type StoredWatcher } from "../database/stored-watcher.ts";
import { CommandError, ExitCode } from "../exit-code.ts";
import { VARIABLE_OF_OPTION } from "../failure.ts";
import { createLogger, withoutFatalErrors } from "../output/create-logger.ts";
import { print } from "../output/print.ts";
import { forgetRefusal } from "../status/status-note.ts";
import { transferWatcher } from "../watch/transfer-watcher.ts";
import { logsVariables, logsWatcher } from "./logs.ts";

/** The stored watcher, as the variables now describe it. */
async function rebuild({ id, store, checkpoint, outbox }: StoredWatcher): Promise<Pick<ChainWatcher, "reconfigure">> {
  const logger = withoutFatalErrors(createLogger(await readConfig(chainVariables)));
  if (!outbox) return logsWatcher(await readConfig(logsVariables), id, store, logger);
  const { kind = "transfers", output = "webhooks" } = checkpoint?.identity ?? {};
  if (kind === "transfers" && output === "webhooks")
    return transferWatcher(await readConfig(transferVariables), id, outbox, logger);
  throw new CommandError(ExitCode.usage, `Watcher "${id}" runs in your own program. Call watcher.reconfigure() there.`);
}

function describe({ changes, fromBlock, pending }: Reconfiguration, asked: number | undefined): string[] {
  if (changes.length === 0 && asked === undefined) return ["The stored settings are these already."];
  return [
    ...changes.map(
      ({ setting, from, to }) => `${VARIABLE_OF_OPTION[setting] ?? setting}: ${from} -> ${to}${unitOf(setting)}`,
    ),
    `These settings apply from block ${fromBlock}.`,
    pending
      ? "The running watcher goes on as before. Restart it, and every replica, with them."
      : "Start the watcher with them.",
  ];
}

export async function reconfigure({ fromBlock }: { fromBlock?: number }): Promise<void> {
  const config = await readConfig(chainVariables);
  const result = await withDatabase(config, async (database) => {
    const stored = await findWatcher(database, config);
    const reconfiguration = await (await rebuild(stored)).reconfigure({ fromBlock });
    await forgetRefusal(stored.store.notes(stored.id));
    return reconfiguration;
  });
  await print(...describe(result, fromBlock));
}
