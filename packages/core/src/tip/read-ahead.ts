import { RECORDS_PER_COMMIT } from "../adapters/range-sizer.ts";
import type { Source } from "../adapters/source.ts";
import { childSignal } from "../support/cancellation.ts";
import type { Span } from "../support/spans.ts";
import type { ChainView } from "./chain-view.ts";
import type { Range } from "./read-range.ts";

const SLOW_READ_MS = 40;

export interface ReadPlan<Record> {
  from: number;
  view: ChainView;
  maxRanges: number;
  source: Pick<Source<Record>, "reach" | "rangesAhead" | "repeats">;
  read(span: Span, signal: AbortSignal): Promise<Range<Record>>;
  signal: AbortSignal;
}

/** Yields ranges towards the confirmed head, in order. It ends early after one that is not as long as planned. */
export async function* readAhead<Record>(plan: ReadPlan<Record>): AsyncGenerator<Range<Record>> {
  const { view, source } = plan;
  const { signal, close } = childSignal(plan.signal);
  const queue: { span: Span; reading: Promise<Range<Record>> }[] = [];
  let { from, maxRanges: left } = plan;

  function fill(depth: number): void {
    while (queue.length < depth && from <= view.confirmed && left-- > 0) {
      const last = from + source.reach() - 1;
      // A range ends with history, which is read faster, and whose records no reorg can put in doubt. Where every
      // record names its block, one range that reaches the confirmed head is faster still.
      const limit =
        from <= view.history && (last < view.confirmed || !source.repeats)
          ? Math.min(view.history, view.confirmed)
          : view.confirmed;
      const span = { from, to: Math.min(limit, last) };
      const reading = plan.read(span, signal);
      reading.catch(() => {}); // surfaces when its turn comes
      queue.push({ span, reading });
      from = span.to + 1;
    }
  }

  try {
    fill(1);
    for (let next = queue.shift(); next; next = queue.shift()) {
      const askedAt = performance.now();
      const range = await next.reading;
      if (range.end.number !== next.span.to) return yield range;
      // Records that only wait their turn cost memory and collection time, so busy ranges from a quick node get less of a lead.
      const quick = range.found.length > RECORDS_PER_COMMIT / 8 && performance.now() - askedAt < SLOW_READ_MS;
      fill(quick ? source.rangesAhead / 2 : source.rangesAhead);
      yield range;
      fill(1);
    }
  } finally {
    close();
  }
}
