import { abortable, childSignal, describeError, type RawRequest } from "@chain-watcher/core";
import { parseRetryAfter } from "../net/http.ts";
import { RpcFailure } from "./failure.ts";
import { type Redact, type Transport, timedOut } from "./transport.ts";

const MAX_CAUSES = 6;
const SOCKET_ERROR = /^(E[A-Z_]+|UND_ERR_\w+)$/;

/** Sends through a viem client or an ethers provider, and digs the node's own words out of their errors. */
export function clientTransport(request: RawRequest, redact: Redact, timeoutMs: number): Transport {
  return async (method, params, parent) => {
    const { signal, close } = childSignal(parent);
    const timer = setTimeout(close, timeoutMs);
    try {
      const result = await abortable(request(method, params, signal), signal);
      // The client may keep its list, in a cache for one.
      return Array.isArray(result) ? [...result] : result;
    } catch (error) {
      parent?.throwIfAborted();
      throw signal.aborted ? timedOut(timeoutMs) : toFailure(error, redact);
    } finally {
      clearTimeout(timer);
      close();
    }
  };
}

function toFailure(error: unknown, redact: Redact): RpcFailure {
  const chain = causesOf(error);
  const socketError = chain.find(({ code }) => typeof code === "string" && SOCKET_ERROR.test(code));
  if (socketError) return new RpcFailure({ kind: "unreachable", message: socketError.code });

  const { code, data, info } = chain.at(-1);
  return new RpcFailure({
    code,
    message: redact(describeError(info?.responseBody ?? chain.at(-1))),
    data: typeof data === "string" ? redact(data) : undefined,
    httpStatus: chain.map((link) => link.status ?? link.response?.statusCode).find(Number.isInteger),
    retryAfterMs: chain.map(retryAfterOf).find(Boolean),
  });
}

const retryAfterOf = (link: unknown) =>
  parseRetryAfter(Object(link).headers?.get?.("retry-after") ?? Object(link).response?.headers?.["retry-after"]);

/** The error and those nested in it: under `cause` in viem, and under `error` or `info.error` in ethers. */
function causesOf(error: unknown) {
  const chain = [Object(error)];
  for (const link of chain) {
    const next = link.cause ?? link.error ?? link.info?.error;
    if (next && chain.length < MAX_CAUSES) chain.push(Object(next));
  }
  return chain;
}
