import type { Span } from "@chain-watcher/core";
import { mergeLogs } from "./merge-logs.ts";
import type { Log } from "./parse-logs.ts";

/** Keeps memory bounded when a long range, sized on quiet blocks, runs into busy ones. */
const MAX_HELD_LOGS = 40_000;

/** The answers that one read has had so far. When they hold too many logs, the read's end moves back. */
export class HeldLogs {
  /** The last block that is still wanted. It never falls below the first. */
  through: number;

  readonly #from: number;
  #answers: Log[][] = [];
  #count = 0;

  constructor({ from, to }: Span) {
    this.#from = from;
    this.through = to;
  }

  add(answer: Log[]): void {
    this.#keep(answer);
    if (this.#count <= MAX_HELD_LOGS || this.through === this.#from) return;
    const answers = this.#answers;
    const blocks = Float64Array.from(answers.flat(), (log) => log.blockNumber).sort();
    this.through = Math.max(this.#from, (blocks[MAX_HELD_LOGS] as number) - 1);
    this.#answers = [];
    this.#count = 0;
    for (const held of answers) this.#keep(held);
  }

  /** Gives them up, in chain order, each once. */
  take(): Log[] {
    return mergeLogs(this.#answers.splice(0));
  }

  #keep(answer: Log[]): void {
    const wanted = answer.filter((log) => log.blockNumber <= this.through);
    if (wanted.length > 0) this.#answers.push(wanted);
    this.#count += wanted.length;
  }
}
