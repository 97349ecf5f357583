import { pause } from "@chain-watcher/core";
import { type FailureKind, RpcFailure } from "./failure.ts";

/** Under a second in all: a longer fault is reported, and left to the watcher's own backoff. */
export const RETRY_DELAYS_MS: readonly number[] = [50, 200, 600];

const NOT_WORTH_REPEATING = new Set<FailureKind>(["auth", "quota", "rate", "timeout"]);

/** Whether the same request may well succeed a moment later. Throttling has been waited out already. */
export const mayPass = (error: unknown): error is RpcFailure =>
  error instanceof RpcFailure && !NOT_WORTH_REPEATING.has(error.kind);

export interface RetryPlan {
  signal: AbortSignal | undefined;
  delaysMs?: readonly number[];
  when?(error: unknown): boolean;
}

export async function retrying<T>(plan: RetryPlan, attempt: () => Promise<T>): Promise<T> {
  const { signal, delaysMs = RETRY_DELAYS_MS, when = mayPass } = plan;
  for (const delayMs of delaysMs) {
    try {
      return await attempt();
    } catch (error) {
      if (!when(error)) throw error;
      await pause(delayMs, signal);
    }
  }
  return attempt();
}
