import { randomBytes } from "node:crypto";
import { join } from "node:path";
import pg from "pg";
import type { StoreInput } from "./jobs/job.ts";
import { inScratchFolder } from "./run-job.ts";

export type StoreKind = "sqlite" | "postgres";

/** Runs `task` on an empty store. On PostgreSQL that is a new schema in `DATABASE_URL`, which is dropped afterwards. */
export function withStore<T>(kind: StoreKind, task: (store: StoreInput) => Promise<T>): Promise<T> {
  return inScratchFolder(async (folder) => {
    const path = join(folder, "watch.sqlite");
    if (kind === "sqlite") return task({ path });
    const postgres = { url: process.env.DATABASE_URL ?? "", schema: `bench_${randomBytes(4).toString("hex")}` };
    const pool = new pg.Pool({ connectionString: postgres.url });
    try {
      return await task({ path, postgres });
    } finally {
      await pool.query(`DROP SCHEMA IF EXISTS ${postgres.schema} CASCADE`);
      await pool.end();
    }
  });
}
