import { ExitCode } from "../exit-code.ts";

const SAME_SIGNAL_MS = 1_000;

/** Aborted to stop the watcher: with a signal's name, or with the error that its output met. */
export const shutdown = new AbortController();

/** The first signal asks for a clean stop. A second one ends the process at once, which loses nothing either. */
export function stopOnSignals(): void {
  let firstAt: number | undefined;
  for (const name of ["SIGINT", "SIGTERM"]) {
    process.on(name, () => {
      firstAt ??= Date.now();
      // npx and a terminal both pass on the same Ctrl-C, a moment apart.
      if (Date.now() - firstAt > SAME_SIGNAL_MS) process.exit(ExitCode.failed);
      shutdown.abort(name);
    });
  }
}
