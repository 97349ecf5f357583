import { createRequire } from "node:module";
import { Command, Option } from "commander";
import { blockNumber, count, hex, pastTime } from "./arguments.ts";
import { stopOnSignals } from "./watch/shutdown.ts";

const VARIABLES = `
Settings come from environment variables:
  RPC_URL              one JSON-RPC endpoint, or several separated by commas
  RPC_HEADERS          headers for it, one "Name: value" on each line
  WATCH_ADDRESS        wallets (usdc) or contracts (logs), separated by commas
  WATCH_ADDRESS_FILE   the same, from a text or CSV file
  START_BLOCK          the first block to scan, or "latest"
  WEBHOOK_URL          usdc: where to POST each transfer
  WATCH_TOPICS         logs: a JSON topic filter
  DB_PATH              the SQLite file (default: watch.sqlite)
  DATABASE_URL         PostgreSQL, in place of SQLite
  STATUS_PORT          serves /healthz, /metrics and a status page
  ADMIN_TOKEN          also serves /addresses and /transactions to its bearer
docs/configuration.md lists the rest, and docs/cli.md the exit codes.`;

/** Loads a command only when it runs, so that none waits for another's libraries. */
function lazy<Name extends string>(load: () => Promise<Record<Name, (...args: never[]) => Promise<void>>>, name: Name) {
  return async (...args: unknown[]) => (await load())[name](...(args as never[]));
}

function addWatchers(program: Command): void {
  const watcher = (name: string, description: string) =>
    program
      .command(name)
      .description(description)
      .option("--once", "scan at most one range, then exit")
      .addOption(new Option("--catch-up", "scan to the confirmed head, then exit").conflicts("once"))
      .hook("preAction", stopOnSignals)
      .addHelpText("after", VARIABLES);

  program.commandsGroup("Watch:");
  watcher("usdc", "send a signed webhook for each transfer of your wallets").action(
    lazy(() => import("./commands/usdc.ts"), "usdc"),
  );
  watcher("logs", "print a contract's logs as JSON lines").action(lazy(() => import("./commands/logs.ts"), "logs"));
}

function withFormats(command: Command): Command {
  return command.option("--json", "print JSON").addOption(new Option("--csv", "print CSV").conflicts("json"));
}

function addInspection(program: Command): void {
  program.commandsGroup("Inspect:");
  program
    .command("status")
    .description("show the cursor, lag, last error and outbox counts")
    .option("--json", "print JSON")
    .action(lazy(() => import("./commands/status.ts"), "status"));
  withFormats(program.command("events"))
    .description("list transfers and their delivery, newest first")
    .addOption(
      new Option("--state <state>", "list the webhooks in this state instead").choices([
        "pending",
        "delivered",
        "dead",
        "held",
      ]),
    )
    .option("--address <address>", "only from or to this address", hex(20))
    .option("--transaction, --tx <hash>", "only this transaction", hex(32))
    .option("--since <time>", "from an age such as 7d, or the start of a UTC date such as 2026-01-01", pastTime)
    .option("--until <time>", "before such a time", pastTime)
    .option("--label <text>", "only with this label")
    .addOption(
      new Option("--direction <direction>", "only this direction").choices([
        "incoming",
        "outgoing",
        "self",
        "internal",
      ]),
    )
    .option("--limit <rows>", "at most this many (default: 50 in a table, otherwise all)", count)
    .action(lazy(() => import("./commands/events.ts"), "events"));
  program
    .command("reconcile")
    .description("check balances against the recorded transfers, and repair gaps")
    .option("--json", "print JSON")
    .action(lazy(() => import("./commands/reconcile.ts"), "reconcile"));
  program
    .command("doctor")
    .description("examine the RPC endpoints for what would cost money or lose payments")
    .option("--webhook", "also send WEBHOOK_URL one signed ping")
    .option("--json", "print JSON")
    .action(lazy(() => import("./commands/doctor.ts"), "doctor"));
  program
    .command("secret")
    .description("print the secret that signs webhooks")
    .action(lazy(() => import("./commands/secret.ts"), "secret"));
}

function addAddresses(program: Command): void {
  const load = () => import("./commands/addresses.ts");
  const book = program.command("addresses").description("add, remove, list or import watched addresses");
  const adding = (usage: string) =>
    book
      .command(usage)
      .option("--from-block <number>", "also find transfers from this block on", blockNumber)
      .option("--label <text>", "comes back in each webhook");

  adding("add <address...>").description("watch addresses").action(lazy(load, "add"));
  adding("import <file>")
    .description("watch the addresses in a text or CSV file")
    .option("--column <name or number>", "the column of addresses, if several could be")
    .option("--label-column <name or number>", 'the column of labels (default: the one named "label")')
    .action(lazy(load, "importFile"));
  book.command("remove <address...>").description("stop watching addresses").action(lazy(load, "remove"));
  withFormats(book.command("list")).description("list the address book").action(lazy(load, "list"));
}

function addRepairs(program: Command): void {
  program
    .command("requeue [eventId...]")
    .description("give dead webhooks their attempts back")
    .option("--all", "every dead webhook")
    .action(lazy(() => import("./commands/redeliver.ts"), "requeue"));
  program
    .command("resend <eventId...>")
    .description("send delivered webhooks again")
    .action(lazy(() => import("./commands/redeliver.ts"), "resend"));
  program
    .command("rewind")
    .description("have the watcher move its cursor back, and lift a halt")
    .requiredOption("--to <number>", "the last block to keep", blockNumber)
    .action(lazy(() => import("./commands/jobs.ts"), "rewind"));
  program
    .command("reconfigure")
    .description("adopt the wallets, tokens, filters and confirmations that the variables now give")
    .option("--from-block <number>", "apply them from this earlier block on, even before START_BLOCK", blockNumber)
    .action(lazy(() => import("./commands/reconfigure.ts"), "reconfigure"));
  program
    .command("drop-job")
    .description("give up on a job that status lists; what it would have found is not looked for again")
    .argument("<id>", "the job's number", count)
    .action(lazy(() => import("./commands/jobs.ts"), "dropJob"));
  program
    .command("prune")
    .description("delete old final transfers; none is ever sent again")
    .requiredOption("--before <time>", "an age such as 90d or 12h, or a UTC date such as 2026-01-31", pastTime)
    .action(lazy(() => import("./commands/prune.ts"), "prune"));
  program
    .command("backup <file>")
    .description("copy the SQLite database, as of one moment, to a new file")
    .action(lazy(() => import("./commands/backup.ts"), "backup"));
  program
    .command("migrate")
    .description("move a stopped SQLite database, with every watcher, to PostgreSQL")
    .requiredOption("--to <url>", "a postgres:// URL. PGPASSWORD may hold the password")
    .action(lazy(() => import("./commands/migrate.ts"), "migrate"));
}

export function createProgram(): Command {
  const program = new Command("chain-watcher")
    .description("Learn, reliably, that you were paid on an EVM chain.")
    .version(createRequire(import.meta.url)("chain-watcher/package.json").version)
    .showHelpAfterError("Add --help for usage.")
    .addHelpText("after", VARIABLES)
    .helpCommand(false)
    .exitOverride();
  addWatchers(program);
  addInspection(program);
  program.commandsGroup("Change:");
  addAddresses(program);
  addRepairs(program);
  return program;
}
