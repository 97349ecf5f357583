// Credits USDC deposits on Base to balances in your own PostgreSQL tables. Run as many copies as you like: one scans,
// and the others stand by. See docs/postgres.md.
//
//   DATABASE_URL=… RPC_URL=… START_BLOCK=… npx tsx examples/postgres-handler.ts          watches
//   DATABASE_URL=… RPC_URL=… START_BLOCK=… npx tsx examples/postgres-handler.ts 0x… ada  gives Ada a deposit address
import { createChainWatcher, type HandleContext, rpcProvider, type Transfer, usdcBaseScan } from "chain-watcher";
import { type PostgresTx, postgresCheckpointStore } from "chain-watcher/postgres";
import pg from "pg";
import { z } from "zod";
import { confirmations, pollIntervalMs, readEnv, required, rpcUrls, whole } from "./common/env.ts";
import { runProgram } from "./common/program.ts";

const WATCHER_ID = "deposits";

const variables = z.object({
  DATABASE_URL: required,
  RPC_URL: rpcUrls,
  START_BLOCK: whole,
  CONFIRMATIONS: confirmations.optional(),
  POLL_INTERVAL_MS: pollIntervalMs,
});

// Your migrations would do this. The lock lets replicas start together.
const TABLES = `
  SELECT pg_advisory_xact_lock(hashtext('deposit tables'));
  CREATE TABLE IF NOT EXISTS deposits (event_id text PRIMARY KEY, customer text NOT NULL, amount_atomic numeric NOT NULL);
  CREATE TABLE IF NOT EXISTS balances (customer text PRIMARY KEY, amount_atomic numeric NOT NULL)`;

/** A replay after a reorg brings the same `eventId` again, and then changes nothing. */
function credit({ label, amountAtomic }: Transfer, { eventId, tx }: HandleContext<PostgresTx>) {
  return tx.query(
    `WITH deposit AS (INSERT INTO deposits VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING customer, amount_atomic)
     INSERT INTO balances TABLE deposit
     ON CONFLICT (customer) DO UPDATE SET amount_atomic = balances.amount_atomic + excluded.amount_atomic`,
    [eventId, label ?? "unassigned", amountAtomic],
  );
}

function takeBack(eventId: string, { tx }: { tx: PostgresTx }) {
  return tx.query(
    `WITH deposit AS (DELETE FROM deposits WHERE event_id = $1 RETURNING customer, amount_atomic)
     UPDATE balances SET amount_atomic = balances.amount_atomic - deposit.amount_atomic
     FROM deposit WHERE balances.customer = deposit.customer`,
    [eventId],
  );
}

await runProgram(async (stopping) => {
  const env = readEnv(variables);
  const [address, customer] = process.argv.slice(2);
  if (address && !customer) throw new Error("Name the customer after the address.");

  const pool = new pg.Pool({ connectionString: env.DATABASE_URL, connectionTimeoutMillis: 10_000 });
  const checkpointStore = postgresCheckpointStore({ pool });
  const addressBook = checkpointStore.addressBook(WATCHER_ID);

  if (address) {
    await addressBook.add(address, { label: customer, fromBlock: env.START_BLOCK });
    return pool.end();
  }

  await pool.query(TABLES);
  const provider = rpcProvider(env.RPC_URL);
  const watcher = createChainWatcher({
    id: WATCHER_ID,
    provider,
    checkpointStore,
    startBlock: env.START_BLOCK,
    confirmations: env.CONFIRMATIONS,
    pollIntervalMs: env.POLL_INTERVAL_MS,
    scan: usdcBaseScan({ provider, addressBook, direction: "incoming" }),
    handle: credit,
    onRevert: takeBack,
  });
  stopping.addEventListener("abort", watcher.stop);
  if (!stopping.aborted) await watcher.start();
  console.log(`Started: ${watcher.status().state}`);
  await watcher.finished();
  await pool.end();
});
