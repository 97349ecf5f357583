import { onAbort } from "./cancellation.ts";

export type MaybePromise<T> = T | PromiseLike<T>;

const LONGEST_TURN_MS = 20;

/** Resolves after `ms`, or as soon as `signal` aborts. Never rejects. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  if (signal?.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const finish = () => {
      clearTimeout(timer);
      detach();
      resolve();
    };
    const timer = setTimeout(finish, ms);
    const detach = onAbort(signal, finish);
  });
}

/** `base`, twice that, four times that… up to `maxMs`, for the first, second and third failure. */
export function backoffMs(failures: number, baseMs: number, maxMs: number): number {
  return Math.min(maxMs, baseMs * 2 ** (failures - 1));
}

/** Await the result between pieces of work: the host's own requests then get a turn on the event loop. */
export function createBreather(): () => Promise<void> {
  let restedAt = performance.now();
  return async () => {
    if (performance.now() - restedAt < LONGEST_TURN_MS) return;
    await pause(0);
    restedAt = performance.now();
  };
}
