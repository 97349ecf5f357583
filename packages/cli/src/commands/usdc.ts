import { createUsdcWatcher } from "@chain-watcher/usdc";
import { readConfig } from "../config/read-config.ts";
import { startBlock } from "../config/scan-variables.ts";
import { statusVariables } from "../config/status-variables.ts";
import { transferOptions, transferVariables } from "../config/transfer-variables.ts";
import { either, milliseconds, oneOf } from "../config/value-types.ts";
import { deliveryOptions, webhookVariables } from "../config/webhook-variables.ts";
import { DEFAULT_IDS } from "../database/stored-watcher.ts";
import { type RunMode, runWatcher } from "../watch/run-watcher.ts";

const never = oneOf("off", "0").transform(() => false as const);

const variables = {
  ...transferVariables,
  START_BLOCK: startBlock,
  RECONCILE_INTERVAL_MS: either(milliseconds, never, 'a time in milliseconds, of at most 24 days, or "off"').optional(),
  ...webhookVariables,
  ...statusVariables,
};

export async function usdc(mode: RunMode): Promise<void> {
  const config = await readConfig(variables);
  const {
    WATCHER_ID: id = DEFAULT_IDS.usdc,
    RECONCILE_INTERVAL_MS: reconcileIntervalMs,
    WEBHOOK_EVENTS: events,
  } = config;

  await runWatcher({
    id,
    config,
    variables,
    mode,
    openStore: (database) => database.outbox(id),
    createWatcher(outbox, logger) {
      const options = { ...transferOptions(config), ...deliveryOptions(config), reconcileIntervalMs, events };
      const watcher = createUsdcWatcher({ ...options, id, outbox, logger });
      if (!config.WEBHOOK_SECRET)
        logger.info?.({}, "Webhooks are signed with the secret that `chain-watcher secret` prints");
      return watcher;
    },
  });
}
