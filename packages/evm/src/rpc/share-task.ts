import { abortable } from "@chain-watcher/core";

/** Runs `task` once for all callers, and keeps its success. It is cancelled when the last of them stops waiting. */
export function shareTask<T>(task: (signal: AbortSignal) => Promise<T>): (signal?: AbortSignal) => Promise<T> {
  let run: { result: Promise<T>; stopper: AbortController; callers: number } | undefined;
  return async (signal) => {
    if (!run) {
      const stopper = new AbortController();
      run = { result: task(stopper.signal), stopper, callers: 0 };
    }
    const joined = run;
    joined.callers++;
    try {
      return await abortable(joined.result, signal);
    } catch (error) {
      if (--joined.callers === 0) {
        joined.stopper.abort();
        run = undefined;
      }
      throw error;
    }
  };
}
