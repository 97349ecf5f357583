import { ChainWatcherError, describeError, type ErrorCode } from "@chain-watcher/core";

/** By SQLSTATE and the server's routine, or by the socket's error code. The first match counts. */
const EXPLANATIONS: [pattern: RegExp, code: ErrorCode, problem: string][] = [
  [
    /^(DEPTH_ZERO_SELF_SIGNED_CERT|SELF_SIGNED_CERT_IN_CHAIN|UNABLE_TO_\w+|CERT_\w+|ERR_TLS_CERT_ALTNAME_INVALID) /,
    "STORE_FAILED",
    "has a certificate that cannot be verified. Unlike psql, pg verifies it under sslmode=require. Add sslrootcert=<the file of your provider's CA> to the URL, or encrypt without verifying with sslmode=no-verify",
  ],
  [
    /^28000 ClientAuthentication/,
    "STORE_FAILED",
    "refused the connection. Check pg_hba.conf, and whether the URL needs sslmode=require",
  ],
  [/^28/, "STORE_FAILED", "refused the login. Check the user and the password"],
  [/^3D000/, "STORE_UNUSABLE", "has no such database. Create it, or correct its name"],
  [
    /^42501 pg_terminate_backend/,
    "STORE_FAILED",
    "would not end a silent replica's transaction. Run all replicas as one user, or grant pg_signal_backend",
  ],
  [/^42501/, "STORE_UNUSABLE", "denied this user a permission. Grant it, or connect as the schema's owner"],
  [/^42P07/, "STORE_UNUSABLE", "has other tables in the store's schema. Give the store a schema of its own"],
  [/^25006/, "STORE_FAILED", "is read-only. Connect to the primary"],
  [/^25P02/, "HANDLER_FAILED", "aborted the commit, because a handler caught the error of a statement. Let it throw"],
  [/^53100/, "STORE_FAILED", "cannot grow: the disk is full. Free some space. Nothing committed is lost"],
  [/^E(CONNREFUSED|NOTFOUND|AI_AGAIN|TIMEDOUT|\w+UNREACH)/, "STORE_FAILED", "cannot be reached. Check that it is up"],
];

/** Turns a driver's error into one that says what to do. */
export function explainError(error: unknown): ChainWatcherError {
  if (error instanceof ChainWatcherError) return error;
  const { code: state, routine, syscall } = Object(error);
  const [, code = "STORE_FAILED", problem = "failed"] =
    EXPLANATIONS.find(([pattern]) => pattern.test(`${state} ${routine}`)) ?? [];
  // A socket's or a certificate's message names the host.
  const detail = syscall || String(state).includes("CERT") ? state : describeError(error) || state;
  // The driver's error is not kept as the cause: its detail may quote a row, and so the signing secret.
  return new ChainWatcherError(code, `PostgreSQL ${problem}. (${detail})`, {
    settings: code === "STORE_UNUSABLE" ? ["pool"] : [],
  });
}
