import { setTimeout } from "node:timers/promises";

/** What went wrong, without the request that viem appends to its messages. */
export function describe(error: unknown): string {
  const { details, shortMessage, message } = Object(error);
  return details || shortMessage || message;
}

/** Runs `main` with a signal that aborts on Ctrl-C or SIGTERM. A failure is printed, and ends the process. */
export async function runProgram(main: (stopping: AbortSignal) => Promise<void>): Promise<void> {
  const stopper = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stopper.abort());
  try {
    await main(stopper.signal);
  } catch (error) {
    console.error(describe(error));
    process.exit(1);
  }
}

/** Runs `task` again and again until `signal` aborts. A round that fails is reported, and the next one tries again. */
export async function repeat(task: () => Promise<void>, intervalMs: number, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    await task().catch((error) => console.error(`Will try again: ${describe(error)}`));
    await setTimeout(intervalMs, undefined, { signal }).catch(() => {}); // rejects only when aborted
  }
}
