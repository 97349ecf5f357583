import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ROOT, startNode } from "../support/process.ts";
import { createProgram, ENTRY_POINTS } from "../support/typescript.ts";

test("the public exports are as recorded", { timeout: 300_000 }, async () => {
  const program = createProgram(Object.values(ENTRY_POINTS));
  const checker = program.getTypeChecker();
  const lines = Object.entries(ENTRY_POINTS).flatMap(([entry, path]) => {
    const names = checker
      .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(path)))
      .map(({ name }) => name);
    return names.sort().map((name) => `${entry} ${name}\n`);
  });
  await expect(lines.join("")).toMatchFileSnapshot("exports.txt");
});

test.for(Object.entries(ENTRY_POINTS))(
  "the API reference names everything that %s exports at run time",
  async ([, path]) => {
    const reference = readFileSync(`${ROOT}docs/api.md`, "utf8");
    expect(Object.keys(await import(path)).filter((name) => !reference.includes(`\`${name}`))).toEqual([]);
  },
);

test.for([["import('chain-watcher')"], ["require('chain-watcher')"]])(
  "%s loads no database driver or native code",
  async ([load]) => {
    const loaded = "[...Object.keys(require.cache), ...process.report.getReport().sharedObjects]";
    const program = `Promise.resolve(${load}).then(() => console.log(JSON.stringify(${loaded})))`;
    const files = JSON.parse((await startNode(["-e", program]).exited).stdout);
    expect(files.filter((file) => /\.node$|node_modules.(better-sqlite3|pg)\W/.test(file))).toEqual([]);
  },
);
