import { existsSync, renameSync, rmSync } from "node:fs";
import { ChainWatcherError, wrapError } from "@chain-watcher/core";
import { type Connection, createPrivateFile } from "./connection.ts";
import { explaining } from "./explain-error.ts";

const ALL_PAGES = 2 ** 31 - 1;

/** Copies the database as of one moment. The destination appears only once it is whole. */
export async function backUp({ db }: Connection, destination: string): Promise<void> {
  if (existsSync(destination)) {
    throw new ChainWatcherError("INVALID_OPTIONS", `${destination} exists already. Name a new file for the backup.`);
  }
  const partial = `${destination}.${process.pid}.partial`;
  explaining(destination, () => createPrivateFile(partial));
  try {
    // In one step: a copy made in several starts over whenever another process writes.
    await db.backup(partial, { progress: () => ALL_PAGES });
    renameSync(partial, destination);
  } catch (error) {
    rmSync(partial, { force: true });
    throw wrapError(error, "STORE_FAILED", `The backup to ${destination} failed`);
  }
}
