import { assertCanonical, parseQuantity, type ScanContext } from "@chain-watcher/core";
import { topicToAddress } from "../addresses/address.ts";
import { firstBlockOf, type Watched } from "../addresses/watch-list.ts";
import type { Hex, Log } from "../logs/parse-logs.ts";
import { createFastLogIds } from "./scan-support.ts";
import type { Token } from "./tokens.ts";
import { formatAmount, type Transfer, type TransferDirection } from "./transfer.ts";
import type { DirectionFilter } from "./transfer-queries.ts";

const WORD_LENGTH = 66;
const FORMERLY_WATCHED: Watched = { label: undefined, fromBlock: 0, version: Number.POSITIVE_INFINITY };

export interface TransferFilter {
  chainId: number;
  tokens: Map<string, Token & { minAmount: bigint }>;
  watched: ReadonlyMap<string, Watched>;
  direction: DirectionFilter;
  /** A backfill wants only the addresses with a version above this. */
  afterVersion: number;
}

/** Turns Transfer logs into transfers, straight from their hex: a general ABI decoder is several times slower. */
export async function decodeTransfers(logs: Log[], filter: TransferFilter, context: ScanContext): Promise<Transfer[]> {
  const { chainId, tokens, watched, direction, afterVersion } = filter;
  const nextId = createFastLogIds(chainId);
  const subjects = new Map(context.expected.map(({ id, subject }) => [id, subject]));
  const transfers: Transfer[] = [];

  const partyOf = createPartyCache(watched);

  function counts({ address, entry }: Party, blockNumber: number, eventId: string): Watched | undefined {
    if (entry && blockNumber >= firstBlockOf(entry, context.startBlock)) return entry;
    // Once handled, a transfer is followed through reorgs even if its address has been removed.
    return subjects.size > 0 && subjects.get(eventId) === address ? (entry ?? FORMERLY_WATCHED) : undefined;
  }

  for (const log of logs) {
    const { topics, blockNumber } = log;
    const token = tokens.get(log.address);
    // ERC-721 shares the topic, but indexes its third argument and has no data.
    if (!token || topics.length !== 3 || log.data.length !== WORD_LENGTH) continue;
    const eventId = nextId(log); // before any filter, so that no setting changes an id
    const from = partyOf(topics[1] as string);
    const to = partyOf(topics[2] as string);
    const sender = counts(from, blockNumber, eventId);
    const recipient = counts(to, blockNumber, eventId);
    const received = direction !== "outgoing" && recipient !== undefined && recipient.version > afterVersion;
    const sent = direction !== "incoming" && sender !== undefined && sender.version > afterVersion;
    const value = BigInt(log.data);
    if (!(received || sent) || value < token.minAmount) continue;

    const amountAtomic = value.toString();
    const amount = formatAmount(amountAtomic, token.decimals);
    transfers.push({
      eventId,
      chainId,
      token: token.address,
      from: from.address,
      to: to.address,
      direction: directionOf(from.address === to.address, sender, recipient),
      amountAtomic,
      amount,
      decimals: token.decimals,
      amountUSDC: token.isUsdc ? amount : undefined,
      label: (recipient ?? sender)?.label,
      transactionHash: log.transactionHash,
      logIndex: log.logIndex,
      blockNumber,
      blockHash: log.blockHash,
      blockTimestamp: log.blockTimestamp ?? 0,
    });
  }
  await Promise.all(
    transfers.filter((transfer) => !transfer.blockTimestamp).map((transfer) => addTimestamp(transfer, context)),
  );
  return transfers;
}

interface Party {
  address: Hex;
  entry: Watched | undefined;
}

/** Transfers with the same party then share one string, and one look-up. */
function createPartyCache(watched: TransferFilter["watched"]): (topic: string) => Party {
  const parties = new Map<string, Party>();
  return (topic) => {
    let party = parties.get(topic);
    if (!party) {
      const address = topicToAddress(topic);
      party = { address, entry: watched.get(address) };
      parties.set(topic, party);
    }
    return party;
  };
}

function directionOf(toSelf: boolean, sender: Watched | undefined, recipient: Watched | undefined): TransferDirection {
  if (toSelf) return "self";
  if (sender && recipient) return "internal";
  return recipient ? "incoming" : "outgoing";
}

async function addTimestamp(transfer: Transfer, context: ScanContext): Promise<void> {
  const header = await context.header(transfer.blockNumber);
  assertCanonical(transfer, header);
  transfer.blockTimestamp = parseQuantity(header.timestamp, "block timestamp");
}
