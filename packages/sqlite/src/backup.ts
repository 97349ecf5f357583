import { existsSync, renameSync, rmSync } from "node:fs";
import { ChainWatcherError, wrapError } from "@chain-watcher/core";
import { type Connection, createPrivateFile } from "./connection.ts";
import { explaining } from "./explain-error.ts";

/** Copies the database as of one moment. The destination appears only once it is whole. */
export async function backUp(connection: Connection, destination: string): Promise<void> {
  if (existsSync(destination)) {
    throw new ChainWatcherError("INVALID_OPTIONS", `${destination} exists already. Name a new file for the backup.`);
  }
  const partial = `${destination}.${process.pid}.partial`;
  explaining(destination, () => createPrivateFile(partial), "destination");
  try {
    // Not the driver's backup(), which resolves with an empty file if it finds the database busy.
    connection.db.prepare("VACUUM INTO ?").run(partial);
    renameSync(partial, destination);
  } catch (error) {
    rmSync(partial, { force: true });
    throw wrapError(error, "STORE_FAILED", `The backup to ${destination} failed`);
  }
}
