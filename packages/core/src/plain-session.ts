import { parseCheckpoint, type RememberedEvent } from "./checkpoint.ts";
import type { CheckpointStore, StoreSession } from "./store.ts";

/** Lets a `{ load, save }` store act as a session, by keeping the remembered events inside the checkpoint. */
export function plainSession(store: CheckpointStore<unknown>, id: string): StoreSession<undefined> {
  let saved: RememberedEvent[] = [];
  return {
    acquire: () => true,
    release() {},
    async load() {
      const stored = parseCheckpoint(await store.load(id));
      saved = stored?.events ?? [];
      delete stored?.events;
      return stored;
    },
    loadEvents: () => saved,
    async commit(work) {
      const { checkpoint, remember, forget } = await work(undefined);
      const outdated = new Set([...forget, ...remember.map((event) => event.id)]);
      const events = [...saved.filter((event) => !outdated.has(event.id)), ...remember];
      await store.save(id, { ...checkpoint, events });
      saved = events;
    },
  };
}
