// Other tools on the same workloads, each on a new database in `DATABASE_URL`.
import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import type { Figures } from "../run-job.ts";
import { serveSink } from "../sink.ts";
import { buildChain, callsTo, type Workload } from "../workloads.ts";

const WEBHOOKS = 100_000;

let installed: string | undefined;

function peersFolder(): string {
  if (installed) return installed;
  if (Number.parseInt(process.versions.node, 10) < 24 || !process.env.DATABASE_URL) {
    throw new Error("The peers need Node 24 or later, and a PostgreSQL server in DATABASE_URL.");
  }
  const folder = mkdtempSync(join(tmpdir(), "chain-watcher-peers-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  cpSync(new URL("../../peers", import.meta.url), folder, { recursive: true });
  execFileSync("npm", ["install", "--silent"], { cwd: folder, stdio: "inherit" });
  installed = folder;
  return folder;
}

async function withDatabase<T>(task: (url: URL, pool: pg.Pool) => Promise<T>): Promise<T> {
  const name = `bench_${randomBytes(4).toString("hex")}`;
  const url = Object.assign(new URL(process.env.DATABASE_URL ?? ""), { pathname: name });
  const [admin, pool] = [process.env.DATABASE_URL, url.href].map(
    (connectionString) => new pg.Pool({ connectionString }),
  );
  pool?.on("error", () => {}); // dropping the database may end a connection that is still closing
  await admin?.query(`CREATE DATABASE ${name}`);
  try {
    return await task(url, pool as pg.Pool);
  } finally {
    await pool?.end();
    await admin?.query(`DROP DATABASE ${name} WITH (FORCE)`).finally(() => admin.end());
  }
}

/** Runs a peer until `isDone`, and returns the time of the last look at which it was. */
async function runUntil(
  args: string[],
  env: NodeJS.ProcessEnv,
  isDone: () => Promise<boolean> | boolean,
): Promise<number> {
  const cwd = peersFolder();
  const child = spawn(process.execPath, args, { cwd, env: { HOME: cwd, DO_NOT_TRACK: "1", ...env } });
  let lastWords = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (text) => {
      lastWords = `${lastWords}${text}`.slice(-2_000);
    });
  }
  const exited = once(child, "exit");
  try {
    for (; ; await sleep(50)) {
      const [lookedAt, wasRunning] = [performance.now(), child.exitCode === null];
      if (await isDone()) return lookedAt;
      if (!wasRunning) throw new Error(`${args[0]} ended before it was done:\n${lastWords}`);
    }
  } finally {
    child.kill("SIGKILL");
    await exited;
  }
}

async function freePort(): Promise<string> {
  const { url, close } = await serveSink();
  close();
  return new URL(url).port;
}

/** Envio shrinks its range after any error. That is right for a cap on size, and wrong for one on rate. */
function envioConfig({ wallets, node }: Workload, token: string, blocks: object, url: string) {
  const limitedByRate = node.callsPerSecond && wallets === 1;
  const [backoff_millis, backoff_multiplicative, acceleration_additive] = limitedByRate
    ? [1_000, 0.99, 2_000]
    : [200, 0.8, 500];
  const ranges = { initial_block_interval: node.maxBlocks, interval_ceiling: node.maxBlocks };
  const rpc = { url, for: "sync", ...ranges, backoff_millis, backoff_multiplicative, acceleration_additive };
  const events = [{ event: "Transfer(address indexed from, address indexed to, uint256 value)" }];
  const chain = { id: 8453, ...blocks, rpc, contracts: [{ name: "Token", address: token, events }] };
  return { name: "payments", address_format: "lowercase", chains: [chain] };
}

/** Timed from its first call until its last row can be read. */
export const envio = (workload: Workload) => async (): Promise<Figures> => {
  const folder = peersFolder();
  const { chain, addresses, startBlock, endBlock, payments } = buildChain(workload);
  const node = chain.node(workload.node);
  let firstCallAt = 0;
  node.intercept = (_request, serve) => {
    firstCallAt ||= performance.now();
    return serve();
  };
  const server = await node.serve();
  const config = envioConfig(workload, chain.token, { start_block: startBlock, end_block: endBlock }, server.url);
  writeFileSync(join(folder, "config.yaml"), JSON.stringify(config));
  writeFileSync(join(folder, "addresses.json"), JSON.stringify(addresses));

  const port = await freePort();
  const doneAt = await withDatabase((url, pool) => {
    const database = { HOST: url.hostname, PORT: url.port || "5432", DATABASE: url.pathname.slice(1) };
    const login = { USER: decodeURIComponent(url.username), PASSWORD: decodeURIComponent(url.password) || "none" };
    const env = Object.fromEntries(
      Object.entries({ ...database, ...login }).map(([name, value]) => [`ENVIO_PG_${name}`, value]),
    );
    const quiet = { ENVIO_HASURA: "false", ENVIO_TUI: "false", ENVIO_INDEXER_PORT: port };
    const count = () =>
      pool.query('SELECT count(*) FROM "Payment"').then(
        ({ rows }) => Number(rows[0].count),
        () => 0,
      );
    return runUntil(
      ["node_modules/envio/bin.mjs", "start"],
      { ...env, ...quiet },
      async () => (await count()) === payments,
    );
  }).finally(server.close);
  return { seconds: (doneAt - firstCallAt) / 1000, found: payments, ...callsTo(node) };
};

export async function graphileWorker(): Promise<Figures> {
  peersFolder();
  const { url, received, close } = await serveSink();
  await withDatabase((database) => {
    return runUntil(["graphile-worker.js", database.href, url, `${WEBHOOKS}`], {}, () => received.count >= WEBHOOKS);
  }).finally(close);
  return { perSecond: (1000 * received.count) / (received.lastAt - received.firstAt) };
}
