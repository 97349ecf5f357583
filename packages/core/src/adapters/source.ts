import type { Identity } from "../memory/checkpoint.ts";
import type { Marks } from "../memory/event.ts";
import type { Span } from "../support/spans.ts";
import type { AddressFeed, BookProgress } from "./address-feed.ts";
import type { Books, Reconciliation } from "./books.ts";
import type { Provider } from "./provider.ts";
import type { ScanContext, ScanFunction } from "./scan.ts";

/** What a source is made with: the watcher's options that bear on reading. */
export interface SourceSettings {
  provider: Provider;
  blockRange: number | undefined;
}

/** The records of a span, from its first block `through` this one. */
export interface Answer<Record> {
  records: readonly Record[];
  through: number;
}

/** A live feed of the source's newest records. Nothing is ever credited on its word. */
export interface Pushes<Record> {
  /** Whether every new record should arrive through it. */
  readonly live: boolean;
  /** A poll found this record, which was mined while the feed was live, and never pushed. */
  missed(record: Record): void;
}

/** Compares balances with a store's records. */
export interface Audit {
  run(host: { books: Books; rescan(span: Span): Promise<void>; signal: AbortSignal }): Promise<Reconciliation>;
  /** How long after this result the next check is due. Infinite if none is. */
  intervalMs(last: Reconciliation | null): number;
}

/** Everything that the loop knows of a scan. It is made once, from whatever the user gave. */
export interface Source<Record> {
  /** What the watcher's own requests go through, so that they share the source's pacing. */
  readonly provider: Provider;
  /** The settings that a stored checkpoint must share, its `kind` among them. */
  identify(signal: AbortSignal): Promise<Identity>;

  /** How many blocks to ask for at once. `earlier` is what that was in the process before. */
  reach(options?: { earlier?: number | undefined; addedAfter?: number | undefined }): number;
  /** How many blocks one poll can read for the price of one block. The spare ones overlap the poll before. */
  freeBlocks(): number;
  /** How many ranges may be read before their turn. */
  readonly rangesAhead: number;
  read(span: Span, context: ScanContext): Promise<Answer<Record>>;
  /** Its filter as pages of text, to be stored. */
  describeFilter?(signal: AbortSignal): AsyncIterable<string>;
  /** Reads as the source that described this filter did. */
  readerFor?(filter: AsyncIterable<string>): Promise<Source<Record>["read"]>;
  /** Runs a task that no read may overlap, if reads see what handlers write. */
  inTurn<T>(task: () => Promise<T>): Promise<T>;
  /**
   * A read returns what an earlier one did, each record with its block's hash. So one that lacks a known event is
   * incomplete, and a tally can stand in for events. Otherwise a read may leave out what the handlers have booked, so
   * a revert must come before the reads that are to find it again.
   */
  readonly repeats: boolean;
  /** So does a read that is narrowed to new addresses, for the events that it is told to expect. */
  readonly followsExpected?: boolean;

  marks(record: Record): Marks;

  /** The address book behind the filter. */
  readonly book?: AddressFeed | undefined;
  /** Takes in the book's changes. */
  sync?(progress: BookProgress): Promise<void>;
  /** The version of the book that brought a record into the filter. */
  addedBy?(record: Record): number;

  /** The records among a transaction receipt's logs. Without it, the whole block is read. */
  fromReceipt?(logs: unknown, block: number, context: ScanContext): Promise<readonly Record[]>;
  subscribe?(
    onRecords: (records: readonly Record[]) => void,
    contextFor: () => ScanContext,
    signal: AbortSignal,
  ): Pushes<Record> | undefined;
  readonly audit?: Audit | undefined;
}

/** Finds the records of a range of blocks. */
export interface Scan<Record> extends ScanFunction<Record> {
  /** Present on the built-in scans, and on those of {@link repeatable}. Not for your own use. */
  toSource?(settings: SourceSettings): Source<Record>;
}
