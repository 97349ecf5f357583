import { parseHttpUrl } from "@chain-watcher/evm";
import { z } from "zod";
import { databaseVariables } from "./database-variables.ts";
import type { Config } from "./read-config.ts";
import { oneOf, required, splitList } from "./value-types.ts";

const MAX_ENDPOINTS = 16;

const loggingVariables = {
  LOG_LEVEL: oneOf("debug", "info", "warn", "error").default("info"),
  LOG_FORMAT: oneOf("json", "text").default(process.stderr.isTTY ? "text" : "json"),
};

export type LoggingConfig = Config<typeof loggingVariables>;

/** What every command that talks to the chain reads. */
export const chainVariables = {
  RPC_URL: required("a JSON-RPC endpoint, or several separated by commas")
    .transform(splitList)
    .pipe(
      z
        .array(z.string().refine(parseHttpUrl, "must be an http:// or https:// URL"))
        .min(1, "must name an endpoint")
        .max(MAX_ENDPOINTS, `must name at most ${MAX_ENDPOINTS} endpoints`),
    ),
  ...databaseVariables,
  ...loggingVariables,
};
