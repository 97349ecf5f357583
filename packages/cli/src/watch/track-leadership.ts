import type { DatabaseStore } from "@chain-watcher/outbox";

/** The store, and whether its watcher won the right to scan when it last asked. */
export function trackLeadership<Store extends DatabaseStore<unknown>>(store: Store) {
  let leading = false;
  const tracked: Store = {
    ...store,
    session(id: string) {
      const session = store.session(id);
      async function acquire(): Promise<boolean> {
        try {
          leading = await session.acquire();
          return leading;
        } catch (error) {
          leading = false;
          throw error;
        }
      }
      return { ...session, acquire };
    },
  };
  return { store: tracked, isLeading: () => leading };
}
