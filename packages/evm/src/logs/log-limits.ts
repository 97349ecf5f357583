import { LearnedLimit } from "@chain-watcher/core";
import { Semaphore } from "async-mutex";
import type { LogQuery } from "./log-query.ts";

/** geth's cap on one list of a filter, and the usual one. */
export const MAX_FILTER_WIDTH = 1_000;
/** USDC on Base. It stands in for a broad query's density until one has been answered. */
const ASSUMED_LOGS_PER_BLOCK = 7;
/** Well under the usual cap, and about 10 ms of parsing. */
const LOGS_PER_ANSWER = 3_300;
/** Slots for requests in flight. A large answer takes several, which bounds memory. */
const CAPACITY = 32;
const LOGS_PER_SLOT = 1_000;

/** Below this, an answer is taken to be too small to have been cut short. */
export const SMALLEST_SILENT_CAP = 10;

/** After this many whole answers of a round size, and a larger answer, that size is taken to be chance. */
const WHOLE_TO_TRUST = 3;

const isRound = (logs: number) =>
  logs >= 50 && (logs % (logs <= 1000 ? 50 : 500) === 0 || Number.isInteger(Math.log2(logs)));

/** The right to send one query. */
export interface Ticket {
  blocks: number;
  /** Larger than any query that has worked. */
  untried: boolean;
  release(): void;
}

/** What one endpoint has shown it will do for one kind of log query. */
class LogLimits {
  readonly blocks = new LearnedLimit();
  readonly width = new LearnedLimit();
  logsPerBlock: number;
  /** When a query was last answered, by `performance.now()`. */
  answeredAt = Number.NEGATIVE_INFINITY;
  /** Even the smallest query has failed since then, so no size counts as proven. */
  down = false;

  readonly #capacity = new Semaphore(CAPACITY);
  readonly #wholeAnswers = new Map<number, number>();
  #mostLogs = 0;
  #lastCutAt = 0;
  #silentCap = Number.POSITIVE_INFINITY;
  #trial: Promise<void> | undefined;

  constructor(logsPerBlock: number) {
    this.logsPerBlock = logsPerBlock;
  }

  get blocksPerRequest(): number {
    const logsPerAnswer = Math.min(LOGS_PER_ANSWER, this.#silentCap * 0.7);
    return Math.max(1, Math.min(this.blocks.value, Math.floor(logsPerAnswer / this.logsPerBlock)));
  }

  get filterWidth(): number {
    return Math.min(MAX_FILTER_WIDTH, this.width.value);
  }

  /**
   * Waits for room, which goes to the read that began first: reads that all end together leave the line idle.
   * Only one query of an untried size is out at a time, so a cap costs one refusal, not dozens.
   */
  async admit(wanted: number, readBeganAt: number): Promise<Ticket> {
    const size = () => Math.min(wanted, this.blocksPerRequest);
    const untried = () => this.down || size() > this.blocks.proven;
    const weight = Math.min(CAPACITY, Math.max(1, Math.floor((size() * this.logsPerBlock) / LOGS_PER_SLOT)));
    const [, release] = await this.#capacity.acquire(weight, -readBeganAt);
    while (this.#trial && untried()) await this.#trial;
    const blocks = size();
    if (!untried()) return { blocks, untried: false, release };

    let endTrial = () => {};
    this.#trial = new Promise((resolve) => {
      endTrial = resolve;
    });
    const releaseTrial = () => {
      this.#trial = undefined;
      endTrial();
      release();
    };
    return { blocks, untried: true, release: releaseTrial };
  }

  answered(blocks: number, width: number, logs: number): void {
    this.answeredAt = performance.now();
    this.down = false;
    this.#mostLogs = Math.max(this.#mostLogs, logs);
    if (logs > this.#silentCap) this.#silentCap = Number.POSITIVE_INFINITY;
    this.blocks.accepted(blocks);
    this.width.accepted(width);
    // Quick to rise and slower to fall, since guessing low costs a refusal or a long parse.
    this.logsPerBlock = Math.max(logs / blocks, this.logsPerBlock / 2);
  }

  /** A silent cap can only be at the largest answer so far. Just under a likely one, the node may also have dropped a log. */
  couldBeCap(logs: number): boolean {
    const likely = isRound(this.#mostLogs) || this.#mostLogs === this.#silentCap;
    return logs >= Math.max(SMALLEST_SILENT_CAP, this.#mostLogs * (likely ? 0.9 : 1));
  }

  /** One replica of several may have a cap of its own, so a round size is suspect even after a larger answer. */
  couldBeRoundCap(logs: number): boolean {
    return isRound(logs) && (logs >= this.#mostLogs || (this.#wholeAnswers.get(logs) ?? 0) < WHOLE_TO_TRUST);
  }

  wholeAt(logs: number): void {
    this.#wholeAnswers.set(logs, (this.#wholeAnswers.get(logs) ?? 0) + 1);
  }

  /** An answer of `logs` turned out to be incomplete. Once may be lag; twice at the same size is a cap. */
  cutAt(logs: number): void {
    this.#wholeAnswers.set(logs, Number.NEGATIVE_INFINITY);
    if (logs === this.#lastCutAt) this.#silentCap = logs;
    this.#lastCutAt = logs;
  }
}

/** Broad queries meet other limits than exact ones, so the two are learned apart. */
export const createLogLimits = () => ({ exact: new LogLimits(0), broad: new LogLimits(ASSUMED_LOGS_PER_BLOCK) });

export function limitsOf(
  { logLimits }: { logLimits: ReturnType<typeof createLogLimits> },
  broad: LogQuery["broad"] | boolean,
): LogLimits {
  return broad ? logLimits.broad : logLimits.exact;
}
