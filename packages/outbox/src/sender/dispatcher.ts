import type { Queue, Settlement } from "../driver.ts";
import { type MessageRow, messageIdOf, State } from "../message-row.ts";
import { renderBody } from "../render.ts";
import type { Attempt, Channel } from "./channel.ts";
import type { RetryPolicy } from "./retry-policy.ts";

/** How often the queue is asked anyway, to see what other processes have added. */
const IDLE_POLL_MS = 250;
/** Results wait this long for others, so that one write records many. */
const GROUP_COMMIT_MS = 10;
/** While the receiver is fast, messages are claimed ahead: as many as it finished in this long. */
const LOOKAHEAD_MS = 100;
const MIN_LOOKAHEAD = 64;
const MAX_LOOKAHEAD = 1_024;
/** A message that was claimed ahead and has waited this long goes back: another process may have orphaned it. */
const MAX_WAIT_MS = 250;

export interface DispatcherParts {
  channel: Channel;
  policy: RetryPolicy;
  concurrency: number;
  onSettled(eventId: string, settlement: Settlement, attempt: Attempt): void;
  /** Asks for `step` to be called soon. */
  wake(): void;
}

/** Keeps the channel full from the queue, and the queue told of the results, with as few writes as it can. */
export class Dispatcher {
  inFlight = 0;
  /** Set once no more may be sent. */
  closing = false;

  readonly #parts: DispatcherParts;
  #ready: MessageRow[] = [];
  #readySince = 0;
  #settlements: Settlement[] = [];
  #exchangedAt = 0;
  /** When the queue may next have something to claim. */
  #claimAt = 0;
  #notices = 0;
  #holds = 0;
  #pace = { since: 0, finished: 0, lookahead: 0 };

  constructor(parts: DispatcherParts) {
    this.#parts = parts;
  }

  /** Nothing is under way, and nothing can be sent right now. */
  get idle(): boolean {
    const waiting = Math.max(this.#claimAt, this.#parts.policy.probeAt ?? 0) > performance.now();
    return waiting && this.inFlight + this.#ready.length + this.#settlements.length === 0;
  }

  notice(change: "due" | "held"): void {
    this.#claimAt = 0;
    this.#notices++;
    if (change === "held") {
      this.#holds++;
      this.giveBack();
    }
    this.#parts.wake();
  }

  /** Returns the messages that were claimed but not sent. */
  giveBack(): void {
    for (const { seq, attempts } of this.#ready.splice(0))
      this.#settlements.push({ seq, attempts, state: State.pending, delayMs: -1 });
    this.#claimAt = 0;
  }

  /** Does what is due, and resolves to how long it can wait unless woken. */
  async step(queue: Queue): Promise<number> {
    const { policy } = this.#parts;
    const stale = performance.now() - this.#readySince > MAX_WAIT_MS;
    if (this.#ready.length > 0 && (stale || policy.probeAt !== undefined)) this.giveBack();
    const limit = this.#room();
    if (limit > 0 || performance.now() >= this.#writeAt()) await this.exchange(queue, limit);

    const mayClaimAt = Math.max(this.#claimAt, policy.probeAt ?? 0);
    return Math.min(this.#writeAt(), this.#hasRoom() ? mayClaimAt : Number.POSITIVE_INFINITY) - performance.now();
  }

  async exchange(queue: Queue, limit: number): Promise<void> {
    const [settled, notices, holds] = [this.#settlements.length, this.#notices, this.#holds];
    const { claimed, nextDueInMs = IDLE_POLL_MS } = await queue.exchange(this.#settlements.slice(), limit);
    const retries = this.#settlements.splice(0, settled).filter(({ state }) => state === State.pending);
    const now = performance.now();
    this.#exchangedAt = now;
    if (claimed.length < limit && notices === this.#notices) this.#claimAt = now + Math.min(nextDueInMs, IDLE_POLL_MS);
    for (const { delayMs } of retries) this.#claimAt = Math.min(this.#claimAt, now + delayMs);
    if (claimed.length === 0) return;

    this.#ready = this.#ready.concat(claimed);
    this.#readySince = now;
    const { policy } = this.#parts;
    if (holds !== this.#holds || (policy.probeAt ?? 0) > now) this.giveBack();
    else if (policy.probeAt === undefined) this.#fill();
    else this.#probe();
  }

  #writeAt(): number {
    return (
      this.#exchangedAt +
      (this.#settlements.length > 0 ? GROUP_COMMIT_MS * (this.#ready.length > 0 ? 5 : 1) : IDLE_POLL_MS)
    );
  }

  #hasRoom(): boolean {
    const { lookahead } = this.#pace;
    return !this.closing && (this.inFlight < this.#parts.concurrency || this.#ready.length < lookahead / 4);
  }

  /** How many messages to claim now. */
  #room(): number {
    const { policy, concurrency } = this.#parts;
    const now = performance.now();
    if (now - this.#pace.since > 2 * LOOKAHEAD_MS) this.#pace = { since: now, finished: 0, lookahead: 0 };
    if (now < Math.max(this.#claimAt, policy.probeAt ?? 0) || !this.#hasRoom()) return 0;
    return policy.probeAt === undefined ? concurrency - this.inFlight + this.#pace.lookahead - this.#ready.length : 1;
  }

  #probe(): void {
    this.#parts.policy.probed();
    const probe = this.#ready.shift();
    if (probe) this.#send(probe);
  }

  #fill(): void {
    const { concurrency, policy } = this.#parts;
    while (this.inFlight < concurrency && policy.probeAt === undefined && !this.closing) {
      const next = this.#ready.shift();
      if (!next) return;
      this.#send(next);
    }
  }

  #send(row: MessageRow): void {
    const { channel, policy, onSettled, wake } = this.#parts;
    const [eventId, sentAt] = [messageIdOf(row), performance.now()];
    this.inFlight++;
    channel.send(eventId, renderBody(row)).then((attempt) => {
      const settlement = policy.judge(row, attempt, sentAt);
      this.inFlight--;
      this.#settlements.push(settlement);
      this.#countFinished();
      onSettled(eventId, settlement, attempt);
      if (performance.now() - this.#readySince <= MAX_WAIT_MS) this.#fill();
      if (this.closing || this.#hasRoom()) wake();
    });
  }

  #countFinished(): void {
    const now = performance.now();
    const finished = ++this.#pace.finished;
    if (now - this.#pace.since < LOOKAHEAD_MS) return;
    // Claiming marks a message as possibly seen, so a slow receiver gets none claimed ahead.
    const fast = finished >= MIN_LOOKAHEAD;
    this.#pace = { since: now, finished: 0, lookahead: fast ? Math.min(finished, MAX_LOOKAHEAD) : 0 };
  }
}
