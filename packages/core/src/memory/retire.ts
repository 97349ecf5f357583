import type { Source } from "../adapters/source.ts";
import { hasCount, isLogId } from "../records/event-id.ts";
import type { Checkpoint } from "./checkpoint.ts";
import type { RememberedEvent } from "./event.ts";
import { addLines } from "./kept-ids.ts";
import type { Draft, Ledger } from "./ledger.ts";

// What is left of an event once nothing can change it: its id, unless a later read is sure to come up with the same.

interface Parts {
  ledger: Pick<Ledger<unknown>, "recalls">;
  source: Pick<Source<unknown>, "repeats">;
  derivesIds: boolean;
}

/** A repeatable scan's answer changes only with its filter, which takes a log's twins all or none. */
export const countMayShift = ({ source, derivesIds }: Omit<Parts, "ledger">, id: string): boolean =>
  derivesIds && (!source.repeats || (!isLogId(id) && hasCount(id)));

const inState =
  (state: RememberedEvent["state"]) =>
  ({ memo: _memo, ...event }: RememberedEvent): RememberedEvent => ({ ...event, state });

const withForgotten = (checkpoint: Checkpoint, block: number): Checkpoint =>
  block > (checkpoint.forgottenThrough ?? -1) ? { ...checkpoint, forgottenThrough: block } : checkpoint;

/** A database store keeps these events for good. Any other has lines for them in its checkpoint. */
export function keepIds({ ledger }: Pick<Parts, "ledger">, checkpoint: Checkpoint, events: RememberedEvent[]) {
  if (ledger.recalls || events.length === 0) return { checkpoint, remember: events.map(inState("kept")) };
  const { lines, droppedThrough } = addLines(checkpoint.keptIds ?? [], events);
  return { checkpoint: { ...withForgotten(checkpoint, droppedThrough), keptIds: lines }, remember: [] };
}

/** Whether a record could be matched with it. One from checkpoint format 1 has no marks. */
function isWorthKeeping(parts: Parts, { otherKindThrough = -1 }: Checkpoint, event: RememberedEvent): boolean {
  // A line is found by its id's stem, whereas another kind's events are looked up by their blocks.
  const isFindable = parts.ledger.recalls || (hasCount(event.id) && event.blockNumber > otherKindThrough);
  return isFindable && event.subject !== undefined && countMayShift(parts, event.id);
}

/** The commit that takes final, verified events out of the working memory. Those with a revision stay a while. */
export function retire(parts: Parts, checkpoint: Checkpoint, events: RememberedEvent[]): Draft {
  const isKept = (event: RememberedEvent) => isWorthKeeping(parts, checkpoint, event);
  const lost = events.filter((event) => !isKept(event)).map(({ blockNumber }) => blockNumber);
  const kept = keepIds(parts, withForgotten(checkpoint, Math.max(-1, ...lost)), events.filter(isKept));
  const gone = events.filter((event) => !(parts.ledger.recalls && isKept(event)));
  return {
    checkpoint: kept.checkpoint,
    remember: [...kept.remember, ...gone.filter(({ revision }) => revision).map(inState("past"))],
    forget: gone.filter(({ revision }) => !revision).map(({ id }) => id),
  };
}
