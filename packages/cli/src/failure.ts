import { ChainWatcherError, describeError, type ErrorCode } from "@chain-watcher/core";
import { env } from "./config/env.ts";
import { CommandError, ExitCode } from "./exit-code.ts";
import { OutputClosed, tell } from "./output/print.ts";

const EXIT_CODES: Partial<Record<ErrorCode, number>> = {
  INVALID_OPTIONS: ExitCode.usage,
  WRONG_CHAIN: ExitCode.usage,
  SETTINGS_CHANGED: ExitCode.usage,
  PROVIDER_UNAUTHORIZED: ExitCode.usage,
  HISTORY_UNAVAILABLE: ExitCode.usage,
  REORG_HALTED: ExitCode.halted,
  REORG_BELOW_FINALITY: ExitCode.halted,
  STORE_UNUSABLE: ExitCode.databaseUnusable,
  ALREADY_RUNNING: ExitCode.alreadyRunning,
};

const wallets = env.WATCH_ADDRESS_FILE ? "WATCH_ADDRESS or WATCH_ADDRESS_FILE" : "WATCH_ADDRESS";

export const VARIABLE_OF_OPTION: Record<string, string> = {
  address: wallets,
  addresses: wallets,
  chainId: "CHAIN",
  confirmations: "CONFIRMATIONS",
  direction: "DIRECTION",
  event: "WATCH_EVENT",
  minAmount: "MIN_AMOUNT",
  path: "DB_PATH",
  pool: env.DATABASE_URL ? "DATABASE_URL" : "--to",
  schema: "DATABASE_SCHEMA",
  startBlock: "START_BLOCK",
  token: "TOKEN",
  topics: env.WATCH_EVENT ? "WATCH_TOPICS or WATCH_EVENT" : "WATCH_TOPICS",
};

const VARIABLE_OF_CODE: Partial<Record<ErrorCode, string>> = {
  WRONG_CHAIN: "RPC_URL",
  PROVIDER_UNAUTHORIZED: "RPC_URL",
  HISTORY_UNAVAILABLE: "RPC_URL",
};

/** The library names its options. Here they are variables. */
function inTermsOfVariables({ code, message, settings }: ChainWatcherError): string {
  const renamed = message.replace(/(?<=[:;] )\w+(?= was )/g, (option) => VARIABLE_OF_OPTION[option] ?? option);
  const variables = [VARIABLE_OF_CODE[code], ...settings.map((option) => VARIABLE_OF_OPTION[option])];
  const unnamed = new Set(variables.filter((variable) => variable && !renamed.includes(variable)));
  return unnamed.size > 0 ? `${renamed} Check ${[...unnamed].join(" and ")}.` : renamed;
}

/** What to say about any thrown value, and how to exit. */
export function explainFailure(error: unknown): { message: string; exitCode: number; code?: ErrorCode } {
  if (error instanceof CommandError) return error;
  if (!(error instanceof ChainWatcherError)) return { message: describeError(error), exitCode: ExitCode.failed };
  return { message: inTermsOfVariables(error), exitCode: EXIT_CODES[error.code] ?? ExitCode.failed, code: error.code };
}

export function reportFailure(error: unknown): void {
  if (error instanceof OutputClosed) return;
  const { message, exitCode } = explainFailure(error);
  tell(`chain-watcher: ${message}`);
  process.exitCode = exitCode;
}
