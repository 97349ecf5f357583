import { ChainWatcherError } from "@chain-watcher/core";
import type { DriverCommit, DriverSession } from "@chain-watcher/outbox";
import type { PoolClient } from "pg";
import { loadCheckpoint, loadEvents, writeCheckpoint, writeEvents } from "./checkpoints.ts";
import type { Connection } from "./connection.ts";
import type { Database, Scope } from "./database.ts";
import { Lease, leaseLost } from "./lease.ts";
import { writeOutboxWork } from "./message-writes.ts";
import { BEGIN, BY_INDEX, DURABLE } from "./sql.ts";

/**
 * The `pg` client of the commit's transaction, at READ COMMITTED. Await each query, and leave `COMMIT`, `ROLLBACK`
 * and `release()` to the watcher. If a handler throws, nothing of the range is stored.
 *
 * @example
 * handle: (transfer, { eventId, tx }) => tx.query(credit, [eventId, transfer.amountAtomic])
 */
export type PostgresTx = PoolClient;

type Work = (tx: PostgresTx) => Promise<DriverCommit>;

export function openSession(database: Database, id: string): DriverSession<PostgresTx> {
  const lease = new Lease(database, id);
  return {
    acquire: () => lease.acquire(),
    release: () => lease.release(),
    load: database.reading(id, loadCheckpoint),
    loadEvents: database.reading(id, loadEvents),
    commit: database.writing(id, (scope, work: Work) => commit(scope, lease, work)),
  };
}

/** The watcher's row is written last, so that heartbeats and other replicas do not wait for the handlers. */
async function commit(scope: Scope, lease: Lease, work: Work): Promise<void> {
  const { connection } = scope;
  const begun = await connection.query(`
    ${BEGIN}; SET LOCAL chain_watcher.commit = 'open'; ${lease.markCommit(scope)}`);
  if (begun.length === 0) throw leaseLost();

  const { checkpoint, outbox, ...events } = await runHandlers(connection, work);
  // After a handler's ROLLBACK, the cursor would commit without the credits.
  const intact = await connection.query(`
    ${DURABLE}; ${BY_INDEX}; SELECT WHERE current_setting('chain_watcher.commit', true) = 'open'`);
  if (intact.length === 0) throw misuse("A handler ended the watcher's transaction. Use a SAVEPOINT inside tx.");

  await writeEvents(scope, events);
  const newMessages = outbox ? await writeOutboxWork(scope, outbox) : 0;
  if (!(await writeCheckpoint(scope, checkpoint, lease.holder, newMessages))) throw leaseLost();
  await connection.query("COMMIT");
}

/** Handlers get the client with two guards: no query waits for ever, and none reaches the client's next borrower. */
async function runHandlers(connection: Connection, work: Work): Promise<DriverCommit> {
  const { client } = connection;
  let open = true;
  const guards = {
    query(...args: unknown[]) {
      if (!open) throw misuse("tx was used after handle had finished. Await the work that uses it.");
      const result = Reflect.apply(client.query, client, args);
      return result instanceof Promise ? connection.inTime(result) : result;
    },
    release() {
      throw misuse("A handler released tx. The watcher does that, after the commit.");
    },
  };
  try {
    return await work(Object.assign(Object.create(client), guards));
  } finally {
    open = false;
  }
}

const misuse = (message: string) => new ChainWatcherError("INVALID_OPTIONS", message, { settings: ["handle"] });
