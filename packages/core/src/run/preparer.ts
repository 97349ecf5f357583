import { type BookProgress, UNREAD_BOOK, unretired } from "../adapters/address-feed.ts";
import type { ChainReader } from "../adapters/chain-reader.ts";
import type { Source } from "../adapters/source.ts";
import type { StoreRecords } from "../adapters/store.ts";
import type { BookIntake } from "../jobs/book-intake.ts";
import type { JobOf } from "../jobs/job.ts";
import { type Checkpoint, type Identity, initialCheckpoint } from "../memory/checkpoint.ts";
import { keepFilter } from "../memory/filters.ts";
import { adoptSettings, checkIdentity, learnIdentity } from "../memory/identity.ts";
import type { Ledger } from "../memory/ledger.ts";
import type { Settings } from "../settings.ts";
import type { Monitor } from "../status/monitor.ts";
import { guarded } from "../support/errors.ts";
import { type ChainView, createChainViewer } from "../tip/chain-view.ts";

interface Parts {
  ledger: Ledger<unknown>;
  chain: ChainReader;
  source: Source<never>;
  intake: BookIntake;
  stored: Pick<StoreRecords, "notes"> | undefined;
  monitor: Pick<Monitor, "looked">;
  settings: Settings;
  /** Where the watcher's events go. */
  output: "webhooks" | "handler";
  pollsPerFinalityCheck: number;
}

/** Brings the settings, the checkpoint and the source's filter into agreement, before anything is read. */
export class Preparer {
  readonly #parts: Parts;
  readonly #look: ReturnType<typeof createChainViewer>;
  /** For callers other than the loop, whose own view they must not disturb. */
  readonly #glance: ReturnType<typeof createChainViewer>;
  #identity: Identity | undefined;
  #lastLoaded: Checkpoint | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#look = createChainViewer(parts.chain, parts.settings, parts.pollsPerFinalityCheck);
    this.#glance = createChainViewer(parts.chain, parts.settings, 1);
  }

  /** What naming and filtering records takes, from the checkpoint if there is one. */
  get origin(): { scope: string; startBlock: number; book: BookProgress } {
    const { ledger, settings } = this.#parts;
    const checkpoint = ledger.current ?? this.#lastLoaded;
    const { identity = this.#identity, startBlock = 0, book = UNREAD_BOOK, verifiedBlock = -1 } = checkpoint ?? {};
    return { scope: identity?.chainId ?? settings.id, startBlock, book: unretired(book, verifiedBlock) };
  }

  get #taggedFinal(): number | undefined {
    const checkpoint = this.#parts.ledger.current ?? this.#lastLoaded;
    return checkpoint?.tagged ? checkpoint.finalBlock : undefined;
  }

  async identity(signal: AbortSignal): Promise<Identity> {
    this.#identity ??= await learnIdentity(this.#parts, this.#parts.output, signal);
    return this.#identity;
  }

  /** For the process that leads. */
  async toLead(fresh: boolean, signal: AbortSignal): Promise<ChainView> {
    const { ledger, monitor } = this.#parts;
    const looking = this.#look({
      fresh,
      cursor: ledger.current?.blockNumber ?? -1,
      taggedFinal: this.#taggedFinal,
      signal,
    });
    looking.catch(() => {}); // other settings, or a wrong chain, are the more useful error
    const identity = await this.identity(signal);
    const waiting = ledger.stored && checkIdentity(ledger.stored, identity, this.#parts.settings.id);
    if (waiting) await this.#adopt(waiting, await looking);
    const filter = await guarded("STORE_FAILED", "Storing the scan's filter failed", () => this.#newFilter(signal));
    const view = await looking;
    await this.#claim(identity, view, filter);
    monitor.looked(view);
    await this.takeInBook(view, signal);
    return view;
  }

  /** After the head is known: an address added from here on can only be paid in blocks beyond it. */
  async takeInBook(view: ChainView, signal: AbortSignal): Promise<void> {
    const { ledger, chain, intake } = this.#parts;
    await intake.look(ledger.checkpoint.book);
    const checkpoint = await intake.adopt(ledger.checkpoint, async () => Math.max(view.head, await chain.head(signal)));
    // The filter first: a backfill may start the moment that it is on the list.
    await this.syncFilter(checkpoint ?? ledger.checkpoint);
    if (checkpoint) await ledger.commit({ checkpoint });
  }

  /** For a standby, which must be able to take over and must know what is outstanding. */
  async toStandBy(signal: AbortSignal): Promise<void> {
    const { ledger, intake, settings } = this.#parts;
    if (!ledger.stored) return;
    await intake.look(ledger.stored.book);
    checkIdentity(ledger.stored, await this.identity(signal), settings.id);
  }

  /** For reading in any process, beside whatever else is going on. It stores nothing. */
  async toRead(signal: AbortSignal): Promise<void> {
    const { ledger, settings } = this.#parts;
    const [identity, stored] = await Promise.all([this.identity(signal), ledger.load()]);
    // A reader sends its events nowhere, so it may look at any watcher's.
    const { output: _output, ...reading } = identity;
    if (stored) checkIdentity(stored, reading, settings.id);
    this.#lastLoaded = stored;
    await this.syncFilter(stored);
  }

  glance(signal: AbortSignal): Promise<ChainView> {
    return this.#glance({ fresh: true, cursor: -1, taggedFinal: this.#taggedFinal, signal });
  }

  syncFilter(checkpoint: Checkpoint | undefined): Promise<void> {
    const syncing = () => this.#parts.source.sync?.(checkpoint?.book ?? UNREAD_BOOK);
    return guarded("STORE_FAILED", "Updating the scan's filter failed", syncing);
  }

  async #adopt(job: JobOf<"reconfigure">, { confirmed }: ChainView): Promise<void> {
    const { ledger } = this.#parts;
    const cursor = ledger.checkpoint.blockNumber;
    const ahead = await ledger.find({ span: { from: cursor + 1, to: Number.MAX_SAFE_INTEGER } });
    const handled = ahead.reduce((last, { blockNumber }) => Math.max(last, blockNumber), cursor);
    const undecided = (await ledger.find({ states: ["undecided"], limit: 1 })).length > 0;
    await ledger.commit({ checkpoint: adoptSettings(ledger.checkpoint, job, confirmed, { handled, undecided }) });
  }

  /** The source's filter for the checkpoint, unless that has it. */
  #newFilter(signal: AbortSignal): Promise<string[]> | undefined {
    const { ledger, source, stored } = this.#parts;
    const pages = ledger.current?.filter ? undefined : source.describeFilter?.(signal);
    return pages && keepFilter(pages, ledger.current, stored?.notes);
  }

  /** Starts a checkpoint if there is none, and records in it what this watcher is. */
  async #claim(identity: Identity, view: ChainView, filter: string[] | undefined): Promise<void> {
    const { ledger, settings, output } = this.#parts;
    const { startBlock } = settings;
    const isNamed = typeof startBlock === "number";
    if (!ledger.stored) ledger.begin(initialCheckpoint(isNamed ? startBlock : Math.max(0, view.confirmed), identity));
    const { checkpoint } = ledger;
    // Were the start not saved now, a restart would pick a later head and skip the blocks between.
    if (!filter && checkpoint.identity.output && (ledger.stored || isNamed)) return;
    const claimed = { ...checkpoint, identity: { output, ...checkpoint.identity }, ...(filter && { filter }) };
    await ledger.commit({ checkpoint: claimed });
  }
}
