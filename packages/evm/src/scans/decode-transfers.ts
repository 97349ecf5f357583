import { assertCanonical, parseQuantity, type ScanContext } from "@chain-watcher/core";
import { topicToAddress } from "../addresses/address.ts";
import type { WatchList } from "../addresses/watch-list.ts";
import type { Hex, Log } from "../logs/parse-logs.ts";
import { createFastLogIds } from "./scan-support.ts";
import type { Token } from "./tokens.ts";
import { formatAmount, type Transfer, type TransferDirection } from "./transfer.ts";
import type { DirectionFilter } from "./transfer-queries.ts";

const WORD_LENGTH = 66;
const UNLABELLED = { label: undefined };

export interface WatchedToken extends Token {
  minAmount: bigint;
}

export interface TransferFilter {
  chainId: number;
  /** By the address that logs their transfers. */
  tokens: ReadonlyMap<string, WatchedToken>;
  direction: DirectionFilter;
}

export const emitterOf = ({ gasCoin, address }: Token): Hex => gasCoin?.emitter ?? address;

/** Whether the filter wants a transfer of a watched address. Money that stays among them is neither in nor out. */
export function isWanted(filter: DirectionFilter, minAmount: bigint, direction: TransferDirection, value: bigint) {
  return value >= minAmount && (filter === "both" || filter === direction);
}

interface Party {
  address: Hex;
  entry: ReturnType<WatchList["lookUp"]>;
}

/** Whether the watcher has handled this transfer for this party. It is then followed through reorgs, whatever has become of the filter. */
export type Follows = (eventId: string, log: Log, party: Party) => boolean;

function bySubject({ expected }: ScanContext): Follows | undefined {
  const subjects = new Map(expected.map(({ id, subject }) => [id, subject]));
  return subjects.size > 0 ? (eventId, _log, { address }) => subjects.get(eventId) === address : undefined;
}

/** Turns Transfer logs into transfers, straight from their hex: a general ABI decoder is several times slower. */
export async function decodeTransfers(
  logs: readonly Log[],
  filter: TransferFilter,
  list: Pick<WatchList, "lookUp" | "earlierAt" | "joinedAfter">,
  context: ScanContext,
  follows = bySubject(context),
): Promise<Transfer[]> {
  const transfers = toTransfers(logs, filter, list, context, follows);
  const undated = transfers.filter((transfer) => !transfer.blockTimestamp);
  await Promise.all(undated.map((transfer) => addTimestamp(transfer, context)));
  return transfers;
}

function toTransfers(
  logs: readonly Log[],
  { chainId, tokens, direction: wanted }: TransferFilter,
  list: Pick<WatchList, "lookUp" | "earlierAt" | "joinedAfter">,
  context: ScanContext,
  follows: Follows | undefined,
): Transfer[] {
  const nextId = createFastLogIds(chainId);
  const partyOf = createPartyCache((address) => list.lookUp(address, context.startBlock));
  const { addedAfter } = context;
  const isAsked = ({ address }: Party) => addedAfter === undefined || list.joinedAfter(address, addedAfter);
  const transfers: Transfer[] = [];

  function entryAt({ entry }: Party, block: number) {
    if (entry && block < entry.first) return list.earlierAt(entry, block, context.startBlock);
    return entry && block <= entry.last ? entry : undefined;
  }

  for (const given of logs) {
    const token = tokens.get(given.address);
    // ERC-721 shares the topic, but indexes its third argument and has no data.
    if (!token || given.topics.length !== 3 || given.data.length !== WORD_LENGTH) continue;
    const log = token.gasCoin ? { ...given, address: token.address } : given;
    const { topics, blockNumber } = log;
    const eventId = nextId(log); // before any filter, so that no setting changes an id
    const [from, to] = [partyOf(topics[1] as string), partyOf(topics[2] as string)];
    const [followsFrom, followsTo] = [follows?.(eventId, log, from), follows?.(eventId, log, to)];
    const sent = entryAt(from, blockNumber) ?? (followsFrom ? (from.entry ?? UNLABELLED) : undefined);
    const received = entryAt(to, blockNumber) ?? (followsTo ? (to.entry ?? UNLABELLED) : undefined);
    const direction = from === to ? "self" : sent && received ? "internal" : received ? "incoming" : "outgoing";
    const value = amountOf(log, token);
    const isNew = (sent && isAsked(from)) || (received && isAsked(to));
    if (!followsFrom && !followsTo && !(isNew && isWanted(wanted, token.minAmount, direction, value))) continue;

    const amountAtomic = value.toString();
    const amount = formatAmount(amountAtomic, token.decimals);
    transfers.push({
      eventId,
      chainId,
      token: token.address,
      from: from.address,
      to: to.address,
      direction,
      amountAtomic,
      amount,
      decimals: token.decimals,
      symbol: token.symbol,
      amountUSDC: token.isUsdc ? amount : undefined,
      label: (received ?? sent)?.label,
      transactionHash: log.transactionHash,
      logIndex: log.logIndex,
      blockNumber,
      blockHash: log.blockHash,
      blockTimestamp: log.blockTimestamp ?? 0,
    });
  }
  return transfers;
}

/** A gas coin's logs have more decimals than its `balanceOf`, which rounds down in the same way. */
function amountOf({ data }: Log, { gasCoin, decimals }: Token): bigint {
  return gasCoin ? BigInt(data) / 10n ** BigInt(gasCoin.decimals - decimals) : BigInt(data);
}

/** Transfers with the same party then share one string, and one look-up. */
function createPartyCache(lookUp: (address: string) => Party["entry"]): (topic: string) => Party {
  const parties = new Map<string, Party>();
  return (topic) => {
    let party = parties.get(topic);
    if (!party) {
      const address = topicToAddress(topic);
      party = { address, entry: lookUp(address) };
      parties.set(topic, party);
    }
    return party;
  };
}

async function addTimestamp(transfer: Transfer, context: ScanContext): Promise<void> {
  const header = await context.header(transfer.blockNumber);
  assertCanonical(transfer, header);
  transfer.blockTimestamp = parseQuantity(header.timestamp, "block timestamp");
}
