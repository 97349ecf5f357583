import { unescape as percentDecode } from "node:querystring";

/** Where to connect, and the headers that the URL implies. */
export function httpTarget(url: URL): { origin: string; path: string; headers: Record<string, string> } {
  const credentials = `${percentDecode(url.username)}:${percentDecode(url.password)}`;
  const headers: Record<string, string> = { "content-type": "application/json" };
  if (credentials !== ":") headers.authorization = `Basic ${Buffer.from(credentials).toString("base64")}`;
  return { origin: url.origin, path: url.pathname + url.search, headers };
}

/** Parses an `http:` or `https:` URL. */
export function parseHttpUrl(text: unknown): URL | undefined {
  const url = typeof text === "string" && URL.canParse(text.trim()) ? new URL(text.trim()) : undefined;
  return url?.protocol === "http:" || url?.protocol === "https:" ? url : undefined;
}

/** `Retry-After` holds seconds or a date. */
export function parseRetryAfter(header: unknown): number | undefined {
  if (typeof header !== "string") return undefined;
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return ms > 0 ? ms : undefined;
}
