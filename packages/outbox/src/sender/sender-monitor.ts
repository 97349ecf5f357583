import { type ChainWatcherError, createEmitter, type Emitter, type Logger } from "@chain-watcher/core";
import type { Settlement } from "../driver.ts";
import { State } from "../message-row.ts";
import type { Attempt } from "./channel.ts";

/** What `sender.on()` can listen for. */
export interface SenderEvents {
  delivered: { eventId: string };
  /** An attempt failed, and the message will be tried again. `attempts` counts those spent: an outage spends none. */
  retry: { eventId: string; attempts: number; httpStatus: number | undefined };
  dead: { eventId: string; attempts: number; httpStatus: number | undefined };
  /** The receiver is unavailable: delivery waits, and probes. */
  paused: { httpStatus: number | undefined };
  resumed: undefined;
  /** The store failed. Unless it is `retryable`, the sender has stopped. */
  error: ChainWatcherError;
}

/** Tells the logger and the listeners how deliveries go. */
export class SenderMonitor {
  readonly events: Emitter<SenderEvents>;
  readonly #logger: Logger;
  #paused = false;

  constructor(logger: Logger) {
    this.#logger = logger;
    this.events = createEmitter(logger);
  }

  settled(eventId: string, { state, attempts }: Settlement, { httpStatus }: Attempt, paused: boolean): void {
    if (paused !== this.#paused) this.#announceOutage(paused, httpStatus);
    if (state === State.delivered) {
      this.events.emit("delivered", { eventId });
      return;
    }
    const failure = { eventId, attempts, httpStatus };
    if (state === State.dead) this.#logger.error?.(failure, "A webhook is dead. Fix the receiver, then requeue it.");
    else
      this.#logger.warn?.(
        failure,
        paused ? "The receiver is still unavailable" : "A webhook failed, and will be retried",
      );
    this.events.emit(state === State.dead ? "dead" : "retry", failure);
  }

  failed(error: ChainWatcherError): void {
    this.#logger[error.retryable ? "warn" : "error"]?.({ code: error.code }, error.message);
    this.events.emit("error", error);
  }

  #announceOutage(paused: boolean, httpStatus: number | undefined): void {
    this.#paused = paused;
    if (paused) {
      this.#logger.warn?.({ httpStatus }, "The receiver is unavailable. Delivery is paused, and spends no attempts.");
      this.events.emit("paused", { httpStatus });
    } else {
      this.#logger.info?.({}, "The receiver is back. Delivery has resumed.");
      this.events.emit("resumed", undefined);
    }
  }
}
