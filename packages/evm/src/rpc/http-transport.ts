import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { causeOf, parseRetryAfter } from "../net/http.ts";
import { createHttpClient, type HttpReply } from "../net/http-client.ts";
import { ownTurn } from "../net/own-turn.ts";
import { type EndpointAddress, redactorFor } from "./endpoint-address.ts";
import { type Refusal, RpcFailure } from "./failure.ts";
import { parseJson, type Redact, refusalOf, type Transport, timedOut } from "./transport.ts";

const MAX_REPLY_BYTES = 32 * 1024 * 1024;
const TOO_LARGE = new Set(["too large", "ERR_BUFFER_TOO_LARGE"]);
/** How much of a reply that is not JSON-RPC is looked at, and how much of that is quoted. */
const [READ_OF_A_PAGE, QUOTED_OF_A_PAGE] = [64 * 1024, 120];

/** JSON-RPC over HTTP. No part of the address reaches an error. */
export function httpTransport(address: EndpointAddress, timeoutMs: number): Transport {
  const headers = { ...address.headers, "accept-encoding": "gzip" };
  const client = createHttpClient(address.url, { headers, timeoutMs, maxBodyBytes: MAX_REPLY_BYTES });
  const redact = redactorFor(address);
  let lastId = 0;

  function failed(cause: string): never {
    if (cause === "timeout") throw timedOut(timeoutMs);
    const tooLarge = { kind: "size", message: `a reply above ${MAX_REPLY_BYTES} bytes` } as const;
    throw new RpcFailure(TOO_LARGE.has(cause) ? tooLarge : { kind: "unreachable", message: cause });
  }

  return async (method, params, signal) => {
    const id = ++lastId;
    const response = await client.post(JSON.stringify({ jsonrpc: "2.0", id, method, params }), { signal });
    signal?.throwIfAborted();
    if (response.failure) failed(response.failure);
    if (response.body.length > 1) await ownTurn();
    if (response.headers["content-encoding"] === "gzip") await unzip(response).catch((error) => failed(causeOf(error)));
    // It crosses no await: a request that has waited long would keep it until the next full garbage collection.
    const text = Buffer.concat(response.body.splice(0)).toString();
    const reply = Object(parseJson(text));
    if (response.status === 200 && !reply.error && String(reply.id) === String(id) && "result" in reply)
      return reply.result;
    throw new RpcFailure({
      ...(reply.error ? refusalOf(reply.error, redact) : refusalOfPage(response, text, redact)),
      httpStatus: response.status,
      retryAfterMs: parseRetryAfter(response.headers["retry-after"]),
    });
  };
}

async function unzip({ body }: HttpReply): Promise<void> {
  body.push(await promisify(gunzip)(Buffer.concat(body.splice(0)), { maxOutputLength: MAX_REPLY_BYTES }));
}

/** A gateway's own page. Its words are quoted for the operator, but only its status is believed. */
function refusalOfPage({ status = 0 }: HttpReply, text: string, redact: Redact): Refusal {
  const words = text.slice(0, READ_OF_A_PAGE).replace(/<(style|script)\b.*?(<\/\1>|$)|<[^<>]*>/gis, " ");
  const quote = redact(words).replace(/\s+/g, " ").trim().slice(0, QUOTED_OF_A_PAGE);
  if (status === 200) return { message: "a reply that is not the JSON-RPC answer to the request", quote };
  if (status >= 300 && status < 400) return { message: `HTTP ${status}, a redirect: use the final address` };
  return { message: `HTTP ${status}`, quote, kind: status === 429 ? "rate" : undefined };
}
