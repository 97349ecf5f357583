import type { Hex, Transfer } from "@chain-watcher/evm";

/** Whether a transfer is on the chain now. `undecided` waits for the replay after a reorg. */
export type Standing = "on-chain" | "undecided" | "reverted";

/** What many transfers have in common. It never changes, because messages are rendered from it. */
export interface Asset {
  chainId: number;
  token: Hex;
  decimals: number;
  symbol: string | null;
  isUsdc: boolean;
}

/** What a reorg can change about a transfer. */
export type Snapshot = Pick<Transfer, "amountAtomic" | "logIndex" | "blockNumber" | "blockHash" | "blockTimestamp">;

/** A transfer as it now stands. */
export interface TransferRow {
  /** Rises within a watcher. */
  seq: number;
  /** The id that `handle` was given. */
  id: string;
  /** Its transaction's `transactionKey`. For a built-in scan's id that equals `eventKey`. */
  key: number;
  asset: Asset;
  transfer: Snapshot & Pick<Transfer, "transactionHash" | "from" | "to" | "direction" | "label">;
  /** The watcher's revision. Messages count only the corrections that the receiver is told. */
  revision: number;
  standing: Standing;
  /** The end of its webhook's `eventId`, where that is not its log index. */
  publishedAs: string | null;
}

export type MessageKind = "transfer" | "transfer.reverted" | "transfer.restored" | "transfer.finalized";

/** The fields that new messages have. A message keeps its version, so that its bytes never change. */
export const PAYLOAD_VERSION = 2;

/** One webhook about a transfer. */
export interface MessageRow {
  /** Given by the store; 0 on a row that is yet to be inserted. */
  seq: number;
  transferSeq: number;
  kind: MessageKind;
  version: number;
  revision: number;
  state: "pending" | "delivered" | "dead";
  /** A reorg keeps it from being sent. */
  held: boolean;
  /** The receiver may have seen it. Set when it is claimed, before it is sent. */
  seen: boolean;
  attempts: number;
  /** It has failed, and the receiver has accepted nothing since: the fault may be the receiver's. */
  unproven: boolean;
  /** The transfer as this message tells it, if the transfer has changed since. */
  snapshot: Snapshot | null;
}

/** A transfer with its messages. */
export interface History extends TransferRow {
  messages: MessageRow[];
}

/** A message with its transfer. */
export interface Message extends MessageRow {
  record: TransferRow;
}

/** How both kinds of id begin. */
export const idPrefixOf = ({ asset, transfer }: Pick<TransferRow, "asset" | "transfer">): string =>
  `${asset.chainId}:${asset.token}:${transfer.transactionHash.toLowerCase()}:`;

/** The `eventId` of a transfer's own webhook. */
export const publishedIdOf = (row: Pick<TransferRow, "asset" | "transfer" | "publishedAs">): string =>
  idPrefixOf(row) + (row.publishedAs ?? row.transfer.logIndex);

export function messageIdOf({ kind, revision, record }: Message): string {
  const id = revision === 0 ? publishedIdOf(record) : `${publishedIdOf(record)}:r${revision}`;
  return kind === "transfer.finalized" ? `${id}:finalized` : id;
}

export function assetOf({ chainId, token, decimals, symbol, amountUSDC }: Transfer): Asset {
  return {
    chainId,
    token: token.toLowerCase() as Hex,
    decimals,
    symbol: symbol ?? null,
    isUsdc: amountUSDC !== undefined,
  };
}
