import type { Reconciliation } from "./adapters/books.ts";
import { createSource } from "./adapters/create-source.ts";
import type { Provider } from "./adapters/provider.ts";
import type { Scan } from "./adapters/source.ts";
import type { CheckpointStore } from "./adapters/store.ts";
import { createAuditor } from "./jobs/auditor.ts";
import { BookIntake } from "./jobs/book-intake.ts";
import { type Desk, requestDrop, requestRescan, requestRewind, submit } from "./jobs/requests.ts";
import { checkIdentity } from "./memory/identity.ts";
import { Ledger } from "./memory/ledger.ts";
import { type StoredStatus, storedStatus } from "./status/status.ts";
import type { Logger } from "./support/logger.ts";

/** What a process without the watcher's handlers can do. It never scans: it appends jobs, which the watcher runs. */
export interface Operator {
  status(): Promise<StoredStatus>;
  /** Resolves once the job is stored. */
  rewind(block: number): Promise<void>;
  /** Checks balances with the watcher's scan, and waits for a running watcher to do any rescan. */
  reconcile(scan: Scan<unknown>, provider: Provider, logger: Logger): Promise<Reconciliation>;
  dropJob(id: number): Promise<void>;
}

export function createOperator(store: Required<CheckpointStore<unknown>>, id: string): Operator {
  const session = store.session(id);
  const ledger = new Ledger(session);
  const desk: Desk = {
    change: (change) => ledger.amend(change),
    attend: async () => ({ jobs: (await ledger.load())?.jobs ?? [], worked: false }),
  };
  return {
    async status() {
      const checkpoint = await ledger.load();
      const intake = new BookIntake(undefined, session.records?.addressBook, () => {});
      if (checkpoint) await intake.look(checkpoint.book);
      return storedStatus(checkpoint, checkpoint ? intake.firstBlock(checkpoint.book) : 0);
    },
    rewind: (block) => desk.change((checkpoint) => requestRewind(checkpoint, block)),
    async reconcile(scan, provider, logger) {
      const source = createSource(scan, { provider, blockRange: undefined });
      const auditor = createAuditor({
        source,
        records: session.records,
        logger,
        async prepare(signal) {
          await ledger.reload();
          checkIdentity(ledger.checkpoint, await source.identify(signal), id);
        },
        rescan: (span, signal) => submit(desk, (checkpoint) => requestRescan(checkpoint, span), signal),
        onReport() {},
      });
      return auditor.run(new AbortController().signal);
    },
    dropJob: (id) => desk.change((checkpoint) => requestDrop(checkpoint, id)),
  };
}
