// A small invoicing backend. Each invoice gets an address of its own, and payments are credited in the shop's own
// database, in the same transaction as the watcher's cursor. See docs/invoices.md.
//
//   RPC_URL=https://… XPUB=xpub… npx tsx examples/invoice-payments.ts
import { createChainWatcher, rpcProvider, usdcBaseScan } from "chain-watcher";
import { sqliteCheckpointStore } from "chain-watcher/sqlite";
import { z } from "zod";
import { openDatabase } from "./common/database.ts";
import { confirmations, pollIntervalMs, port, readEnv, rpcUrls } from "./common/env.ts";
import { serveJson } from "./common/http.ts";
import { repeat, runProgram } from "./common/program.ts";
import { createApi } from "./invoices/api.ts";
import { depositAddress, extendedPublicKey } from "./invoices/deposit-address.ts";
import { createLedger, SCHEMA } from "./invoices/ledger.ts";

const WATCHER_ID = "invoices";

const variables = z.object({
  RPC_URL: rpcUrls,
  XPUB: extendedPublicKey,
  PORT: port.default(3000),
  DB_PATH: z.string().default("shop.sqlite"),
  CONFIRMATIONS: confirmations.optional(),
  POLL_INTERVAL_MS: pollIntervalMs,
});

await runProgram(async (stopping) => {
  const env = readEnv(variables);
  const db = openDatabase(env.DB_PATH, SCHEMA);
  const ledger = createLedger(db);
  const store = sqliteCheckpointStore({ db });
  const addressBook = store.addressBook(WATCHER_ID);
  const provider = rpcProvider(env.RPC_URL);

  const watcher = createChainWatcher({
    id: WATCHER_ID,
    provider,
    checkpointStore: store,
    confirmations: env.CONFIRMATIONS,
    pollIntervalMs: env.POLL_INTERVAL_MS,
    // Anyone can send a transfer of nothing, so the minimum is one atomic unit.
    scan: usdcBaseScan({ provider, addressBook, direction: "incoming", minAmount: 1n }),
    handle: (transfer, { tx }) => tx(() => ledger.recordPayment(transfer)),
    onRevert: (eventId, { tx }) => tx(() => ledger.revertPayment(eventId)),
  });

  /** The address is watched before the invoice exists, so no crash leaves an invoice whose payment goes unseen. */
  const api = createApi(ledger, async (terms) => {
    const addressIndex = ledger.reserveAddressIndex();
    const invoice = {
      ...terms,
      id: crypto.randomUUID(),
      addressIndex,
      address: depositAddress(env.XPUB, addressIndex),
    };
    await addressBook.add(invoice.address, { label: invoice.id });
    ledger.addInvoice(invoice);
    return invoice.id;
  });

  /** Time is the chain's, at the block up to which no payment can still turn up. So an outage expires nothing. */
  async function expireInvoices(): Promise<void> {
    const { verifiedBlock, cursorTimestamp } = watcher.status();
    if (verifiedBlock === null || verifiedBlock < 0 || !ledger.hasOverdue(cursorTimestamp ?? 0)) return;
    const block = await provider.getBlock(verifiedBlock);
    if (block?.timestamp) ledger.expireBefore(block.timestamp);
  }

  stopping.addEventListener("abort", watcher.stop);
  await watcher.start();
  // A new database starts at the head. No invoice may be issued until that start is saved.
  if (watcher.status().cursor === null) await watcher.catchUp();
  await Promise.all([
    watcher.finished(),
    serveJson(env.PORT, api, stopping),
    repeat(expireInvoices, env.POLL_INTERVAL_MS, stopping),
  ]);
  db.close();
});
