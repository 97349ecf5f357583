import { type Logger, onAbort } from "@chain-watcher/core";
import type { DatabaseStore } from "@chain-watcher/outbox";
import type { LoggingConfig } from "../config/chain-variables.ts";
import type { DatabaseConfig } from "../config/database-variables.ts";
import { misspeltVariables } from "../config/misspelt-variables.ts";
import type { StatusConfig } from "../config/status-variables.ts";
import type { Database } from "../database/backend.ts";
import { withDatabase } from "../database/database.ts";
import { explainFailure } from "../failure.ts";
import { createLogger, withoutFatalErrors } from "../output/create-logger.ts";
import { OutputClosed } from "../output/print.ts";
import { keepReporting } from "./keep-reporting.ts";
import { reportProgress } from "./report-progress.ts";
import type { RunnableWatcher } from "./runnable-watcher.ts";
import { shutdown } from "./shutdown.ts";
import { trackLeadership } from "./track-leadership.ts";

/** A scheduler will start it again, and should hear that it failed. */
const MAX_FAILED_POLLS = 5;

export interface RunMode {
  once?: boolean;
  catchUp?: boolean;
}

interface Job<Store> {
  id: string;
  config: DatabaseConfig & LoggingConfig & StatusConfig;
  /** What `config` was read from. */
  variables: object;
  mode: RunMode;
  /** Lines on the same terminal would tear a progress bar. */
  printsLines?: boolean;
  openStore(database: Database): Store;
  createWatcher(store: Store, logger: Logger): RunnableWatcher;
}

async function drive(watcher: RunnableWatcher, { once, catchUp }: RunMode): Promise<void> {
  const { signal } = shutdown;
  onAbort(signal, () => void watcher.stop());
  try {
    signal.throwIfAborted();
    if (once) await watcher.runOnce();
    else if (catchUp) await watcher.catchUp({ maxFailures: MAX_FAILED_POLLS });
    else await watcher.start().then(watcher.finished);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await watcher.stop();
  }
  if (signal.reason instanceof Error && !(signal.reason instanceof OutputClosed)) throw signal.reason;
}

async function serveIfAsked(watcher: RunnableWatcher, config: StatusConfig, logger: Logger) {
  if (config.STATUS_PORT === undefined) {
    if (config.ADMIN_TOKEN) logger.warn?.({}, "ADMIN_TOKEN has no effect without STATUS_PORT");
    return undefined;
  }
  const { host, port, close } = await (await import("../status/serve-status.ts")).serveStatus(watcher, config);
  logger.info?.({ host, port, admin: Boolean(config.ADMIN_TOKEN) }, "Serving /healthz, /metrics and the status page");
  return close;
}

async function observeAndDrive<Store extends DatabaseStore<unknown>>(
  job: Job<Store>,
  database: Database,
  logger: Logger,
) {
  const { id, config } = job;
  const { store, isLeading } = trackLeadership(job.openStore(database));
  const watcher = job.createWatcher(store, logger);
  const closeServer = await serveIfAsked(watcher, config, logger);
  const asBar = process.stderr.isTTY && config.LOG_FORMAT === "text" && !(job.printsLines && process.stdout.isTTY);
  const removeBar = await reportProgress(watcher, logger, asBar);
  const stopReporting = keepReporting(watcher, { logger, notes: store.notes(id), isLeading });
  logger.info?.({ watcher: id, database: database.name }, "Watching");
  try {
    await drive(watcher, job.mode);
  } finally {
    removeBar();
    closeServer?.();
    await stopReporting();
  }
}

/** Runs a watcher until it is done, is told to stop or fails, and logs which. */
export async function runWatcher<Store extends DatabaseStore<unknown>>(job: Job<Store>): Promise<void> {
  const logger = createLogger(job.config);
  for (const warning of misspeltVariables(job.variables)) logger.warn({}, warning);
  try {
    await withDatabase(job.config, (database) => observeAndDrive(job, database, withoutFatalErrors(logger)));
    logger.info({ watcher: job.id }, "Stopped");
  } catch (error) {
    const { message, code, exitCode } = explainFailure(error);
    logger.error({ watcher: job.id, code, exitCode }, message);
    process.exitCode = exitCode;
  }
}
