import { createRedactor } from "@chain-watcher/core";
import { z } from "zod";
import { credentialsOf, parseHttpUrl, parseSocketUrl } from "../net/http.ts";

export const MAX_ENDPOINTS = 16;
const MAX_HEADER_BYTES = 16 * 1024;
const MIN_SECRET_LENGTH = 6;

/** An endpoint's URL, alone or with headers that only this endpoint is sent. */
export type EndpointInput = string | { url: string; headers?: Record<string, string> | undefined };

/** Where an endpoint is. Both fields are secrets. */
export interface EndpointAddress {
  url: URL;
  /** Names are in lower case. */
  headers: Record<string, string>;
}

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_VALUE = /^[\t -~]+$/;
const SET_BY_THE_CONNECTION =
  /^(connection|content-length|accept-encoding|expect|keep-alive|proxy-authorization|transfer-encoding|upgrade|sec-websocket-.*)$/i;

/** No message quotes a name either: in a mistaken header, it may be the secret. */
function headersProblem(headers: unknown): string | undefined {
  if (Object.prototype.toString.call(headers) !== "[object Object]") return "must be an object of names and values";
  const entries = Object.entries(headers as object);
  if (entries.some(([name]) => !HEADER_NAME.test(name))) return "has a name that no header may have";
  if (entries.some(([, value]) => typeof value !== "string" || !HEADER_VALUE.test(value))) {
    return "has a value that is missing, or is not one line of ASCII text";
  }
  const reserved = entries.find(([name]) => SET_BY_THE_CONNECTION.test(name));
  if (reserved) return `must not set ${reserved[0]}, which belongs to the connection`;
  return entries.join().length > MAX_HEADER_BYTES ? `must be at most ${MAX_HEADER_BYTES} bytes` : undefined;
}

export const headersSchema = z.unknown().transform((headers, context): Record<string, string> => {
  const problem = headersProblem(headers);
  if (problem) context.addIssue(problem);
  const entries = problem ? [] : Object.entries(headers as Record<string, string>);
  return Object.fromEntries(entries.map(([name, value]) => [name.toLowerCase(), value.trim()]));
});

export const isSocket = ({ url }: Pick<EndpointAddress, "url">): boolean => url.protocol.startsWith("ws");

const addressSchema = z.unknown().transform((given, context): EndpointAddress => {
  const { url: text, headers: own = {}, ...rest } = typeof given === "string" ? { url: given } : Object(given);
  const url = parseHttpUrl(text) ?? parseSocketUrl(text);
  const { data: headers, error } = headersSchema.safeParse(own);
  if (!url) context.addIssue(`${text ? "" : "is empty: it "}must be an http://, https://, ws:// or wss:// URL`);
  else if (Object.keys(rest).length > 0) context.addIssue("may have only a url and headers");
  else if (headers) return { url, headers };
  else context.addIssue({ code: "custom", message: error.issues[0]?.message, path: ["headers"] });
  return z.NEVER;
});

export const addressesSchema = z
  .array(addressSchema)
  .min(1, { error: "must name an endpoint", abort: true })
  .max(MAX_ENDPOINTS, `must name at most ${MAX_ENDPOINTS} endpoints`)
  .refine((addresses) => !addresses.every(isSocket), {
    error:
      "must also name an http:// or https:// endpoint: a WebSocket only pushes hints, and blocks are read over HTTP",
  });

/** Whether headers for all of these endpoints would hand one company's key to another. */
export const spansHosts = (addresses: readonly EndpointAddress[]): boolean =>
  new Set(addresses.map(({ url }) => url.hostname)).size > 1;

/** Removes the address's secrets from a text: providers sometimes quote a key back. */
export function redactorFor({ url, headers }: EndpointAddress): (text: string) => string {
  const withoutUrl = createRedactor(url);
  const words = Object.values({ ...credentialsOf(url), ...headers }).flatMap((value) => value.split(/[\s,;=]+/));
  const secrets = words.filter((word) => word.length >= MIN_SECRET_LENGTH);
  return (text) => withoutUrl(secrets.reduce((redacted, secret) => redacted.replaceAll(secret, "[redacted]"), text));
}
