import { sqliteCheckpointStore } from "chain-watcher/sqlite";
import { expect, onTestFinished, test, vi } from "vitest";
import { createStatusPublisher, HEARTBEAT_MS, readStatusNote } from "./status-note.ts";

test("publishes a change at once, and an unchanged status as a heartbeat", async () => {
  const store = sqliteCheckpointStore({ path: ":memory:" });
  onTestFinished(() => vi.useRealTimers() && store.close());
  const notes = store.notes("usdc");
  const publish = createStatusPublisher(notes);
  async function publishedAt(now, state) {
    vi.setSystemTime(now);
    await publish({ state });
    return Date.parse((await readStatusNote(notes)).at);
  }

  expect(await publishedAt(1, "following")).toBe(1);
  expect(await publishedAt(2, "following")).toBe(1);
  expect(await publishedAt(3, "retrying")).toBe(3);
  expect(await publishedAt(3 + HEARTBEAT_MS, "retrying")).toBe(3 + HEARTBEAT_MS);
});
