import { type Answer, hasCode, lengthOf, type ScanContext, type Span } from "@chain-watcher/core";
import type { AddressSet, WatchList } from "../addresses/watch-list.ts";
import { limitsOf } from "../logs/log-limits.ts";
import { createLogReader } from "../logs/log-reader.ts";
import type { Hex } from "../logs/parse-logs.ts";
import { ownTurn } from "../net/own-turn.ts";
import type { EndpointPool } from "../rpc/endpoint-pool.ts";
import { decodeTransfers, emitterOf, type Follows, type TransferFilter } from "./decode-transfers.ts";
import { resolveToken } from "./tokens.ts";
import type { Transfer } from "./transfer.ts";
import { type DirectionFilter, prefersBroad, transferQueries } from "./transfer-queries.ts";

/** Above any amount. */
const NOTHING_NEW = 2n ** 256n;

/** Which transfers a scan is for, and where it reads them. */
export interface Coverage {
  pool: EndpointPool;
  list: WatchList;
  direction: DirectionFilter;
  filter(signal?: AbortSignal): Promise<TransferFilter>;
}

export interface TransferReader {
  read(span: Span, context: ScanContext): Promise<Answer<Transfer>>;
  /** Reads under another filter, for some of the watched addresses. */
  readFor(
    filter: TransferFilter,
    members: AddressSet,
    span: Span,
    context: ScanContext,
    follows?: Follows,
  ): Promise<Answer<Transfer>>;
  blocksPerRequest(addedAfter?: number): number;
  freeBlocks(): number;
}

const MANY_LOGS = 1_000;

export function createTransferReader({ pool, list, direction, filter }: Coverage): TransferReader {
  const readLogs = createLogReader(pool);
  const isBroad = (addedAfter?: number) =>
    prefersBroad(pool.preferred, list.members(0, addedAfter).size, direction, Number.POSITIVE_INFINITY);

  const readFor: TransferReader["readFor"] = async (current, members, span, context, follows) => {
    const broad = prefersBroad(pool.preferred, members.size, current.direction, lengthOf(span));
    const queries = transferQueries([...current.tokens.keys()], members, current.direction, broad);
    const { logs, through } = await readLogs(queries, span, context);
    if (logs.length > MANY_LOGS) await ownTurn();
    return { records: await decodeTransfers(logs, current, list, context, follows), through };
  };

  /** Adds the tokens of expected transfers, which a reconfiguration may have dropped. */
  async function withTokensOf(current: TransferFilter, { expected, signal }: ScanContext): Promise<TransferFilter> {
    const dropped = new Set(expected.map(({ id }) => id.split(":", 2)[1] as Hex));
    for (const { address } of current.tokens.values()) dropped.delete(address);
    const tokens = new Map(current.tokens);
    for (const address of [...dropped].filter((text) => /^0x[\da-f]{40}$/.test(text))) {
      const token = await resolveToken(pool, current.chainId, { address }, signal).catch((error) => {
        if (!hasCode(error, "INVALID_OPTIONS")) throw error;
      });
      if (token) tokens.set(emitterOf(token), { ...token, minAmount: NOTHING_NEW });
    }
    return { ...current, tokens };
  }

  return {
    readFor,
    async read(span, context) {
      const current = await withTokensOf(await filter(context.signal), context);
      const subjects = context.expected.flatMap(({ subject }) => (subject?.length === 42 ? subject : []));
      return readFor(current, including(list.members(span.from, context.addedAfter), subjects), span, context);
    },
    blocksPerRequest: (addedAfter) => limitsOf(pool.preferred, isBroad(addedAfter)).blocksPerRequest,
    // Each block of a broad read costs its whole volume.
    freeBlocks: () => (isBroad() ? 0 : limitsOf(pool.preferred, false).blocksPerRequest),
  };
}

/** Adds the addresses of expected transfers, which may no longer be watched. */
export function including(members: AddressSet, addresses: readonly string[]): AddressSet {
  const former = new Set(addresses.filter((address) => !members.has(address)));
  if (former.size === 0) return members;
  return {
    size: members.size + former.size,
    has: (address) => members.has(address) || former.has(address),
    mayHave: () => true,
    list: () => [...members.list(), ...former],
  };
}
