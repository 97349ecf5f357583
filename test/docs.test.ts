import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { ROOT } from "./support/process.ts";
import { createProgram } from "./support/typescript.ts";

const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  "CHANGELOG.md",
  ...readdirSync(`${ROOT}docs`).map((name) => `docs/${name}`),
].filter((page) => page.endsWith(".md"));
const read = (page) => readFileSync(join(ROOT, page), "utf8");

test("every TypeScript block compiles", { timeout: 300_000 }, () => {
  const folder = `${ROOT}node_modules/.cache/docs`;
  mkdirSync(folder, { recursive: true });
  const files = PAGES.flatMap((page) =>
    [...read(page).matchAll(/^```ts\n(.*?)^```/gms)].map(([, code], index) => {
      const file = join(folder, `${page.replace("/", "-")}.${index + 1}.mts`);
      writeFileSync(file, code);
      return file;
    }),
  );
  const program = createProgram(files);
  const problems = files.flatMap((file) =>
    ts
      .getPreEmitDiagnostics(program, program.getSourceFile(file))
      .map(({ messageText }) => `${file}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`),
  );
  expect(files.length).toBeGreaterThan(5);
  expect(problems).toEqual([]);
});

const anchorsOf = (text) =>
  [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replaceAll(/[^\w\- ]/g, "")
      .replaceAll(" ", "-"),
  );

test.for(PAGES)("every link in %s leads somewhere", (page) => {
  const links = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)];
  const broken = links.filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(read(target)).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
