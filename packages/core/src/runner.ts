import { createChainViewer } from "./chain-view.ts";
import { ChainWatcherError, guarded, hasCode, wrapError } from "./errors.ts";
import { createTipFollower } from "./follow-tip.ts";
import { adoptCheckpoint, learnIdentity } from "./identity.ts";
import { LookBack } from "./look-back.ts";
import type { Loop } from "./loop.ts";
import { createMutex } from "./mutex.ts";
import { rewindByHand } from "./rewind.ts";
import { backoffMs } from "./timing.ts";

const FIRST_RETRY_MS = 1_000;
const STALL_CHECK_MS = 1_000;
const RETRY_GROWTH_LIMIT = 60;

export type PollResult = "standby" | "behind" | "caught-up";

/** Runs the steps of one watcher so that no two of them commit at once, and reports how they end. */
export class Runner<Record, Tx> {
  readonly lookBack: LookBack<Record, Tx>;
  /** Consecutive failed polls. */
  failures = 0;

  readonly #loop: Loop<Record, Tx>;
  readonly #mutex = createMutex();
  readonly #look: ReturnType<typeof createChainViewer>;
  readonly #followTip: ReturnType<typeof createTipFollower>;
  #identity: { [setting: string]: string } | undefined;
  #holders = 0;

  constructor(loop: Loop<Record, Tx>) {
    this.#loop = loop;
    this.#look = createChainViewer(loop.reader, loop.settings);
    this.#followTip = createTipFollower(loop);
    this.lookBack = new LookBack(loop, (task, signal) => this.#asLeader(task, signal), this.retryDelayMs);
  }

  readonly retryDelayMs = (failures: number): number => {
    const firstMs = Math.min(FIRST_RETRY_MS, this.#loop.settings.pollIntervalMs);
    return backoffMs(failures, firstMs, firstMs * RETRY_GROWTH_LIMIT);
  };

  get knowsStart(): boolean {
    return typeof this.#loop.settings.startBlock === "number" || this.#loop.ledger.stored !== undefined;
  }

  /** Keeps the store's lock, once taken, until `task` and all other holders have finished. */
  async holding<T>(task: () => Promise<T>): Promise<T> {
    const { ledger, monitor } = this.#loop;
    if (this.#holders++ === 0) {
      monitor.phase = "running";
      monitor.advanced();
    }
    // On a timer, since a handler or a provider that hangs never ends its poll.
    const watchdog = setInterval(() => monitor.reportStall(), STALL_CHECK_MS);
    try {
      return await task();
    } finally {
      clearInterval(watchdog);
      await this.#mutex(async () => {
        if (--this.#holders > 0) return;
        if (monitor.phase !== "halted") monitor.phase = "stopped";
        await ledger.release().catch((error) => monitor.failed(error, false));
      });
    }
  }

  /** Looks at the chain and commits up to `maxRanges` ranges. `fresh` trusts nothing from earlier polls. */
  poll(maxRanges: number, fresh: boolean, signal: AbortSignal): Promise<PollResult> {
    return this.#mutex(async () => {
      const { monitor } = this.#loop;
      try {
        signal.throwIfAborted();
        const result = await this.#poll(maxRanges, fresh, signal);
        monitor.phase = result === "standby" ? "standby" : "running";
        this.failures = 0;
        return result;
      } catch (cause) {
        signal.throwIfAborted();
        const error = wrapError(cause, "SCAN_FAILED", "The poll failed");
        monitor.phase = error.retryable ? "retrying" : "halted";
        if (!hasCode(error, "RANGE_TOO_LARGE")) monitor.failed(error, !error.retryable);
        this.failures++;
        throw error;
      }
    });
  }

  /** For work that only the scanning process may do. */
  prepareAsLeader(signal: AbortSignal): Promise<void> {
    return this.#asLeader(async () => void (await this.#prepare(true, signal)), signal, "ALREADY_RUNNING");
  }

  rewind(block: number, signal: AbortSignal): Promise<void> {
    return this.#asLeader(
      async () => {
        await this.#prepare(true, signal);
        await rewindByHand(this.#loop, block, signal);
      },
      signal,
      "ALREADY_RUNNING",
    );
  }

  /** Whether the leader's cursor has reached the head as a standby saw it when last `fresh`. */
  async leaderCaughtUp(fresh: boolean, signal: AbortSignal): Promise<boolean> {
    const { ledger, monitor } = this.#loop;
    if (fresh) monitor.view = undefined;
    monitor.view ??= await this.#look(signal, true);
    return (ledger.stored?.blockNumber ?? -1) >= monitor.view.confirmed;
  }

  async #poll(maxRanges: number, fresh: boolean, signal: AbortSignal): Promise<PollResult> {
    const { adapters, ledger, monitor } = this.#loop;
    const wasStandby = monitor.phase === "standby";
    if (!(await ledger.acquire())) return "standby";
    if (wasStandby) monitor.advanced();

    const view = await this.#prepare(fresh || wasStandby, signal);
    const wary = fresh || wasStandby || this.failures > 0 || !adapters.scan.repeatable;
    const pass = { view, maxRanges, wary, signal };
    // A rewind reads no range, so the replay starts in the same poll.
    if ((await this.#followTip(pass)) === "rewound" && (await this.#followTip(pass)) === "rewound") return "behind";
    return ledger.checkpoint.blockNumber >= view.confirmed ? "caught-up" : "behind";
  }

  async #prepare(fresh: boolean, signal: AbortSignal) {
    const loop = this.#loop;
    const identifying = this.#identity ?? learnIdentity(loop, signal);
    const looking = this.#look(signal, fresh);
    looking.catch(() => {}); // a wrong chain is the more useful error
    this.#identity = await identifying;
    const view = await looking;
    await adoptCheckpoint(loop, this.#identity, view.confirmed);
    loop.monitor.looked(view);
    // After the head is known: an address added from here on can only be paid in blocks beyond it.
    await guarded("STORE_FAILED", "Updating the scan's filter failed", () => loop.adapters.scan.repeatable?.sync?.());
    this.lookBack.adoptBackfills();
    return view;
  }

  #asLeader(
    task: () => Promise<void>,
    signal: AbortSignal,
    otherwise: "LEASE_LOST" | "ALREADY_RUNNING" = "LEASE_LOST",
  ): Promise<void> {
    return this.#mutex(async () => {
      signal.throwIfAborted();
      if (await this.#loop.ledger.acquire()) return task();
      throw new ChainWatcherError(otherwise, `Another replica is scanning as "${this.#loop.settings.id}".`);
    });
  }
}
