/** Calls that stand for what the operating system or a lease's expiry does after a crash. */
const CLEAN_UP = new Set(["release", "close"]);
/** Calls that stay inside the process. */
const LOCAL = new Set(["enqueue", "enqueueFinal", "onAdd", "subscribe"]);
/** Calls that only make an object, whose own methods reach the store. */
const FACTORIES = new Set(["session", "addressBook", "notes"]);
const ITERATORS = new Set(["transfers", "recall", "changesSince"]);

/**
 * A process that can die before or after any call that leaves it. Once dead, it can reach nothing,
 * so whatever its leftover promises do has no effect.
 */
export function createMortal(shouldCrash, io) {
  const mortal = { alive: true, guard, guardStore };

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

  /** While a store's call is outstanding, virtual time waits, unless that call is itself waiting for the watcher. */
  async function counted(change, task) {
    io.outstanding += change;
    try {
      return await task();
    } finally {
      io.outstanding -= change;
    }
  }

  function guardMethod(name, method) {
    if (LOCAL.has(name)) return method;
    if (FACTORIES.has(name)) return (...args) => guardStore(method(...args));
    if (CLEAN_UP.has(name)) return (...args) => counted(1, () => method(...args));
    if (name === "commit") return guard((work) => counted(1, () => method((tx) => counted(-1, () => work(tx)))));
    if (name === "openQueue") return guard(async () => guardStore(await counted(1, method)));
    if (!ITERATORS.has(name)) return guard((...args) => counted(1, () => method(...args)));
    return async function* (...args) {
      const pages = method(...args)[Symbol.asyncIterator]();
      const next = guard(() => counted(1, () => pages.next()));
      for (let page = await next(); !page.done; page = await next()) yield page.value;
    };
  }

  function guardStore(store) {
    const members = Object.entries(store).map(([name, member]) => {
      return [
        name,
        typeof member === "function"
          ? guardMethod(name, member)
          : Object(member) === member
            ? guardStore(member)
            : member,
      ];
    });
    return Object.fromEntries(members);
  }

  return mortal;
}
