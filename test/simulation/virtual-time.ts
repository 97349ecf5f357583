/**
 * Runs `task` on a clock that jumps to the next timer whenever nothing else is left to do.
 * `isWaiting` says when real I/O is outstanding, during which time stands still.
 */
export async function inVirtualTime(random, isWaiting, task) {
  const real = { setTimeout, clearTimeout, dateNow: Date.now, random: Math.random };
  const timers = new Set();
  const epoch = Date.now();
  let now = 1;

  globalThis.setTimeout = (callback, ms = 0, ...args) => {
    const timer = {
      at: now + Math.max(1, Math.ceil(ms)),
      fire: () => callback(...args),
      ref: () => timer,
      unref: () => timer,
    };
    timers.add(timer);
    return timer;
  };
  globalThis.clearTimeout = (timer) => timers.delete(timer) || real.clearTimeout(timer);
  Date.now = () => epoch + now;
  performance.now = () => now;
  Math.random = random.next;

  let finished = false;
  const result = task().finally(() => {
    finished = true;
  });
  result.catch(() => {});
  try {
    while (!finished) {
      await new Promise(setImmediate);
      await new Promise(setImmediate);
      if (finished || isWaiting() || timers.size === 0) continue;
      const next = [...timers].reduce((a, b) => (b.at < a.at ? b : a));
      timers.delete(next);
      now = next.at;
      next.fire();
    }
    return await result;
  } finally {
    Object.assign(globalThis, { setTimeout: real.setTimeout, clearTimeout: real.clearTimeout });
    Date.now = real.dateNow;
    Math.random = real.random;
    delete performance.now;
  }
}

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
