import type { Database } from "better-sqlite3";
import type { Transfer } from "chain-watcher";
import { allocate, type Payment, type Terms } from "./allocate.ts";

export const SCHEMA = `
  CREATE TABLE IF NOT EXISTS address_indexes (address_index INTEGER PRIMARY KEY AUTOINCREMENT) STRICT;

  CREATE TABLE IF NOT EXISTS invoices (
    id TEXT PRIMARY KEY,
    address TEXT NOT NULL UNIQUE,
    address_index INTEGER NOT NULL,
    amount_atomic TEXT NOT NULL,
    expires_at INTEGER NOT NULL,
    status TEXT NOT NULL DEFAULT 'pending'
  ) STRICT;
  CREATE INDEX IF NOT EXISTS pending_invoices ON invoices (expires_at) WHERE status = 'pending';

  CREATE TABLE IF NOT EXISTS payments (
    event_id TEXT PRIMARY KEY,
    invoice_id TEXT NOT NULL,
    transaction_hash TEXT NOT NULL,
    sender TEXT NOT NULL,
    amount_atomic TEXT NOT NULL,
    paid_at INTEGER NOT NULL,
    block_number INTEGER NOT NULL,
    log_index INTEGER NOT NULL,
    reverted INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX IF NOT EXISTS payments_by_invoice ON payments (invoice_id);

  -- One row per change, in the same commit. The rest of the shop ships and recalls orders from here.
  CREATE TABLE IF NOT EXISTS status_changes (id INTEGER PRIMARY KEY, invoice_id TEXT NOT NULL, status TEXT NOT NULL) STRICT;
  CREATE TRIGGER IF NOT EXISTS record_status AFTER UPDATE OF status ON invoices
  BEGIN INSERT INTO status_changes (invoice_id, status) VALUES (new.id, new.status); END`;

// The event id makes a replay harmless. A payment that a reorg only moved keeps its time, so it cannot become late.
const SAVE_PAYMENT = `
  INSERT INTO payments
  VALUES (@eventId, @label, @transactionHash, @from, @amountAtomic, @blockTimestamp, @blockNumber, @logIndex, 0)
  ON CONFLICT DO UPDATE SET
    amount_atomic = @amountAtomic, block_number = @blockNumber, log_index = @logIndex, reverted = 0,
    paid_at = iif(reverted, @blockTimestamp, min(paid_at, @blockTimestamp))`;

const INVOICE = `
  SELECT id, status, address, address_index AS addressIndex, amount_atomic AS amountAtomic, expires_at AS expiresAt
  FROM invoices WHERE id = ?`;

const PAYMENTS = `
  SELECT event_id AS eventId, transaction_hash AS transactionHash, sender, amount_atomic AS amountAtomic,
    paid_at AS paidAt, reverted
  FROM payments WHERE invoice_id = ? ORDER BY paid_at, block_number, log_index`;

const OVERDUE = "status = 'pending' AND expires_at < ?";

interface Invoice extends Terms {
  id: string;
  status: "pending" | "paid" | "expired";
  address: string;
  addressIndex: number;
}

export type Ledger = ReturnType<typeof createLedger>;

/** The shop's own tables. Every method is synchronous, so it can run inside the watcher's commit. */
export function createLedger(db: Database) {
  const sql = {
    reserve: db.prepare("INSERT INTO address_indexes DEFAULT VALUES"),
    addInvoice: db.prepare(
      "INSERT INTO invoices VALUES (@id, @address, @addressIndex, @amountAtomic, @expiresAt, 'pending')",
    ),
    invoice: db.prepare<[string], Invoice>(INVOICE),
    setStatus: db.prepare("UPDATE invoices SET status = ? WHERE id = ?"),
    anyOverdue: db.prepare(`SELECT 1 FROM invoices WHERE ${OVERDUE}`),
    expire: db.prepare(`UPDATE invoices SET status = 'expired' WHERE ${OVERDUE}`),
    payments: db.prepare<[string], Payment>(PAYMENTS),
    savePayment: db.prepare(SAVE_PAYMENT),
    revert: db.prepare<[string], string>("UPDATE payments SET reverted = 1 WHERE event_id = ? RETURNING invoice_id"),
  };

  function find(id: string) {
    const invoice = sql.invoice.get(id);
    return invoice && { ...invoice, ...allocate(invoice, sql.payments.all(id)) };
  }

  function updateStatus(id: string): void {
    const invoice = find(id);
    if (invoice && invoice.paid !== (invoice.status === "paid"))
      sql.setStatus.run(invoice.paid ? "paid" : "pending", id);
  }

  return {
    find,
    /** No index is handed out twice, even if its invoice is never stored. */
    reserveAddressIndex: () => Number(sql.reserve.run().lastInsertRowid),
    addInvoice: (invoice: Omit<Invoice, "status">) => void sql.addInvoice.run(invoice),
    hasOverdue: (time: number) => sql.anyOverdue.get(time) !== undefined,
    expireBefore: (time: number) => void sql.expire.run(time),

    /** The label of an invoice's address is the invoice's id. */
    recordPayment(transfer: Transfer): void {
      if (transfer.label === undefined || transfer.direction === "self") return;
      sql.savePayment.run(transfer);
      updateStatus(transfer.label);
    },
    revertPayment(eventId: string): void {
      const invoiceId = sql.revert.pluck().get(eventId);
      if (invoiceId) updateStatus(invoiceId);
    },
  };
}
