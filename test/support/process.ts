import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Starts Node with only the given environment. `exited` resolves to the run, with `code` set. It is killed after the test. */
export function startNode(args, { env = {}, cwd = ROOT } = {}) {
  const child = spawn(process.execPath, args, { cwd, env: { PATH: process.env.PATH, ...env } });
  const run = { child, stdout: "", stderr: "", code: undefined, kill: (signal) => child.kill(signal) };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (chunk) => {
      run[stream] += chunk;
    });
  }
  const exited = once(child, "close").then(([code, signal]) => Object.assign(run, { code: code ?? signal }));
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await exited;
  });
  return Object.assign(run, { exited });
}

/** Starts the built CLI. */
export const startCli = (args, options) => startNode([`${ROOT}dist/cli.js`, ...args], options);

/** Starts a script that `build.ts` has bundled, given relative to the repository. It imports the build as `chain-watcher`. */
export const startScript = (path, args, options) =>
  startNode([`${ROOT}.cache/scripts/${path.replace(/\.ts$/, ".js")}`, ...args], options);

/** Starts a TypeScript file through tsx, as its users do. */
export const startSource = (path, args, options) =>
  startNode(["--import", import.meta.resolve("tsx"), ROOT + path, ...args], options);
