import type { AddressFeed, BookProgress } from "../adapters/address-feed.ts";
import type { ChainReader } from "../adapters/chain-reader.ts";
import { assertCanonical, cacheHeaders } from "../adapters/provider.ts";
import type { ScanContext } from "../adapters/scan.ts";
import type { Source } from "../adapters/source.ts";
import type { StoreRecords } from "../adapters/store.ts";
import type { BookIntake } from "../jobs/book-intake.ts";
import { formerFilter } from "../memory/filters.ts";
import type { Ledger } from "../memory/ledger.ts";
import { ChainWatcherError, wrapError } from "../support/errors.ts";
import { describeError, redactorOf } from "../support/redact.ts";
import type { Span } from "../support/spans.ts";
import { describeRecords, type Found, type Naming } from "./describe-records.ts";
import { withoutThoseOfOtherKind } from "./other-kind.ts";
import { ignoreRandomFields } from "./random-fields.ts";
import { attachParties, type Sighting } from "./watched-parties.ts";

/** The records of a span, from its first block `through` this one. */
export interface Read<Record> {
  found: Found<Record>[];
  through: number;
}

export type ReadOptions = Pick<ScanContext, "signal" | "settledBlock"> &
  Partial<Pick<ScanContext, "reread" | "expected" | "addedAfter">>;

export interface RecordReader<Record> {
  /** Reads as much of a span as the source will, and checks that the answer comes from the canonical chain. */
  read(span: Span, options: ReadOptions, former?: number): Promise<Read<Record>>;
  /** Names records that did not come from a read. */
  describe(records: readonly Record[]): Found<Record>[];
  contextFor(options: ReadOptions): ScanContext;
}

const ALL_BLOCKS = { from: 0, to: Number.MAX_SAFE_INTEGER };

interface Parts<Record> {
  source: Source<Record>;
  chain: ChainReader;
  ledger: Pick<Ledger<unknown>, "find" | "recall" | "keptIds" | "current" | "checkpoint">;
  intake: Pick<BookIntake, "follows">;
  stored: Pick<StoreRecords, "notes"> | undefined;
}

export function createRecordReader<Record>(
  { source, chain, ledger, intake, stored }: Parts<Record>,
  known: () => Naming<Record> & { startBlock: number; book: BookProgress },
): RecordReader<Record> {
  /** The last one that a job asked for. */
  let formerReader: { former: number; read: Source<Record>["read"] } | undefined;

  async function readerFor(former: number | undefined): Promise<Source<Record>["read"]> {
    if (!former || !source.readerFor) return source.read;
    if (formerReader?.former !== former) {
      formerReader = { former, read: await source.readerFor(formerFilter(ledger.checkpoint, former, stored?.notes)) };
    }
    return formerReader.read;
  }

  function contextFor(options: ReadOptions): ScanContext {
    const header = cacheHeaders((number) => chain.header(number, options.signal));
    const { startBlock, book } = known();
    const progressWith = (feed: AddressFeed) => (intake.follows(feed) ? book : undefined);
    return { reread: 0, expected: [], ...options, startBlock, progressWith, header };
  }

  /** A scan that uses the watcher's client passes on the provider's words, which may quote the key. */
  function withoutSecrets(error: unknown): unknown {
    const text = describeError(error);
    const redacted = redactorOf(source.provider)(text);
    return redacted === text || error instanceof ChainWatcherError ? error : new Error(redacted);
  }

  async function scan(span: Span, context: ScanContext, former: number | undefined): Promise<Read<Record>> {
    try {
      const sightings: Sighting[] = [];
      const sighted = (sighting: Sighting) => void sightings.push(sighting);
      const { records, through } = await (await readerFor(former))(span, { ...context, sighted });
      const found = describeRecords(records, { from: span.from, to: through }, known());
      attachParties(found, sightings, source);
      return { found, through };
    } catch (error) {
      throw wrapError(withoutSecrets(error), "SCAN_FAILED", `Scanning blocks ${span.from}-${span.to} failed`);
    }
  }

  async function read(span: Span, options: ReadOptions, former?: number): Promise<Read<Record>> {
    const context = contextFor(options);
    const { found, through } = await scan(span, context, former);
    const last = found.findLast(({ blockHash }) => blockHash);
    // No later read would show that a scan with state was answered from a dead fork.
    if (last && (last.blockNumber > options.settledBlock || !source.repeats))
      assertCanonical(last, await context.header(last.blockNumber));
    if (found.some(({ blockHash }) => !blockHash)) {
      const { number: blockNumber, hash: blockHash } = await chain.nearest(through, span.from, options.signal);
      for (const item of found) if (!item.blockHash) Object.assign(item, { blockNumber, blockHash });
    }
    // A source that describes its filter is built in, and makes nothing up.
    if (!known().eventId && !source.describeFilter) {
      await ignoreRandomFields({ ledger, source }, found, async () => (await scan(span, context, former)).found);
    }
    return {
      found: await withoutThoseOfOtherKind({ ledger, source }, found, ledger.current?.otherKindThrough ?? -1),
      through,
    };
  }

  return { read, contextFor, describe: (records) => describeRecords(records, ALL_BLOCKS, known()) };
}
