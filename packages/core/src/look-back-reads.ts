import type { RememberedEvent } from "./checkpoint.ts";
import { ChainWatcherError } from "./errors.ts";
import { handleRecords, inCommits, type Source } from "./handle-records.ts";
import type { Loop } from "./loop.ts";
import { findOrphans, holdOrphans, revertVanished } from "./orphans.ts";
import { type ReadRequest, readRecords } from "./read-records.ts";
import type { Found } from "./records.ts";
import { addSpan, contains, removeSpan, type Span } from "./spans.ts";

/** The second half of a read behind the cursor. It runs while nothing else commits. */
export type Finish = () => Promise<void>;

type Request<Record> = Omit<ReadRequest<Record>, "trusted" | "expected">;

/** Reads settled blocks a second time. They count as verified only if every known event is accounted for. */
export async function reread<Record, Tx>(loop: Loop<Record, Tx>, request: Request<Record>): Promise<Finish> {
  const { ledger, reader } = loop;
  const { span, signal } = request;
  const expected = [...ledger.events.values()].filter((event) => contains(span, event.blockNumber));
  const found = await read(loop, request, expected);
  const ids = new Set(found.map(({ id }) => id));
  const absent = expected.filter(({ id }) => !ids.has(id));
  const orphans = await findOrphans(reader, absent, signal);
  const complete = orphans.length === absent.length;

  return async () => {
    // These slipped past the anchors, which takes a provider that answers from two forks at once.
    const unnoticed = orphans.filter((event) => ledger.events.get(event.id) === event && !event.undecided);
    if (unnoticed.length > 0) await ledger.commit(() => holdOrphans(unnoticed));
    await commitBehind(loop, found, complete ? "reread" : "scan", complete ? span : undefined);
    const { view } = loop.monitor;
    if (unnoticed.length > 0 && view) await revertVanished(loop, view, signal);
    if (complete) return;
    const message = `A reread of blocks ${span.from}-${span.to} lacks ${absent.length - orphans.length} known event(s): the provider is leaving out logs. It will be repeated.`;
    throw new ChainWatcherError("INCONSISTENT_ANSWER", message);
  };
}

/** Reads blocks behind the cursor for a backfill or a rescan. What has not settled will be reread as usual. */
export async function backfill<Record, Tx>(loop: Loop<Record, Tx>, request: Request<Record>): Promise<Finish> {
  const { span, settledBlock } = request;
  const found = await read(loop, request, []);
  const unsettled = { from: Math.max(span.from, settledBlock + 1), to: span.to };
  return async () => {
    const { ledger } = loop;
    const unverified = addSpan(ledger.checkpoint.unverified, unsettled);
    // Marked first, so that every event found in those blocks is remembered.
    if (JSON.stringify(unverified) !== JSON.stringify(ledger.checkpoint.unverified)) {
      await ledger.commit(() => ({ checkpoint: { ...ledger.checkpoint, unverified } }));
    }
    await commitBehind(loop, found, "backfill");
  };
}

async function read<R, Tx>(loop: Loop<R, Tx>, request: Request<R>, expected: RememberedEvent[]) {
  const trusted = request.reread === 0 && request.span.to <= request.settledBlock;
  return readRecords(loop, { ...request, trusted, expected });
}

async function commitBehind<Record, Tx>(
  loop: Loop<Record, Tx>,
  found: Found<Record>[],
  source: Source,
  verified?: Span,
): Promise<void> {
  const parts = [...inCommits(found)];
  for (const [index, part] of parts.entries()) {
    const { checkpoint } = loop.ledger;
    const done = verified && index === parts.length - 1;
    const unverified = done ? removeSpan(checkpoint.unverified, verified) : checkpoint.unverified;
    await handleRecords(loop, part, { ...checkpoint, unverified }, source);
    await loop.breathe();
  }
}
