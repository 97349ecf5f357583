import Sqlite from "better-sqlite3";
import { formatUnits } from "viem";

const STANDING = "SELECT direction, amount_atomic FROM transfers WHERE NOT reverted";
const SIGN: Record<string, bigint> = { incoming: 1n, outgoing: -1n };

/** Adds up the example receiver's table, and throws unless that equals the wallet's balance. */
export function checkBooks(receiverDbPath: string, balance: bigint): string[] {
  const db = new Sqlite(receiverDbPath);
  const rows = db.prepare<[], [direction: string, amount: string]>(STANDING).raw().all();
  db.close();
  const total = rows.reduce((sum, [direction, amount]) => sum + (SIGN[direction] ?? 0n) * BigInt(amount), 0n);
  const report = [
    `Total of the webhooks:  ${formatUnits(total, 6)} USDC`,
    `balanceOf on the chain: ${formatUnits(balance, 6)} USDC`,
  ];
  if (total !== balance) throw new Error(`The totals differ.\n${report.join("\n")}`);
  return report;
}
