import type { ChainReader } from "../adapters/chain-reader.ts";
import type { Source } from "../adapters/source.ts";
import { deepestFork, floorOf, withFinality } from "../memory/checkpoint.ts";
import type { EventState, RememberedEvent } from "../memory/event.ts";
import type { Ledger } from "../memory/ledger.ts";
import { retire } from "../memory/retire.ts";
import { findOrphans } from "../records/find-orphans.ts";
import type { Handlers } from "../records/handlers.ts";
import type { Callbacks } from "../settings.ts";
import { removeSpan, type Span } from "../support/spans.ts";
import { createBreather } from "../support/timing.ts";
import type { ChainView } from "../tip/chain-view.ts";
import { type BookIntake, retireMarks } from "./book-intake.ts";
import { firstOpenBlock, type Job, jobsOf } from "./job.ts";

const PAGE = 2_000;
const HOUR_MS = 3_600_000;
const REVISIONS_LAST_MS = 24 * HOUR_MS;

interface Parts<Tx> {
  ledger: Ledger<Tx>;
  chain: ChainReader;
  source: Pick<Source<unknown>, "repeats">;
  handlers: Handlers<Tx>;
  intake: BookIntake;
  callbacks: Pick<Callbacks<never, Tx>, "onFinal" | "onVerified">;
}

const spansUpTo = (to: number, less: readonly Job[]) => less.reduce<Span[]>(removeSpan, [{ from: 0, to }]);

/** A second read may yet prove an event orphaned. Reads for new addresses, or on request, hold no finality up. */
const mayRevert = (job: Job) =>
  job.kind === "reread" ? job.addedAfter === undefined : job.kind === "retry" || job.kind === "rewind";

/** Returns the function that draws the conclusions from finished jobs: what is final, what is verified, what to forget. */
export function createSettler<Tx>({ ledger, chain, source, handlers, intake, callbacks }: Parts<Tx>) {
  const breathe = createBreather();
  let sweptAt = Number.NEGATIVE_INFINITY;

  /** Takes the events of these spans, a page at a time. `take` must get them out of these states. */
  async function drain(states: EventState[], spans: Span[], take: (page: RememberedEvent[]) => Promise<number>) {
    for (const span of spans) {
      for (let taken = PAGE; taken === PAGE; await breathe()) {
        const page = await ledger.find({ states, span, limit: PAGE });
        taken = page.length > 0 ? await take(page.sort((a, b) => a.blockNumber - b.blockNumber)) : 0;
      }
    }
  }

  /** A parked event whose job was dropped. */
  const wasGivenUp = ({ state }: RememberedEvent) => state === "undecided" && source.repeats;

  /** An undecided event gets here if a scan stopped asking for it before its commit. It stands unless it is an orphan. */
  async function finalize(page: RememberedEvent[], signal: AbortSignal): Promise<number> {
    const undecided = page.filter(({ state }) => state === "undecided");
    const orphans = new Set(await findOrphans(chain, undecided, signal));
    const items = page.filter((event) => !orphans.has(event));
    if (items.length === 0) return 0;
    await handlers.run(
      {
        items,
        describe: ({ id }) => `Finalizing ${id}`,
        call: (event, tx) => (wasGivenUp(event) ? undefined : callbacks.onFinal?.(event.id, { memo: event.memo, tx })),
        draft: (done) => ({ remember: done.map((event) => ({ ...event, state: "final" })) }),
      },
      signal,
    );
    return items.length;
  }

  async function letGo(page: RememberedEvent[]): Promise<number> {
    await ledger.commit(retire(ledger, page));
    return page.length;
  }

  async function forgetRevisions(): Promise<void> {
    if (performance.now() - sweptAt < HOUR_MS) return;
    const past = await ledger.find({ states: ["past"], span: { from: 0, to: ledger.checkpoint.verifiedBlock } });
    const expired = past.filter(({ revisedAt = 0 }) => Date.now() - revisedAt > REVISIONS_LAST_MS);
    if (expired.length > 0) await ledger.commit({ forget: expired.map(({ id }) => id) });
    sweptAt = performance.now();
  }

  async function verify(view: ChainView, signal: AbortSignal): Promise<void> {
    const reachable = () => {
      const { checkpoint } = ledger;
      return Math.min(checkpoint.blockNumber, firstOpenBlock(checkpoint) - 1, intake.firstBlock(checkpoint.book) - 1);
    };
    if (reachable() <= ledger.checkpoint.verifiedBlock) return;
    const header = callbacks.onVerified && (await chain.nearest(reachable(), 0, signal));
    // As late as can be, since another process may have added an address with an earlier block.
    await intake.look(ledger.checkpoint.book);
    const verifiedBlock = header?.number ?? reachable();
    if (verifiedBlock > reachable() || verifiedBlock <= ledger.checkpoint.verifiedBlock) return;
    const book = retireMarks(ledger.checkpoint.book, verifiedBlock);
    await handlers.run(
      {
        items: [{ blockNumber: verifiedBlock, blockTimestamp: header?.timestamp ?? 0 }],
        describe: () => "onVerified",
        call: (block, tx) => callbacks.onVerified?.(block, { tx }),
        draft: () => ({ checkpoint: withFinality({ ...ledger.checkpoint, verifiedBlock, book }, view) }),
      },
      signal,
    );
  }

  /** What was final when it was first read is never reverted, so in a long history nothing is in doubt. */
  async function mayYetRevert(): Promise<boolean> {
    if (jobsOf(ledger.checkpoint, "reread").some(({ shallow }) => shallow)) return true;
    return (await ledger.find({ states: ["undecided", "replaying", "handled", "reverting"], limit: 1 })).length > 0;
  }

  /** After a revert, a scan with state is asked again from wherever the fork may have begun, as far as events are remembered. */
  async function forgettable({ final }: ChainView): Promise<number> {
    const { checkpoint } = ledger;
    if (source.repeats) return Math.min(floorOf(checkpoint), final);
    // Forgetting must not overtake a read that relies on what is remembered.
    const reads = checkpoint.jobs.filter(({ kind }) => kind === "backfill" || kind === "rescan");
    const last = Math.min(floorOf(checkpoint), final, ...reads.map(({ from }) => from - 1));
    if (!(await mayYetRevert())) return last;
    const unchecked = Math.min(final, checkpoint.blockNumber, ...jobsOf(checkpoint, "reread").map(({ from }) => from));
    return Math.min(last, unchecked - deepestFork(checkpoint));
  }

  return async (view: ChainView, signal: AbortSignal): Promise<void> => {
    const { jobs, blockNumber } = ledger.checkpoint;
    const final = Math.min(view.final, blockNumber);
    const take = (page: RememberedEvent[]) => finalize(page, signal);
    const reading = jobs.filter(({ kind }) => kind !== "reconfigure");
    await drain(["undecided", "replaying"], spansUpTo(final, reading), take);
    // Where nobody listens for finality, a handled event needs no write before it is forgotten.
    if (callbacks.onFinal) await drain(["handled"], spansUpTo(final, jobs.filter(mayRevert)), take);
    await verify(view, signal);
    const done: EventState[] = callbacks.onFinal ? ["final"] : ["final", "handled"];
    await drain(done, spansUpTo(await forgettable(view), ledger.checkpoint.jobs), letGo);
    await forgetRevisions();
  };
}
