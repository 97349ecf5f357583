/** Calls that stand for what the operating system or a lease's expiry does after a crash. */
const CLEAN_UP = new Set(["release", "close"]);

/**
 * A process that can die before or after any call that leaves it. Once dead, it can reach nothing,
 * so whatever its leftover promises do has no effect.
 */
export function createMortal(shouldCrash, io) {
  const mortal = { alive: true, guard, guardAll };

  function checkpoint() {
    if (mortal.alive && shouldCrash()) mortal.alive = false;
    if (!mortal.alive) throw new Error("crashed");
  }

  /** For calls that are not I/O: the handlers, the receiver and the provider. */
  function guard(call) {
    return async (...args) => {
      checkpoint();
      const result = await call(...args);
      checkpoint();
      return result;
    };
  }

  /** For a store's methods. While one is outstanding, virtual time waits. */
  function guardAll(methods) {
    const guarded = Object.entries(methods).map(([name, method]) => {
      const counted = async (...args) => {
        io.outstanding++;
        try {
          return await method(...args);
        } finally {
          io.outstanding--;
        }
      };
      return [name, CLEAN_UP.has(name) ? counted : guard(counted)];
    });
    return Object.fromEntries(guarded);
  }

  return mortal;
}
