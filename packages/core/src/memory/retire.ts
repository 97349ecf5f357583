import type { Source } from "../adapters/source.ts";
import type { Found } from "../records/describe-records.ts";
import { isLogId } from "../records/event-id.ts";
import { withForgotten } from "./checkpoint.ts";
import type { RememberedEvent } from "./event.ts";
import { addLines } from "./kept-ids.ts";
import type { Draft, Ledger } from "./ledger.ts";

// What is left of an event once nothing can change it: its id, unless a later read is sure to come up with the same.

type Store = Pick<Ledger<unknown>, "recalls" | "checkpoint">;

export interface Counting {
  source: Pick<Source<unknown>, "repeats">;
  derivesIds: boolean;
}

/** Whether a record's id ends in a count that other siblings would shift. A repeatable scan has a log's twins all or none. */
export const isCounted = ({ source, derivesIds }: Counting, { record, id }: Found<unknown>): boolean =>
  derivesIds && Object(record).eventId === undefined && !(source.repeats && isLogId(id));

const inState =
  (state: RememberedEvent["state"]) =>
  ({ memo: _memo, parties: _parties, ...event }: RememberedEvent): RememberedEvent => ({ ...event, state });

/** A database store keeps these events for good. Any other has lines for them in its checkpoint. */
export function keepIds({ recalls, checkpoint: before }: Store, events: RememberedEvent[]) {
  const checkpoint = events.some(({ id }) => !isLogId(id)) ? { ...before, countsIds: true } : before;
  if (recalls || events.length === 0) return { checkpoint, remember: events.map(inState("kept")), forget: [] };
  const { lines, droppedThrough } = addLines(checkpoint.keptIds ?? [], events);
  const forget = events.map(({ id }) => id);
  return { checkpoint: { ...withForgotten(checkpoint, droppedThrough), keptIds: lines }, remember: [], forget };
}

/** The commit that takes final, verified events out of the working memory. */
export function retire(store: Store, events: RememberedEvent[]): Draft {
  // Checkpoint format 1 has no marks to know a record by, and lines cannot be looked up as another kind of scan needs.
  const isLost = ({ subject, blockNumber, counted }: RememberedEvent) =>
    subject === undefined || (blockNumber <= (store.checkpoint.otherKindThrough ?? -1) && !(counted && store.recalls));
  const isKept = (event: RememberedEvent) => event.counted && !isLost(event);
  const { checkpoint, remember, forget } = keepIds(store, events.filter(isKept));
  const others = events.filter((event) => !isKept(event));
  return {
    checkpoint: withForgotten(checkpoint, Math.max(-1, ...others.filter(isLost).map(({ blockNumber }) => blockNumber))),
    remember: [...remember, ...others.filter(({ revision }) => revision).map(inState("past"))],
    forget: [...forget, ...others.filter(({ revision }) => !revision).map(({ id }) => id)],
  };
}
