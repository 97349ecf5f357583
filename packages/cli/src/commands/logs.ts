import { createChainWatcher, type Logger } from "@chain-watcher/core";
import { type Log, logScan, rpcProvider } from "@chain-watcher/evm";
import { exactNumbers, printable, printableJson } from "@chain-watcher/group/printable";
import type { DatabaseStore } from "@chain-watcher/outbox";
import { addressOf } from "../addresses/address-of.ts";
import { logFilterVariables } from "../config/log-filter-variables.ts";
import { type Config, readConfig } from "../config/read-config.ts";
import { loopOptions, scanVariables, watchedAddresses } from "../config/scan-variables.ts";
import { statusVariables } from "../config/status-variables.ts";
import { DEFAULT_IDS } from "../database/stored-watcher.ts";
import { printingStore } from "../watch/printing-store.ts";
import { type RunMode, runWatcher } from "../watch/run-watcher.ts";
import type { RunnableWatcher } from "../watch/runnable-watcher.ts";

/** Only decoded arguments can hold a bigint or a stranger's text, so a raw log skips the slower path. */
function toLine(log: Log): string {
  const json = "args" in log ? printable(JSON.stringify(log, exactNumbers)) : JSON.stringify(log);
  return `${json.slice(0, -1)},"removed":false}`;
}

const toRemovedLine = (eventId: string, line = "{}") => printableJson({ ...JSON.parse(line), eventId, removed: true });

export const logsVariables = { ...scanVariables, ...logFilterVariables };

export function logsWatcher(
  config: Config<typeof logsVariables>,
  id: string,
  store: DatabaseStore<unknown>,
  logger: Logger,
) {
  const { CHAIN: chainId, WATCH_TOPICS: topics, WATCH_EVENT: event } = config;
  const provider = rpcProvider(config.RPC_URL, { logger });
  const scan = logScan({ provider, address: watchedAddresses(config).map(addressOf), chainId, topics, event });
  return createChainWatcher({
    ...loopOptions(config),
    id,
    provider,
    logger,
    checkpointStore: printingStore(store),
    scan,
    handle: (log, { duplicate, tx: print }) => (duplicate ? undefined : print(toLine(log))),
    memo: toLine,
    onRevert: (eventId, { memo, tx: print }) => print(toRemovedLine(eventId, memo)),
  });
}

export async function logs(mode: RunMode): Promise<void> {
  const variables = { ...logsVariables, ...statusVariables };
  const config = await readConfig(variables);
  const { WATCHER_ID: id = DEFAULT_IDS.logs } = config;

  await runWatcher({
    id,
    config,
    variables,
    mode,
    printsLines: true,
    openStore: (database) => database.checkpointStore(),
    createWatcher(store, logger) {
      const watcher = logsWatcher(config, id, store, logger);
      return { ...watcher, liveStatus: watcher.status, on: watcher.on as unknown as RunnableWatcher["on"] };
    },
  });
}
