import { abortable, describeError, type RawRequest } from "@chain-watcher/core";
import { RpcFailure } from "./failure.ts";
import { type Transport, withTimeout } from "./transport.ts";

const MAX_CAUSES = 6;
const SOCKET_ERROR = /^(E[A-Z_]+|UND_ERR_\w+)$/;

/** Sends through a viem client or an ethers provider, and digs the node's own words out of their errors. */
export function clientTransport(request: RawRequest, timeoutMs: number): Transport {
  const send = (method: string, params: unknown[], signal: AbortSignal) =>
    abortable(request(method, params, signal), signal);
  return withTimeout(timeoutMs, send, toFailure);
}

function toFailure(error: unknown): RpcFailure {
  const chain = [Object(error)];
  // viem nests under `cause`, ethers under `error`.
  for (
    let next = chain[0].cause ?? chain[0].error;
    next && chain.length < MAX_CAUSES;
    next = next.cause ?? next.error
  ) {
    chain.push(Object(next));
  }
  const socketError = chain.find(({ code }) => typeof code === "string" && SOCKET_ERROR.test(code));
  if (socketError) return new RpcFailure({ kind: "unreachable", message: socketError.code });

  const innermost = chain.at(-1);
  const httpStatus = chain.map((link) => link.status ?? link.response?.statusCode).find(Number.isInteger);
  const message = describeError(innermost.info?.responseBody ?? innermost);
  return new RpcFailure({ message, code: innermost.code, data: innermost.data, httpStatus });
}
