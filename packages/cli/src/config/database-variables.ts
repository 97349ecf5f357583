import { z } from "zod";
import { env } from "./env.ts";
import type { Config } from "./read-config.ts";

/** What every command reads. */
export const databaseVariables = {
  DB_PATH: z
    .string()
    .refine(
      (path) => Boolean(env.DATABASE_URL) || !path.includes("://"),
      "must be a file's path. A URL belongs in DATABASE_URL",
    )
    .default("watch.sqlite"),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must be a postgres:// URL")
    .optional(),
  DATABASE_SCHEMA: z
    .string()
    .regex(
      /^[a-z_][a-z\d_]{0,62}$/,
      "must be at most 63 lower-case letters, digits and underscores, not starting with a digit",
    )
    .default("chain_watcher"),
  WATCHER_ID: z.string().max(200, "must be at most 200 characters").optional(),
};

export type DatabaseConfig = Config<typeof databaseVariables>;
