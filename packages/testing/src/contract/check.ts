import type { MaybePromise } from "@chain-watcher/core";

/**
 * One rule that a store must keep. `run` opens an empty store, and rejects if the rule is broken.
 *
 * @example
 * for (const { name, run } of checkpointStoreContract(openMyStore)) test(name, run);
 */
export interface ContractCheck {
  name: string;
  run(): Promise<void>;
}

/** Registers something to undo when the check ends, however it ends. */
export type Defer = (cleanUp: () => unknown) => void;

/** Opens an empty store for one check. */
export type Open<Subject> = (defer: Defer) => MaybePromise<Subject>;

export type Rules<Subject> = Record<string, (subject: Subject, defer: Defer) => Promise<void>>;

export function toChecks<Subject>(open: Open<Subject>, rules: Rules<Subject>): ContractCheck[] {
  return Object.entries(rules).map(([name, rule]) => ({
    name,
    async run() {
      const cleanUps: (() => unknown)[] = [];
      const defer: Defer = (cleanUp) => void cleanUps.unshift(cleanUp);
      try {
        await rule(await open(defer), defer);
      } finally {
        for (const cleanUp of cleanUps) await cleanUp();
      }
    },
  }));
}

export async function collect<T>(items: AsyncIterable<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}
