import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { counted, grouped } from "@chain-watcher/group/wording";
import { adopt } from "@chain-watcher/postgres/adopt";
import { databaseVariables } from "../config/database-variables.ts";
import { readConfig } from "../config/read-config.ts";
import { loadSqlite } from "../database/database.ts";
import { openPool } from "../database/postgres-database.ts";
import { CommandError, ExitCode } from "../exit-code.ts";
import { print, tell, tellingLogger } from "../output/print.ts";

const ROWS_PER_REPORT = 100_000;

export async function migrate({ to }: { to: string }): Promise<void> {
  // Checked here, because the parser of arguments would quote the password.
  const problem = databaseVariables.DATABASE_URL.safeParse(to).error?.issues[0]?.message;
  if (problem) throw new CommandError(ExitCode.usage, `--to ${problem}.`);
  const { DB_PATH, DATABASE_SCHEMA: schema } = await readConfig(databaseVariables);
  const file = resolve(DB_PATH);
  if (!existsSync(file)) throw new CommandError(ExitCode.notFound, `There is no database at ${file}. Check DB_PATH.`);

  const { moveFile } = await loadSqlite();
  const pool = openPool(to);
  const moved = await moveFile(file, tellingLogger, async (watchers, retire) => {
    if (watchers.length === 0) throw new CommandError(ExitCode.notFound, `${file} holds no watcher. Check DB_PATH.`);
    await adopt({ pool, schema, logger: tellingLogger }, watchers, {
      progress({ id, counts }, copied) {
        if (copied % ROWS_PER_REPORT === 0)
          tell(`Copied ${grouped(copied)} of ${grouped(counts.records)} transfers of "${id}".`);
      },
      beforeCommit: retire,
    });
    return watchers;
  }).finally(() => pool.end());

  for (const { id, counts } of moved) {
    const parts = [
      counted(counts.records, "transfer"),
      counted(counts.webhooks, "webhook"),
      counted(counts.addresses, "address", "addresses"),
    ];
    await print(`Moved watcher "${id}": ${parts.join(", ")}.`);
  }
  await print(`The counts match. Set DATABASE_URL and start the watcher: ${file} can no longer run.`);
}
