import { readdirSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import * as esbuild from "esbuild";
import { build } from "tsup";

const examples = readdirSync("examples").filter((name) => /(?<!\.test)\.ts$/.test(name));

/** So that a bundled file still finds those beside its source. */
const ownUrls = {
  name: "own-urls",
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replaceAll("import.meta.url", JSON.stringify(pathToFileURL(path))),
      loader: "ts",
    }));
  },
};

/**
 * Tests that start the CLI or an example run the build, so it must match the sources. Types are left as they are.
 * The scripts are bundled once, since a loader would triple the cost of each start.
 */
export default async function setup() {
  await build({ env: { TYPES: "no" }, silent: true });
  await esbuild.build({
    entryPoints: [...examples.map((name) => `examples/${name}`), "test/postgres/replica.ts"],
    outdir: ".cache/scripts",
    bundle: true,
    packages: "external",
    format: "esm",
    platform: "node",
    plugins: [ownUrls],
  });
}
