import { LearnedLimit } from "@chain-watcher/core";
import { Semaphore } from "async-mutex";
import type { Endpoint } from "../rpc/endpoint.ts";
import type { LogQuery } from "./log-query.ts";

/** geth's cap on one list of a filter, and the usual one. */
export const MAX_FILTER_WIDTH = 1_000;
/** USDC on Base. It stands in for a broad query's density until one has been answered. */
const ASSUMED_LOGS_PER_BLOCK = 7;
/** Half the usual cap, and about 20 ms of parsing. */
const LOGS_PER_ANSWER = 5_300;
/** In flight at once: this many requests, or this many thousand expected logs. */
const CAPACITY = 32;

/** The right to send one query. */
export interface Ticket {
  blocks: number;
  /** Larger than any query that has worked. */
  untried: boolean;
  release(): void;
}

/** What one endpoint has shown it will do for one kind of log query. */
export class LogLimits {
  readonly blocks = new LearnedLimit();
  readonly width = new LearnedLimit();
  logsPerBlock: number;

  readonly #capacity = new Semaphore(CAPACITY);
  #logsPerAnswer = LOGS_PER_ANSWER;
  #trial: Promise<void> | undefined;

  constructor(logsPerBlock: number) {
    this.logsPerBlock = logsPerBlock;
  }

  get blocksPerRequest(): number {
    return Math.max(1, Math.min(this.blocks.value, Math.floor(this.#logsPerAnswer / this.logsPerBlock)));
  }

  get filterWidth(): number {
    return Math.min(MAX_FILTER_WIDTH, this.width.value);
  }

  /** Waits for room. Only one query of an untried size is out at a time, so a cap costs one refusal, not dozens. */
  async admit(wanted: number): Promise<Ticket> {
    const size = () => Math.min(wanted, this.blocksPerRequest);
    const weight = Math.min(CAPACITY, Math.max(1, Math.floor((size() * this.logsPerBlock) / 1000)));
    const [, release] = await this.#capacity.acquire(weight);
    while (this.#trial && size() > this.blocks.proven) await this.#trial;
    const blocks = size();
    if (blocks <= this.blocks.proven) return { blocks, untried: false, release };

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
    this.blocks.accepted(blocks);
    this.width.accepted(width);
    // Quick to rise and slower to fall, since guessing low costs a refusal or a long parse.
    this.logsPerBlock = Math.max(logs / blocks, this.logsPerBlock / 2);
  }

  /** The endpoint cut an answer off at `logs` without saying so. */
  cappedAt(logs: number): void {
    this.#logsPerAnswer = Math.min(this.#logsPerAnswer, Math.floor(logs * 0.7) + 1);
  }
}

const learned = new WeakMap<Endpoint, { exact: LogLimits; broad: LogLimits }>();

export function limitsOf(endpoint: Endpoint, broad: LogQuery["broad"] | boolean): LogLimits {
  const limits = learned.get(endpoint) ?? { exact: new LogLimits(0), broad: new LogLimits(ASSUMED_LOGS_PER_BLOCK) };
  learned.set(endpoint, limits);
  return broad ? limits.broad : limits.exact;
}
