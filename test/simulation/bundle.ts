import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "esbuild";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Loads the simulation as one bundle, which runs faster than through a loader. A `mutation` edits the source first. */
export async function loadSimulation(name, mutation) {
  const outfile = join(ROOT, "node_modules/.cache/simulation", `${name.replaceAll(/\W+/g, "-")}.mjs`);
  const sources = {
    name: "sources",
    setup(bundler) {
      bundler.onResolve({ filter: /^[\w@]/ }, ({ path }) => {
        // The workspace's own names resolve to sources. Only the published one resolves to the build.
        if (!path.startsWith("chain-watcher")) return { external: !path.startsWith("@chain-watcher/") };
        return { path: join(ROOT, "packages", path.split("/")[1] ?? "main", "src/index.ts") };
      });
      bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
        const edit = [mutation, mutation?.backedBy].find((each) => each && path === join(ROOT, "packages", each.file));
        if (!edit) return undefined;
        const source = readFileSync(path, "utf8");
        assert.ok(source.includes(edit.find), `${edit.file} no longer contains: ${edit.find}`);
        return { contents: source.replace(edit.find, edit.replace), loader: "ts" };
      });
    },
  };
  const entryPoints = [join(ROOT, "test/simulation/on-sqlite.ts")];
  await build({
    entryPoints,
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    logLevel: "error",
    plugins: [sources],
  });
  return pathToFileURL(outfile).href;
}
