import { type DoctorCheck, doctor as examine } from "@chain-watcher/evm";
import { pingWebhook } from "@chain-watcher/outbox";
import { env } from "../config/env.ts";
import { type Config, readConfig } from "../config/read-config.ts";
import { addressList, watchedAddresses } from "../config/scan-variables.ts";
import { transferVariables } from "../config/transfer-variables.ts";
import { webhookVariables } from "../config/webhook-variables.ts";
import { withOutbox } from "../database/operator.ts";
import { ExitCode } from "../exit-code.ts";
import { explainFailure } from "../failure.ts";
import { print } from "../output/print.ts";

const PING_TIMEOUT_MS = 15_000;

const variables = {
  ...transferVariables,
  // Only their number matters here.
  WATCH_ADDRESS: addressList.catch([]),
};

async function checkEndpoints(config: Config<typeof variables>): Promise<DoctorCheck[]> {
  const { checks } = await examine({
    provider: config.RPC_URL,
    chainId: config.CHAIN,
    // A watcher of logs may be on a chain that has no USDC.
    token: env.TOKEN ? { address: config.TOKEN, decimals: config.TOKEN_DECIMALS } : undefined,
    addresses: watchedAddresses(config).length,
    direction: config.DIRECTION,
    startBlock: config.START_BLOCK,
    confirmations: config.CONFIRMATIONS,
    pollIntervalMs: config.POLL_INTERVAL_MS,
    finalityDepth: config.FINALITY_DEPTH,
  });
  return checks;
}

/** The database is read only if the secret is not given, and is never created. */
async function storedSecrets(): Promise<string[]> {
  const secrets: string[] = [];
  await withOutbox(async (outbox) => void secrets.push(await outbox.secret()), { beforeFirstRun: true, create: false });
  return secrets;
}

async function checkWebhook(config: Config<typeof webhookVariables>): Promise<DoctorCheck> {
  const line = (status: DoctorCheck["status"], message: string, value?: number): DoctorCheck => {
    return { endpoint: "The webhook receiver", check: "webhook", status, message, value };
  };
  const secrets = config.WEBHOOK_SECRET ?? (await storedSecrets().catch(explainFailure));
  if (!Array.isArray(secrets))
    return line(
      "fail",
      `${secrets.message} For a new watcher, run \`chain-watcher secret\` first, or set WEBHOOK_SECRET.`,
    );
  const timeoutMs = Math.min(PING_TIMEOUT_MS, config.WEBHOOK_TIMEOUT_MS ?? PING_TIMEOUT_MS);
  const attempt = await pingWebhook(config.WEBHOOK_URL, secrets, timeoutMs);
  if (attempt.result === "accepted") return line("pass", "It accepted a signed ping.");
  const advice =
    attempt.result === "rejected"
      ? "Check the URL's path, that the receiver has this secret, and that it answers a ping with a 2xx."
      : "Check that it is running, its certificate, and any proxy.";
  return line("fail", `It did not accept a signed ping (${attempt.cause}). ${advice}`, attempt.httpStatus);
}

function toLines(checks: DoctorCheck[]): string[] {
  return checks.flatMap(({ endpoint, check, status, message }, index) => [
    ...(endpoint === checks[index - 1]?.endpoint ? [] : [...(index > 0 ? [""] : []), endpoint]),
    `  ${status === "pass" ? "pass" : status.toUpperCase()}  ${check.padEnd(10)}  ${message}`,
  ]);
}

export async function doctor({ json, webhook }: { json?: boolean; webhook?: boolean }): Promise<void> {
  const receiver = webhook && (await readConfig(webhookVariables));
  const endpoints = (env.RPC_URL || !webhook) && (await readConfig(variables));
  const checks = (
    await Promise.all([endpoints ? checkEndpoints(endpoints) : [], receiver ? checkWebhook(receiver) : []])
  ).flat();
  const ok = checks.every(({ status }) => status !== "fail");
  if (!ok) process.exitCode = ExitCode.failed;
  await print(...(json ? [JSON.stringify({ ok, checks })] : toLines(checks)));
}
