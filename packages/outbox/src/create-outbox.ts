import { type Books, ChainWatcherError, guarded, type HandleContext, transactionKey } from "@chain-watcher/core";
import type { Transfer } from "@chain-watcher/evm";
import { createStore, type DatabaseStore, type TransferRecords } from "./create-store.ts";
import type { Driver, MessageFilter, MessageState, Queue, RecordTables } from "./driver.ts";
import { listMessages, type OutboxEntry } from "./records/entries.ts";
import { isTransfer } from "./records/is-transfer.ts";
import type { Enqueued } from "./records/plan-commit.ts";
import { messageIdOf } from "./records/rows.ts";
import { generateSecret } from "./sender/signing.ts";

/** `due`: there may be something new to send. `held`: something that was claimed may no longer be sent. */
export type QueueChange = "due" | "held";

/** What the sender needs from an outbox. */
export interface OutboxFeed {
  openQueue(): Promise<Queue>;
  subscribe(listener: (change: QueueChange) => void): () => void;
}

/** A checkpoint store that also queues a webhook for each transfer, in the same transaction as the cursor. */
export interface Outbox<Tx> extends DatabaseStore<Tx>, Pick<TransferRecords, "prune" | "books"> {
  /** Use it as the watcher's `handle`, or call it from yours. Corrections after a reorg need no further wiring. */
  enqueue(transfer: Transfer, context: Pick<HandleContext<Tx>, "eventId" | "tx">): void;
  /** Use it as the watcher's `onFinal`, or call it from yours. It queues the transfer's `transfer.finalized`, once. */
  enqueueFinal(eventId: string, context: { tx: Tx }): void;
  /** Gives a dead message its attempts back. Resolves to `false`, and changes nothing, for any other. */
  requeue(eventId: string): Promise<boolean>;
  /** Requeues every dead message, and resolves to their number. */
  requeueAll(): Promise<number>;
  /** Sends a delivered message again, with the same id and bytes. Resolves to `false` for any other. */
  resend(eventId: string): Promise<boolean>;
  counts(): Promise<Record<MessageState, number>>;
  /** Its messages, newest first. */
  list(filter?: MessageFilter): AsyncIterable<OutboxEntry>;
  /** The signing secret that is kept in the database. It is made on first use. */
  secret(): Promise<string>;
  readonly feed: OutboxFeed;
}

/** Adds a queue to a store. Without an `id`, it serves the watcher it is given to. */
export function createOutbox<Tx>(driver: Driver<Tx>, id: string | undefined): Outbox<Tx> {
  const listeners = new Set<(change: QueueChange) => void>();
  const openCommits = new Map<Tx, Enqueued>();
  let watcherId = id;

  function announce(change: QueueChange): void {
    for (const listener of listeners) listener(change);
  }

  function enqueuedIn(context: { tx: Tx } | undefined): Enqueued {
    const enqueued = context && openCommits.get(context.tx);
    if (enqueued) return enqueued;
    throw misuse("must be called from a handler, with its context, in a watcher whose checkpointStore is this outbox");
  }

  const enqueue: Outbox<Tx>["enqueue"] = (transfer, context) => {
    const { transfers } = enqueuedIn(context);
    if (!isTransfer(transfer) || transfer.eventId !== context.eventId) {
      throw misuse("takes the transfers of erc20Scan or usdcBaseScan, under their own eventId");
    }
    transfers.push(transfer);
  };

  const store = createStore(driver, {
    enqueue,
    collect(tx, enqueued, work) {
      openCommits.set(tx, enqueued);
      return work(tx).finally(() => openCommits.delete(tx));
    },
    committed({ changes, checkpoint }, { finals }) {
      if (checkpoint.halted !== undefined || changes.some(({ type }) => type !== "found")) announce("held");
      else if (changes.length + finals.length > 0) announce("due");
    },
  });

  const withId = <T>(task: (id: string) => T) =>
    guarded("STORE_FAILED", "Using the outbox failed", async () => task(watcherId ?? (await onlyWatcherOf(driver))));
  const withTables = <T>(task: (tables: RecordTables) => T) => withId((known) => task(driver.tables(known)));
  const withBooks = <T>(task: (books: Books) => T) => withId((known) => task(store.transfers(known).books));
  const requeueing = <T>(task: (tables: RecordTables) => T) => withTables(task).finally(() => announce("due"));

  return {
    ...store,
    session(sessionId) {
      watcherId ??= sessionId;
      if (watcherId === sessionId) return store.session(sessionId);
      const message = `This outbox serves watcher "${watcherId}", not "${sessionId}". Create one outbox per watcher; they can share a database.`;
      throw new ChainWatcherError("INVALID_OPTIONS", message, { settings: ["id"] });
    },
    enqueue,
    enqueueFinal: (eventId, context) => void enqueuedIn(context).finals.push(eventId),
    requeue: (eventId) => requeueing((tables) => requeueOne(tables, eventId, "dead")),
    requeueAll: () => requeueing((tables) => tables.requeue("dead", "all")),
    resend: (eventId) => requeueing((tables) => requeueOne(tables, eventId, "delivered")),
    counts: () => withTables((tables) => tables.counts()),
    async *list(filter = {}) {
      yield* await withTables((tables) => listMessages(tables, filter));
    },
    prune: (options) => withId((known) => store.transfers(known).prune(options)),
    secret: () => withId((known) => store.notes(known).setIfAbsent("secret", generateSecret())),
    books: {
      checkpoint: () => withBooks((books) => books.checkpoint()),
      async *transfers(token, span) {
        yield* await withBooks((books) => books.transfers(token, span));
      },
      prunedThrough: () => withTables((tables) => tables.prunedThrough()),
      loadBaselines: (token, addresses) => withTables((tables) => tables.loadBaselines(token, addresses)),
      saveBaselines: (token, baselines) => withTables((tables) => tables.saveBaselines(token, baselines)),
    },
    feed: {
      openQueue: () => withTables((tables) => tables.openQueue()),
      subscribe(listener) {
        listeners.add(listener);
        return () => void listeners.delete(listener);
      },
    },
  };
}

/** A process with no watcher, such as a lone sender, can do without the id if the database has only one. */
async function onlyWatcherOf(driver: Pick<Driver<unknown>, "watcherIds">): Promise<string> {
  const ids = await driver.watcherIds();
  if (ids.length > 1) {
    const message = `This database has several watchers (${ids.join(", ")}). Give the outbox one id.`;
    throw new ChainWatcherError("INVALID_OPTIONS", message);
  }
  if (ids[0] !== undefined) return ids[0];
  throw new ChainWatcherError(
    "STORE_FAILED",
    "No watcher has used this database yet. Start one, or give the outbox its id.",
  );
}

async function requeueOne(tables: RecordTables, eventId: string, state: "dead" | "delivered"): Promise<boolean> {
  const id = eventId.trim().toLowerCase();
  const histories = await tables.histories((id.match(/0x[\da-f]{64}/) ?? []).map((hash) => transactionKey(hash)));
  const messages = histories.flatMap((record) => record.messages.map((message) => ({ ...message, record })));
  const message = messages.find((candidate) => messageIdOf(candidate) === id);
  return message !== undefined && !message.held && (await tables.requeue(state, message.seq)) > 0;
}

const misuse = (problem: string) =>
  new ChainWatcherError("INVALID_OPTIONS", `outbox.enqueue ${problem}.`, { settings: ["handle"] });
