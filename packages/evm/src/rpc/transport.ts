import { onAbort } from "@chain-watcher/core";
import { RpcFailure } from "./failure.ts";

/** Sends one JSON-RPC request. Fails with an {@link RpcFailure}, or with the signal's reason. */
export type Transport = (method: string, params: unknown[], signal: AbortSignal | undefined) => Promise<unknown>;

/** Gives every request a deadline that covers the whole reply, and turns foreign errors into failures. */
export function withTimeout(
  timeoutMs: number,
  send: (method: string, params: unknown[], signal: AbortSignal) => Promise<unknown>,
  toFailure: (error: unknown) => RpcFailure,
): Transport {
  return async (method, params, signal) => {
    const request = new AbortController();
    const timer = setTimeout(() => request.abort(), timeoutMs);
    const detach = onAbort(signal, () => request.abort());
    try {
      return await send(method, params, request.signal);
    } catch (error) {
      signal?.throwIfAborted();
      if (request.signal.aborted) throw new RpcFailure({ kind: "timeout", message: `no answer in ${timeoutMs} ms` });
      throw error instanceof RpcFailure ? error : toFailure(error);
    } finally {
      clearTimeout(timer);
      detach();
    }
  };
}
