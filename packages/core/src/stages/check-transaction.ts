import { Semaphore } from "async-mutex";
import type { ChainReader, Receipt } from "../adapters/chain-reader.ts";
import type { Source } from "../adapters/source.ts";
import type { Found } from "../records/describe-records.ts";
import type { RecordReader } from "../records/read-records.ts";
import type { Preparer } from "../run/preparer.ts";
import { ChainWatcherError, guarded } from "../support/errors.ts";
import { TokenBucket } from "../support/timing.ts";
import type { Hints } from "./hints.ts";

const AT_ONCE = 4;
/** Strangers choose the hashes, and each costs a few calls: five a second, after a burst. */
const [BURST, SPACING_MS] = [50, 200];

/** How far a transaction has come, and what the scan finds in it. */
export interface TransactionCheck<Record> {
  /** `unknown`: in no block, as far as the provider knows. */
  stage: "unknown" | "seen" | "confirmed" | "final";
  /** The blocks on top of its own. */
  confirmations: number;
  events: { record: Record; eventId: string }[];
}

interface Parts<Record> {
  chain: ChainReader;
  source: Pick<Source<Record>, "fromReceipt">;
  records: RecordReader<Record>;
  preparer: Pick<Preparer, "toRead" | "glance">;
  name(found: Found<Record>[]): Promise<unknown>;
  hints: Pick<Hints<Record>, "tell">;
}

const unknown = (): TransactionCheck<never> => ({ stage: "unknown", confirmations: 0, events: [] });

export function createTransactionChecker<Record>({ chain, source, records, preparer, name, hints }: Parts<Record>) {
  const underWay = new Map<string, Promise<TransactionCheck<Record>>>();
  const slots = new Semaphore(AT_ONCE);
  const allowance = new TokenBucket(BURST, SPACING_MS);

  async function recordsOf(hash: string, { blockNumber, logs }: Receipt, signal: AbortSignal) {
    const options = { signal, settledBlock: -1 };
    if (source.fromReceipt && logs) {
      const decoding = () => source.fromReceipt?.(logs, blockNumber, records.contextFor(options));
      return records.describe((await guarded("SCAN_FAILED", "Reading a receipt failed", decoding)) ?? []);
    }
    const { found } = await records.read({ from: blockNumber, to: blockNumber }, options);
    return found.filter(({ id, record }) => `${id} ${Object(record).transactionHash}`.toLowerCase().includes(hash));
  }

  async function check(hash: string, signal: AbortSignal): Promise<TransactionCheck<Record>> {
    const receipt = await chain.receipt(hash, signal);
    if (!receipt) return unknown();
    const { blockNumber } = receipt;
    await preparer.toRead(signal);
    const [view, header] = await Promise.all([preparer.glance(signal), chain.header(blockNumber, signal)]);
    // A node can go on serving the receipt of a block that was replaced.
    if (header && header.hash !== receipt.blockHash) return unknown();
    const found = await recordsOf(hash, receipt, signal);
    await name(found);
    hints.tell(found, Math.max(view.head, blockNumber));
    const confirmed = header !== null && blockNumber <= view.confirmed;
    return {
      stage: confirmed ? (blockNumber <= view.final ? "final" : "confirmed") : "seen",
      confirmations: Math.max(0, view.head - blockNumber),
      events: found.map(({ record, id: eventId }) => ({ record, eventId })),
    };
  }

  return async (given: unknown, signal: AbortSignal): Promise<TransactionCheck<Record>> => {
    if (typeof given !== "string" || !/^0x[\da-f]{64}$/i.test(given)) {
      throw new ChainWatcherError("INVALID_OPTIONS", "checkTransaction needs a hash: 0x and 64 hex digits.");
    }
    const hash = given.toLowerCase();
    let checking = underWay.get(hash);
    if (!checking) {
      if (underWay.size >= BURST || !allowance.take()) {
        throw new ChainWatcherError("BUSY", "Too many transactions are being checked. Try again in a second.");
      }
      checking = slots.runExclusive(() => check(hash, signal)).finally(() => underWay.delete(hash));
      underWay.set(hash, checking);
    }
    return checking;
  };
}
