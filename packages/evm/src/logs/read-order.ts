import { contains, type ScanContext, type Span } from "@chain-watcher/core";
import type { Endpoint } from "../rpc/endpoint.ts";
import type { EndpointPool } from "../rpc/endpoint-pool.ts";

const REMEMBERED_READS = 64;
const PRUNED_FOR_MS = 10 * 60_000;

/** Decides which endpoint is asked first for a span's logs. */
export class ReadOrder {
  readonly #pool: EndpointPool;
  readonly #firstReads: (Span & { endpoint: Endpoint })[] = [];
  readonly #prunedUntil = new Map<Endpoint, number>();

  constructor(pool: EndpointPool) {
    this.#pool = pool;
  }

  arrange(endpoints: Endpoint[], span: Span, { reread, settledBlock }: ScanContext): Endpoint[] {
    const ordered = reread > 0 ? this.#forReread(endpoints, span, reread) : endpoints;
    if (span.from > settledBlock) return ordered;
    return putLast(ordered, (endpoint) => Date.now() < (this.#prunedUntil.get(endpoint) ?? 0));
  }

  served(endpoint: Endpoint, span: Span, { reread, trusted }: ScanContext): void {
    if (reread > 0 || trusted) return;
    const last = this.#firstReads.at(-1);
    if (last?.endpoint === endpoint) last.to = Math.max(last.to, span.to);
    else this.#firstReads.push({ ...span, endpoint });
    if (this.#firstReads.length > REMEMBERED_READS) this.#firstReads.shift();
  }

  lacksHistory(endpoint: Endpoint): void {
    this.#prunedUntil.set(endpoint, Date.now() + PRUNED_FOR_MS);
  }

  /** An endpoint that left a log out once may do so again. Further tries take each endpoint in turn. */
  #forReread(endpoints: Endpoint[], span: Span, reread: number): Endpoint[] {
    const first = this.#firstReads.findLast((read) => contains(read, span.from))?.endpoint ?? this.#pool.preferred;
    const ordered = putLast(endpoints, (endpoint) => endpoint === first);
    const turn = (reread - 1) % ordered.length;
    return [...ordered.slice(turn), ...ordered.slice(0, turn)];
  }
}

function putLast(endpoints: Endpoint[], isLast: (endpoint: Endpoint) => boolean): Endpoint[] {
  return endpoints.toSorted((a, b) => Number(isLast(a)) - Number(isLast(b)));
}
