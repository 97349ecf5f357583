import { aFunction, defaultLogger, type Logger, milliseconds, wholeNumber } from "@chain-watcher/core";
import { isLoopback, parseHttpUrl } from "@chain-watcher/evm";
import { z } from "zod";
import type { Outbox } from "../create-outbox.ts";
import { secretsSchema } from "../webhook/secret.ts";
import type { Deliver } from "./channel.ts";

/** Where and how messages are delivered. Give either `url` or `deliver`. */
export interface DeliveryOptions {
  /** HTTPS, or plain HTTP to loopback. */
  url?: string | undefined;
  /** Allows plain HTTP to any host. Anyone on the path can then read the payments. */
  allowHttp?: boolean | undefined;
  /** `whsec_…`, or several while rotating. Default: `outbox.secret()`. */
  secret?: string | readonly string[] | undefined;
  /** Hands each message to your own code, such as a queue's producer. */
  deliver?: Deliver | undefined;
  /** The most messages in flight. Default: 32. */
  concurrency?: number | undefined;
  /** Failed attempts after which a message is dead. Default: 8. */
  maxAttempts?: number | undefined;
  /** The first retry and probe delay; each later one doubles. Default: 1,000. */
  retryBaseMs?: number | undefined;
  /** The deadline of one attempt. Default: 15,000. */
  timeoutMs?: number | undefined;
}

/** The options of `createWebhookSender`. */
export interface WebhookSenderOptions extends DeliveryOptions {
  outbox: Pick<Outbox<unknown>, "feed" | "secret">;
  /** Default: warnings and errors go to the console. */
  logger?: Logger | undefined;
}

/** What is wrong with a webhook URL, if anything. The answer never quotes it. */
export function webhookUrlProblem(text: string, allowHttp: boolean): string | undefined {
  const url = parseHttpUrl(text);
  if (!url) return "must be an https:// URL";
  if (/,\s*https?:\/\//i.test(url.pathname.replaceAll("%20", " "))) return "must be one URL, not a list";
  const safe = url.protocol === "https:" || allowHttp || isLoopback(url);
  return safe ? undefined : "must use https://, unless it is on loopback or plain HTTP is explicitly allowed";
}

export const senderSchema = z
  .strictObject({
    outbox: z.custom<WebhookSenderOptions["outbox"]>(
      (outbox) => Object(outbox).feed,
      "must be sqliteOutbox() or postgresOutbox()",
    ),
    url: z.string("must be a string").optional(),
    allowHttp: z.boolean("must be true or false").default(false),
    secret: z.optional(secretsSchema),
    deliver: aFunction.transform((deliver) => deliver as Deliver).optional(),
    concurrency: wholeNumber(1, 1_024).default(32),
    maxAttempts: wholeNumber(1, 1_000).default(8),
    retryBaseMs: milliseconds.default(1_000),
    timeoutMs: milliseconds.default(15_000),
    logger: z.custom<Logger>().default(defaultLogger),
  })
  .superRefine(({ url, allowHttp, deliver }, context) => {
    const missing =
      (url === undefined) === (deliver === undefined) ? "or deliver is required, and not both" : undefined;
    const message = missing ?? (url === undefined ? undefined : webhookUrlProblem(url, allowHttp));
    if (message) context.addIssue({ code: "custom", path: ["url"], message });
  });

export type SenderSettings = z.output<typeof senderSchema>;
