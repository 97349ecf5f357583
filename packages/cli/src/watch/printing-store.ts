import { abortable, type CheckpointStore, pause } from "@chain-watcher/core";
import type { DatabaseStore } from "@chain-watcher/outbox";
import { write } from "../output/print.ts";
import { shutdown } from "./shutdown.ts";

/** How long a stop waits for a slow reader. */
const GRACE_MS = 3_000;

/** Queues one line of the commit. */
type PrintLine = (line: string) => void;

/**
 * A store whose `tx` prints. A commit's lines go out in one write, and the commit begins only when that write is done:
 * the checkpoint never passes an unwritten line, and a slow reader holds up the scan but no database transaction.
 */
export function printingStore(store: DatabaseStore<unknown>): CheckpointStore<PrintLine> {
  const patience = new AbortController();
  shutdown.signal.addEventListener("abort", () => pause(GRACE_MS).then(() => patience.abort()));

  async function flush(lines: string[]): Promise<void> {
    try {
      await abortable(write(`${lines.join("\n")}\n`, { durable: true }), patience.signal);
    } catch (error) {
      shutdown.abort(error);
      throw error;
    }
  }

  return {
    ...store,
    session(id) {
      const session = store.session(id);
      return {
        ...session,
        async commit(work) {
          const lines: string[] = [];
          const commit = await work((line) => void lines.push(line));
          if (lines.length > 0) await flush(lines);
          await session.commit(async () => commit);
        },
      };
    },
  };
}
