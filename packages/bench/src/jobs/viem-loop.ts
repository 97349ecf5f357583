// The baseline: one range at a time, rows and cursor in one transaction, and no checks of any kind.
import Sqlite from "better-sqlite3";
import { type CatchUpInput, measure, receiveInput } from "./job.ts";
import { viemScan } from "./viem-scan.ts";

const input = await receiveInput<CatchUpInput>();
const { client, scan } = viemScan(input);
const db = new Sqlite(input.path);
db.exec(`
  PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
  CREATE TABLE payments (id TEXT PRIMARY KEY, payer TEXT, payee TEXT, amount TEXT, block INTEGER);
  CREATE TABLE progress (block INTEGER, hash TEXT); INSERT INTO progress VALUES (0, '')`);
const insert = db.prepare("INSERT OR IGNORE INTO payments VALUES (?, ?, ?, ?, ?)");

const commit = db.transaction((logs: Awaited<ReturnType<typeof scan>>, block: bigint, hash: string) => {
  for (const { transactionHash, logIndex, args, blockNumber } of logs) {
    insert.run(`${transactionHash}:${logIndex}`, args.from, args.to, String(args.value), blockNumber);
  }
  db.prepare("UPDATE progress SET block = ?, hash = ?").run(block, hash);
});

async function catchUp(): Promise<void> {
  const confirmed = (await client.getBlockNumber()) - 12n;
  for (let [fromBlock, size] = [BigInt(input.startBlock), 2_000n]; fromBlock <= confirmed; ) {
    const toBlock = fromBlock + size > confirmed ? confirmed : fromBlock + size - 1n;
    const logs = await scan({ fromBlock, toBlock }).catch((error) => (size > 1n ? undefined : Promise.reject(error)));
    if (logs) {
      commit(logs, toBlock, (await client.getBlock({ blockNumber: toBlock })).hash);
      fromBlock = toBlock + 1n;
    } else size /= 2n;
  }
}

await measure(catchUp, () => ({ found: db.prepare("SELECT count(*) FROM payments").pluck().get() }));
