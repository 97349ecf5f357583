import { type DeliveryOptions, secretsSchema, webhookUrlProblem } from "@chain-watcher/outbox";
import { z } from "zod";
import { env } from "./env.ts";
import type { Config } from "./read-config.ts";
import { checkedBy, flag, integer, milliseconds, required, splitList } from "./value-types.ts";

function urlProblem(url: string): string | undefined {
  const problem = webhookUrlProblem(url, flag.safeParse(env.ALLOW_HTTP_WEBHOOK).data ?? false);
  return problem && !webhookUrlProblem(url, true) ? `${problem} with ALLOW_HTTP_WEBHOOK=1` : problem;
}

const secretsProblem = (text: string) => secretsSchema.safeParse(splitList(text)).error?.issues[0]?.message;

export const webhookVariables = {
  WEBHOOK_URL: required("the https:// URL that receives the webhooks").superRefine(checkedBy(urlProblem)),
  ALLOW_HTTP_WEBHOOK: flag.optional(),
  WEBHOOK_SECRET: z.string().superRefine(checkedBy(secretsProblem)).transform(splitList).optional(),
  WEBHOOK_CONCURRENCY: integer(1, 1_024).optional(),
  WEBHOOK_TIMEOUT_MS: milliseconds.optional(),
  MAX_ATTEMPTS: integer(1, 1_000).optional(),
  RETRY_BASE_MS: milliseconds.optional(),
};

export const deliveryOptions = (config: Config<typeof webhookVariables>): DeliveryOptions => ({
  url: config.WEBHOOK_URL,
  allowHttp: config.ALLOW_HTTP_WEBHOOK,
  secret: config.WEBHOOK_SECRET,
  concurrency: config.WEBHOOK_CONCURRENCY,
  timeoutMs: config.WEBHOOK_TIMEOUT_MS,
  maxAttempts: config.MAX_ATTEMPTS,
  retryBaseMs: config.RETRY_BASE_MS,
});
