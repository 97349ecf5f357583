import type { ScanContext, Span } from "@chain-watcher/core";
import type { EndpointPool } from "../rpc/endpoint-pool.ts";
import { standaloneContext } from "./scan-support.ts";

/** The watcher's context, or one for a direct call. That fails past the node's head, where logs are silently missing. */
export async function contextFor(pool: EndpointPool, span: Span, given: ScanContext | undefined): Promise<ScanContext> {
  if (given) return given;
  const context = standaloneContext(pool);
  await context.header(span.to);
  return context;
}
