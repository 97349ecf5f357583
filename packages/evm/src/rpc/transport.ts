import { type Refusal, RpcFailure } from "./failure.ts";

/** Sends one JSON-RPC request. A list that it returns is the caller's to change. Fails with an {@link RpcFailure}, or with the signal's reason. */
export type Transport = (method: string, params: unknown[], signal: AbortSignal | undefined) => Promise<unknown>;

export type Redact = (text: string) => string;

export const timedOut = (ms: number) => new RpcFailure({ kind: "timeout", message: `no answer in ${ms} ms` });

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The `error` member of a JSON-RPC reply, without secrets. */
export function refusalOf(error: unknown, redact: Redact): Refusal {
  const { code, message = error, data } = Object(error);
  const text = (value: unknown) => (typeof value === "string" ? redact(value) : undefined);
  return { code, message: text(message) ?? "an error", data: text(data) };
}
