import { ChainWatcherError, describeError, type ErrorCode } from "@chain-watcher/core";

const EXPLANATIONS: [pattern: RegExp, code: ErrorCode, problem: string][] = [
  [
    /^(SQLITE_FULL|ENOSPC|EDQUOT)/,
    "STORE_FAILED",
    "cannot grow: the disk is full. Free some space. Nothing committed is lost",
  ],
  [
    /^SQLITE_IOERR/,
    "STORE_FAILED",
    "cannot be written or read: the disk is full or failing. Nothing committed is lost",
  ],
  [/^SQLITE_(BUSY|LOCKED)/, "STORE_FAILED", "is locked by another connection's transaction. End that transaction"],
  [/^SQLITE_(CORRUPT|NOTADB)/, "STORE_UNUSABLE", "is corrupt, or is not SQLite. Keep the file, and restore a backup"],
  [/^(ENOENT|ENOTDIR)/, "STORE_UNUSABLE", "cannot be created, because its folder does not exist. Create the folder"],
  [/^EISDIR/, "STORE_UNUSABLE", "is a folder. Name a file"],
  [
    /^(SQLITE_(CANTOPEN|READONLY|PERM)|EACCES|EPERM|EROFS)/,
    "STORE_UNUSABLE",
    "is not writable. This user must be able to write the file and its folder",
  ],
];

/** Runs `task`, and turns SQLite's and the file system's errors into ones that say what to do. */
export function explaining<T>(path: string, task: () => T, setting = "path"): T {
  try {
    return task();
  } catch (error) {
    const [, code, problem] = EXPLANATIONS.find(([pattern]) => pattern.test(String(Object(error).code))) ?? [];
    if (!code) throw error;
    throw new ChainWatcherError(code, `The database ${path} ${problem}. (${describeError(error)})`, {
      cause: error,
      settings: code === "STORE_UNUSABLE" ? [setting] : [],
    });
  }
}
