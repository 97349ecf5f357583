import { databaseVariables } from "../config/database-variables.ts";
import { readConfig } from "../config/read-config.ts";
import { withDatabase } from "../database/database.ts";
import { findWatcher } from "../database/stored-watcher.ts";
import { print } from "../output/print.ts";
import { alertsOf, factsOf } from "../status/describe-report.ts";
import { storedStatus, withDeliveries } from "../status/report.ts";
import { readStatusNote } from "../status/status-note.ts";

export async function status({ json }: { json?: boolean }): Promise<void> {
  const config = await readConfig(databaseVariables);
  const report = await withDatabase(config, async (database) => {
    const { id, store, checkpoint, outbox } = await findWatcher(database, config);
    return withDeliveries(storedStatus(id, checkpoint, await readStatusNote(store.notes(id))), outbox);
  });
  const alerts = alertsOf(report);
  if (json) return print(JSON.stringify({ ...report, alerts }));
  const facts = factsOf(report).map(([heading, text]) => heading.padEnd(16) + text);
  await print(...facts, ...alerts.map((alert) => "ATTENTION".padEnd(16) + alert));
}
