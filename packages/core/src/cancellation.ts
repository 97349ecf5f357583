type Callback = () => void;

// One listener per signal, however many requests wait on it: Node warns past ten.
const callbacksBySignal = new WeakMap<AbortSignal, Set<Callback>>();

/** Calls back once `signal` is aborted, and returns the function that stops listening. */
export function onAbort(signal: AbortSignal | undefined, callback: Callback): Callback {
  if (signal?.aborted) callback();
  if (!signal || signal.aborted) return () => {};
  const callbacks = callbacksBySignal.get(signal) ?? listenTo(signal);
  callbacks.add(callback);
  return () => void callbacks.delete(callback);
}

function listenTo(signal: AbortSignal): Set<Callback> {
  const callbacks = new Set<Callback>();
  callbacksBySignal.set(signal, callbacks);
  signal.addEventListener("abort", () => {
    for (const callback of callbacks) callback();
  });
  return callbacks;
}

/** A signal that aborts with its parent, or on `close()`. Unlike `AbortSignal.any`, it leaves nothing on the parent. */
export function childSignal(parent: AbortSignal | undefined): { signal: AbortSignal; close: Callback } {
  const controller = new AbortController();
  const detach = onAbort(parent, () => controller.abort(parent?.reason));
  return {
    signal: controller.signal,
    close() {
      detach();
      controller.abort();
    },
  };
}

/** Stops waiting for work that cannot itself be cancelled. */
export function abortable<T>(work: PromiseLike<T> | T, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const detach = onAbort(signal, () => reject(signal?.reason));
    Promise.resolve(work).then(resolve, reject).finally(detach);
  });
}
