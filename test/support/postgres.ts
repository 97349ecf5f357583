import { execFile, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import pg from "pg";
import { afterAll, beforeAll, onTestFinished } from "vitest";

// Debian keeps the server's programs off the PATH, in a folder for each version.
const DEBIAN = "/usr/lib/postgresql";
const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => b - a) : [];
const folders = [...process.env.PATH.split(delimiter), "/usr/sbin", ...versions.map((v) => join(DEBIAN, v, "bin"))];
const find = (program) => folders.map((folder) => join(folder, program)).find(existsSync) ?? program;

function lacks(program, product) {
  if (process.env.CI || !spawnSync(find(program), ["--version"]).error) return false;
  process.stderr.write(`${product} is not installed, so the tests that need it are skipped.\n`);
  return true;
}

/** For `describe.skipIf`. Never true when `CI` is set. */
export const noPostgres = lacks("initdb", "PostgreSQL");
export const noPgBouncer = () => noPostgres || lacks("pgbouncer", "PgBouncer");

/** Neither server will run as root. */
function serverUser() {
  const idOf = (flag) => Number(execFileSync("id", [flag, "postgres"]));
  return process.getuid() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : {};
}

function serverFolder() {
  const [cwd, user] = [mkdtempSync(join(tmpdir(), "chain-watcher-pg-")), serverUser()];
  if (user.uid) chownSync(cwd, user.uid, user.gid);
  return { cwd, ...user };
}

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await promisify(server.close.bind(server))();
  return port;
}

const urlOf = (port, database) => `postgres://postgres@127.0.0.1:${port}/${database}`;

/** Runs SQL on a connection of its own, and resolves to the rows. */
export async function queryOnce(url, text, values) {
  const client = new pg.Client(url).on("error", () => {});
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}

/** Starts a server, and resolves once it answers at `url`, to the function that stops it with a signal. */
async function launch(program, args, place, url) {
  const child = spawn(find(program), args, { ...place, stdio: ["ignore", "ignore", "pipe"] });
  let log = "";
  child.stderr.on("data", (chunk) => {
    log = (log + chunk).slice(-2_000);
  });
  const exited = once(child, "exit");
  while (!(await queryOnce(url, "SELECT").catch(() => false))) {
    if (child.exitCode !== null) throw new Error(`${program} did not start: ${log}`);
    await setTimeout(25);
  }
  return async (signal) => {
    child.kill(signal);
    await exited;
  };
}

/** Starts a throwaway server on loopback. `stop()` is a crash, from which `start()` recovers. */
async function startPostgres() {
  const [place, port] = [serverFolder(), await freePort()];
  const init = ["-D", "data", "-A", "trust", "-U", "postgres", "-E", "UTF8", "--no-locale", "--no-sync"];
  await promisify(execFile)(find("initdb"), init, place);
  const settings = ["listen_addresses=127.0.0.1", "unix_socket_directories=", `port=${port}`, "fsync=off"];
  const args = ["-D", "data", ...settings.flatMap((setting) => ["-c", setting])];
  let databases = 0;
  let kill;
  const server = {
    port,
    async start() {
      kill ??= await launch("postgres", args, place, urlOf(port, "postgres"));
    },
    async stop() {
      await kill?.("SIGQUIT");
      kill = undefined;
    },
    restart: () => server.stop().then(server.start),
    /** Resolves to the URL of a new, empty database. */
    async createDatabase() {
      const name = `test_${++databases}`;
      await queryOnce(urlOf(port, "postgres"), `CREATE DATABASE ${name}`);
      return urlOf(port, name);
    },
    close: () => server.stop().then(() => rmSync(place.cwd, { recursive: true, force: true })),
  };
  await server.start();
  return server;
}

/** A server for the tests of the enclosing `describe`. Its methods are there once they run. */
export function usePostgres() {
  const server = {};
  beforeAll(async () => void Object.assign(server, await startPostgres()));
  afterAll(() => server.close?.());
  return server;
}

/** A pool that is ended after the test. */
export function openPool(url, options = {}) {
  const pool = new pg.Pool({ connectionString: url, ...options });
  onTestFinished(() => pool.end());
  return pool;
}

/** Puts PgBouncer in transaction mode before a database until the test ends, and resolves to the URL to use. */
export async function startPgBouncer(url) {
  const [place, port, target] = [serverFolder(), await freePort(), new URL(url)];
  const settings = [
    "[databases]",
    `* = host=127.0.0.1 port=${target.port} user=postgres`,
    "[pgbouncer]",
    `listen_addr = 127.0.0.1\nlisten_port = ${port}\nunix_socket_dir =\nauth_type = any`,
    // Each transaction lands on another server connection, with nothing left of the one before.
    "pool_mode = transaction\ndefault_pool_size = 4\nserver_round_robin = 1\nserver_reset_query_always = 1",
  ];
  writeFileSync(join(place.cwd, "pgbouncer.ini"), `${settings.join("\n")}\n`);
  const pooled = urlOf(port, target.pathname.slice(1));
  const kill = await launch("pgbouncer", ["pgbouncer.ini"], place, pooled);
  onTestFinished(() => kill("SIGKILL").then(() => rmSync(place.cwd, { recursive: true })));
  return pooled;
}
