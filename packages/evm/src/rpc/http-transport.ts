import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { createRedactor } from "@chain-watcher/core";
import { type Dispatcher, Pool } from "undici";
import { type Refusal, RpcFailure } from "./failure.ts";
import { httpTarget, parseRetryAfter } from "./http.ts";
import { type Transport, withTimeout } from "./transport.ts";

const MAX_REPLY_BYTES = 32 * 1024 * 1024;
const TOO_LARGE = new Set(["UND_ERR_RES_EXCEEDED_MAX_SIZE", "ERR_BUFFER_TOO_LARGE"]);

/** JSON-RPC over a keep-alive pool. It follows no redirect, and no part of the URL reaches an error. */
export function httpTransport(url: URL, timeoutMs: number): Transport {
  const { origin, path, headers } = httpTarget(url);
  headers["accept-encoding"] = "gzip";
  const pool = new Pool(origin, { maxResponseSize: MAX_REPLY_BYTES });
  const redact = createRedactor(url);
  let lastId = 0;

  async function send(method: string, params: unknown[], signal: AbortSignal): Promise<unknown> {
    const id = ++lastId;
    const body = JSON.stringify({ jsonrpc: "2.0", id, method, params });
    const response = await pool.request({ method: "POST", path, headers, body, signal });
    const reply = Object(parseJson(await readText(response)));
    if (response.statusCode === 200 && !reply.error && reply.id === id && "result" in reply) return reply.result;
    const { message, data, ...rest } = toRefusal(response, reply.error);
    throw new RpcFailure({
      ...rest,
      message: redact(message),
      data: typeof data === "string" ? redact(data) : undefined,
    });
  }

  return withTimeout(timeoutMs, send, (error) => {
    // Only the code: a socket error's message names the host.
    const code = String(Object(error).code ?? "network error");
    const tooLarge = { kind: "size", message: `a reply above ${MAX_REPLY_BYTES} bytes` } as const;
    return new RpcFailure(TOO_LARGE.has(code) ? tooLarge : { kind: "unreachable", message: code });
  });
}

async function readText({ body, headers }: Dispatcher.ResponseData): Promise<string> {
  if (headers["content-encoding"] !== "gzip") return body.text();
  return String(await promisify(gunzip)(await body.arrayBuffer(), { maxOutputLength: MAX_REPLY_BYTES }));
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function toRefusal({ statusCode: httpStatus, headers }: Dispatcher.ResponseData, error: unknown): Refusal {
  const retryAfterMs = parseRetryAfter(headers["retry-after"]);
  if (error) {
    const { code, message = error, data } = Object(error);
    return { message: typeof message === "string" ? message : "an error", code, data, httpStatus, retryAfterMs };
  }
  if (httpStatus === 429) return { kind: "rate", message: "HTTP 429", retryAfterMs };
  if (httpStatus === 200) return { message: "a reply that is not the JSON-RPC answer to the request" };
  const redirected = httpStatus >= 300 && httpStatus < 400;
  return { message: `HTTP ${httpStatus}${redirected ? ", a redirect: use the final address" : ""}`, httpStatus };
}
