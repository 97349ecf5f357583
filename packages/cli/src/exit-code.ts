/** How the process ends. Scripts rely on these, and docs/cli.md lists them. */
export const ExitCode = {
  ok: 0,
  failed: 1,
  usage: 2,
  halted: 3,
  databaseUnusable: 4,
  alreadyRunning: 5,
  mismatch: 6,
  incomplete: 7,
  notFound: 8,
} as const;

/** A failure whose message is ready to show. */
export class CommandError extends Error {
  readonly exitCode: number;

  constructor(exitCode: number, message: string) {
    super(message);
    this.exitCode = exitCode;
  }
}
