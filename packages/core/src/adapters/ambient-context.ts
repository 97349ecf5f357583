import type { ScanContext } from "./scan.ts";

// A wrapper may call a built-in scan with nothing but a range, so the context goes round it.

/** The part of Node's `AsyncLocalStorage` that is used. */
interface ContextStorage {
  run<T>(context: ScanContext, task: () => T): T;
  getStore(): ScanContext | undefined;
}

/** Made on demand, since on Node 20 it slows all of the host's promises a little. */
let storage: ContextStorage | undefined;

/** Returns a function that gives the context of the user's scan that it is called from, if any. */
export function ambientContext(Storage: new () => ContextStorage): () => ScanContext | undefined {
  storage ??= new Storage();
  return () => storage?.getStore();
}

export const inContext = <T>(context: ScanContext, scan: () => T): T => (storage ? storage.run(context, scan) : scan());
