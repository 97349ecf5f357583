import { createChainWatcher, repeatable } from "@chain-watcher/core";
import { rpcProvider } from "@chain-watcher/evm";
import { chainVariables } from "../config/chain-variables.ts";
import { readConfig } from "../config/read-config.ts";
import { withDatabase } from "../database/database.ts";
import { findWatcher } from "../database/stored-watcher.ts";
import { CommandError, ExitCode } from "../exit-code.ts";
import { createLogger, withoutFatalErrors } from "../output/create-logger.ts";
import { print } from "../output/print.ts";

/** A rewind reads headers and no logs, so it needs none of the watcher's filters. The replay is the watcher's own. */
const noScanning = { scan: repeatable(() => Promise.reject(new Error("rewind does not scan"))), handle() {} };

export async function rewind({ to }: { to: number }): Promise<void> {
  const config = await readConfig(chainVariables);
  const logger = withoutFatalErrors(createLogger(config));
  await withDatabase(config, async (database) => {
    const { id, store, outbox, checkpoint } = await findWatcher(database, config);
    if (!checkpoint) throw new CommandError(ExitCode.notFound, `Watcher "${id}" has not scanned anything yet.`);
    const provider = rpcProvider(config.RPC_URL, { logger });
    const watcher = createChainWatcher({ ...noScanning, id, provider, logger, checkpointStore: outbox ?? store });
    await watcher.rewind(to);
    const { cursor } = watcher.status();
    await print(
      `Rewound from block ${checkpoint.blockNumber} to ${cursor}. Start the watcher: it replays and corrects.`,
    );
  });
}
