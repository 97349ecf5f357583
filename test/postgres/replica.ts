// One replica of a shop: it credits each payment through `tx`, and sends its webhook. The credit is deliberately not
// idempotent, so that a commit which is repeated or half done shows in the balance.
import { createChainWatcher, createWebhookSender, rpcProvider, usdcBaseScan } from "chain-watcher";
import { postgresOutbox } from "chain-watcher/postgres";
import pg from "pg";

const { databaseUrl, rpcUrl, url, secret, shop, startBlock, leaseMs, freezeAt } = JSON.parse(process.argv[2]);

function freeze() {
  console.log("frozen");
  process.kill(process.pid, "SIGSTOP");
}

let credited = false;
class Client extends pg.Client {
  query(config, ...rest) {
    if (freezeAt === "commit" && credited && config.text === "COMMIT") freeze();
    return super.query(config, ...rest);
  }
}

const outbox = postgresOutbox({ pool: new pg.Pool({ connectionString: databaseUrl, Client }), leaseMs });
const provider = rpcProvider(rpcUrl);
const watcher = createChainWatcher({
  id: "shop",
  provider,
  checkpointStore: outbox,
  startBlock,
  pollIntervalMs: 20,
  scan: usdcBaseScan({ provider, addresses: [shop] }),
  async handle(transfer, context) {
    await context.tx.query("UPDATE till SET balance = balance + $1", [transfer.amountAtomic]);
    outbox.enqueue(transfer, context);
    credited = true;
    if (freezeAt === "handler") freeze();
  },
});
await watcher.start();
await createWebhookSender({ outbox, url, secret }).start();
setInterval(() => console.log(watcher.status().state), 50);
