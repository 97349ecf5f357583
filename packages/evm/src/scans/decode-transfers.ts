import { assertCanonical, parseQuantity, type ScanContext } from "@chain-watcher/core";
import { topicToAddress } from "../addresses/address.ts";
import { firstBlockOf, type Watched } from "../addresses/watch-list.ts";
import type { Log } from "../logs/parse-logs.ts";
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

  function party(address: string, blockNumber: number, eventId: string): Watched | undefined {
    const entry = watched.get(address);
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
    const [from, to] = [topicToAddress(topics[1] as string), topicToAddress(topics[2] as string)];
    const [sender, recipient] = [party(from, blockNumber, eventId), party(to, blockNumber, eventId)];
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
      from,
      to,
      direction: directionOf(from === to, sender, recipient),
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
