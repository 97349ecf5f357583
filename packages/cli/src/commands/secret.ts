import { readConfig } from "../config/read-config.ts";
import { webhookVariables } from "../config/webhook-variables.ts";
import { withOutbox } from "../database/stored-watcher.ts";
import { print, tell } from "../output/print.ts";

export async function secret(): Promise<void> {
  const { WEBHOOK_SECRET } = await readConfig({ WEBHOOK_SECRET: webhookVariables.WEBHOOK_SECRET });
  if (!WEBHOOK_SECRET) return withOutbox(async (outbox) => print(await outbox.secret()), { beforeFirstRun: true });
  tell("WEBHOOK_SECRET is set, so it signs the webhooks, and no secret in the database does.");
  await print(...WEBHOOK_SECRET);
}
