import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const source = (name: string) => fileURLToPath(new URL(`packages/${name}/src/index.ts`, import.meta.url));

export default defineConfig(({ mode }) => ({
  resolve: {
    // Code under test comes from the sources. Child processes (the CLI, the examples) run the build.
    alias: [
      { find: /^chain-watcher$/, replacement: source("main") },
      { find: "chain-watcher/webhook", replacement: source("outbox").replace("index.ts", "webhook/index.ts") },
      { find: /^@?chain-watcher\/(\w+)$/, replacement: source("$1") },
    ],
  },
  test: {
    include: [mode === "package" ? "test/package/*.check.ts" : "{packages,examples,test}/**/*.test.ts"],
    globalSetup: mode === "package" ? "test/package/pack.ts" : "test/support/build.ts",
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: availableParallelism() + 1, // many tests spend their time waiting for a process
    expect: { poll: { timeout: 30_000, interval: 20 } },
  },
}));
