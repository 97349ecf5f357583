import { createChainReader } from "../adapters/chain-reader.ts";
import { createSource } from "../adapters/create-source.ts";
import { plainSession } from "../adapters/plain-session.ts";
import type { Source } from "../adapters/source.ts";
import type { StoreSession } from "../adapters/store.ts";
import { createAuditor } from "../jobs/auditor.ts";
import { BookIntake } from "../jobs/book-intake.ts";
import { JobQueue } from "../jobs/job-queue.ts";
import { JobRunner } from "../jobs/job-runner.ts";
import { createJobReader } from "../jobs/read-job.ts";
import { requestRescan } from "../jobs/requests.ts";
import { createSettler } from "../jobs/settle.ts";
import { Ledger } from "../memory/ledger.ts";
import type { Found } from "../records/describe-records.ts";
import { createHandOver } from "../records/hand-over.ts";
import { Handlers } from "../records/handlers.ts";
import { lookUp } from "../records/look-up.ts";
import { createRecordReader } from "../records/read-records.ts";
import { createReverts } from "../records/reverts.ts";
import type { ChainWatcherOptions, Settings } from "../settings.ts";
import { createTransactionChecker } from "../stages/check-transaction.ts";
import { Hints } from "../stages/hints.ts";
import { PollTimer } from "../stages/poll-timer.ts";
import { Monitor } from "../status/monitor.ts";
import { Alarm, backoffMs } from "../support/timing.ts";
import { createTipFollower } from "../tip/follow-tip.ts";
import { createRewinder } from "../tip/rewind.ts";
import { Leadership } from "./leadership.ts";
import { Poller } from "./poller.ts";
import { Preparer } from "./preparer.ts";
import { createRequester } from "./requester.ts";

const FIRST_RETRY_MS = 1_000;
const RETRY_GROWTH_LIMIT = 60;

/** The four adapters, in the form in which the rest of the watcher uses them. */
function adapt<Record, Tx>(options: ChainWatcherOptions<Record, Tx>, settings: Settings) {
  const { checkpointStore: store, provider, scan } = options;
  const session =
    store.session?.(settings.id) ?? (plainSession(store, settings.id, settings.logger) as StoreSession<Tx>);
  const source = createSource(scan, { provider, blockRange: settings.blockRange });
  const ledger = new Ledger(session);
  const handlers = new Handlers(ledger, source.inTurn);
  const bookChanged = new Alarm();
  const intake = new BookIntake(options.addressBook ?? source.book, session.records?.addressBook, bookChanged.ring);
  const monitor = new Monitor(settings, {
    checkpoint: () => ledger.stored,
    firstAddedBlock: () => (ledger.stored ? intake.firstBlock(ledger.stored.book) : Number.POSITIVE_INFINITY),
    busyWith: () => handlers.current?.(),
  });
  const chain = createChainReader(source.provider);
  const common = { settings, callbacks: options, derivesIds: !options.eventId };
  return { ...common, stored: session.records, source, ledger, chain, handlers, intake, bookChanged, monitor };
}

/** Builds a watcher's parts, each from those before it. */
export function assemble<Record, Tx>(options: ChainWatcherOptions<Record, Tx>, settings: Settings) {
  const base = adapt(options, settings);
  const { source, ledger, monitor, stored } = base;
  const anyLedger = { ledger: ledger as Ledger<unknown> };
  const firstRetryMs = Math.min(FIRST_RETRY_MS, settings.pollIntervalMs);
  const retryDelayMs = (failures: number) => backoffMs(failures, firstRetryMs, firstRetryMs * RETRY_GROWTH_LIMIT);

  const leadership = new Leadership(anyLedger.ledger, monitor);
  const preparer = new Preparer({
    ...base,
    ...anyLedger,
    source: source as Source<never>,
    output: stored?.enqueue ? "webhooks" : "handler",
    pollsPerFinalityCheck: options.onFinal || options.onVerified ? 4 : 16,
  });
  const records = createRecordReader(base, () => ({ ...preparer.origin, eventId: options.eventId }));
  const [reverts, rewinder] = [createReverts(base), createRewinder(base)];
  const atomic = options.handle === stored?.enqueue && !options.onRevert;
  const handOver = createHandOver({ ...base, reverts, atomic, parkAfter: settings.parkAfter });
  const reading = { ...base, records, handOver, reverts, rewinder };

  const timer = new PollTimer(settings);
  const name = (found: Found<Record>[]) => lookUp(base, found, "handled");
  const hints = new Hints({ source, records, monitor, timer, name, cursor: () => ledger.stored?.blockNumber ?? -1 });
  const check = createTransactionChecker({ ...reading, preparer, hints, name });

  const followTip = createTipFollower({ ...reading, hints });
  const poller = new Poller({ ...base, ...anyLedger, leadership, preparer, rewinder, followTip });
  const queue = new JobQueue(source, retryDelayMs);
  const [read, settle] = [createJobReader(reading), createSettler(base)];
  const jobs = new JobRunner({ ...base, ...anyLedger, leadership, preparer, queue, read, settle });
  const requester = createRequester({ ...anyLedger, id: settings.id, leadership, preparer, rewinder, jobs });
  const auditor = createAuditor({
    source,
    records: stored,
    logger: settings.logger,
    prepare: (signal) => preparer.toRead(signal),
    rescan: (span, signal) => requester.submit((checkpoint) => requestRescan(checkpoint, span), signal),
    onReport: (report) => monitor.events.emit("reconciled", report),
  });

  const knowsStart = () => typeof settings.startBlock === "number" || ledger.stored !== undefined;
  const running = { leadership, preparer, poller, jobs, auditor, hints, timer, retryDelayMs, knowsStart };
  return { ...base, ...anyLedger, ...running, requester, check };
}
