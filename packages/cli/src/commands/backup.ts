import { resolve } from "node:path";
import { databaseVariables } from "../config/database-variables.ts";
import { readConfig } from "../config/read-config.ts";
import { withDatabase } from "../database/database.ts";
import { requireExisting } from "../database/stored-watcher.ts";
import { print } from "../output/print.ts";

export async function backup(destination: string): Promise<void> {
  await withDatabase(await readConfig(databaseVariables), async (database) => {
    await requireExisting(database);
    await database.backup(destination);
    await print(`Backed up ${database.name} to ${resolve(destination)}.`);
  });
}
