import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

/** What a scenario measured, by column. */
export type Figures = Record<string, number>;

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export const CLI = here("../../../dist/cli.js");

/** Runs `jobs/<name>.ts` against the build, in a plain Node process of its own, so that its time and memory are its own. */
export async function runJob(name: string, input: object): Promise<Figures> {
  const outfile = here(`../dist/${name}.js`);
  await build({
    entryPoints: [here(`jobs/${name}.ts`)],
    outfile,
    bundle: true,
    packages: "external",
    format: "esm",
    platform: "node",
  });
  const child = fork(outfile, { execArgv: ["--expose-gc"] });
  const exited = once(child, "exit");
  child.send(input);
  const [figures] = await Promise.race([
    once(child, "message"),
    exited.then(() => Promise.reject(new Error(`${name} failed`))),
  ]);
  child.kill();
  await exited;
  return figures;
}

export async function inScratchFolder<T>(task: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "chain-watcher-bench-"));
  return task(folder).finally(() => rmSync(folder, { recursive: true, force: true }));
}

export async function secondsOf(task: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await task();
  return (performance.now() - startedAt) / 1000;
}
