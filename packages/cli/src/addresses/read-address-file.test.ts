import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { testAddress } from "chain-watcher/testing";
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { getAddress } from "viem/utils";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../../test/support/scratch.ts";
import { readAddressFile } from "./read-address-file.ts";

const [A, B] = [testAddress("a"), testAddress("b")];
const HASH = `0x${"ab".repeat(32)}`;
const mistyped = getAddress(B).replace(/[A-F]/, (letter) => letter.toLowerCase());

function read(content, columns = {}) {
  const path = join(scratchFolder(), "addresses.csv");
  writeFileSync(path, content);
  return readAddressFile(path, columns);
}

test.each([
  ["one per line", `${A}\n${B}`],
  ["a BOM, blank rows and mixed line ends", `\ufeff${A}\r\n\r\n  ${B} \r\n\n`],
  ["UTF-16 from a spreadsheet", Buffer.from(`\ufeffname\taddress\r\nZoë\t${A}\r\nBo\t${B}\r\n`, "utf16le")],
  ["duplicates in any letter case", `${A}\n${getAddress(A)}\n${B.toUpperCase()}\n${B}`],
  [
    "a title with commas, over semicolons",
    `Wallets, all, 2026\n\nname;wallet;sum\nDoe, J;${A};1,5\n;;\nRoe;${B};2\nTotal;;3,5`,
  ],
  ["transaction hashes in another column", `tx,to\n${HASH},${A}\n${HASH},${B}`],
  ["comments", `# tills\n${A}\n# ${testAddress("retired")}\n${B}`],
  ["order numbers that begin with #", `#,address\n#1001,${A}\n#1002,${B}`],
  ["a repeated heading", `id|address\n1|${A}\nid|address\n2|${B}`],
])("reads %s", async (_, content) => {
  expect(await read(content)).toEqual([A, B]);
});

test.each([
  ["a wrong checksum", `${A}\n\n${mistyped}`, /^Line 3: .* wrong checksum/],
  ["a truncated address", `address\n${A}\n${B.slice(0, -1)}`, /^Line 3: .* 39 hex digits/],
  ["a truncated first address", `${A.slice(0, -2)}\n${B}`, /^Line 1: .* 38 hex digits/],
  ["a first address without 0x", `id,address\n1,${A.slice(2)}\n2,${B}`, /^Line 2: /],
  ["an address that became a number", `address\n1.23E+47\n${B}`, /^Line 2: .* by a spreadsheet/],
  ["only a damaged address", `id,address\n1,${A.slice(0, 10)}…`, /^Line 2: /],
  ["two candidate columns", `from,to\n${A},${B}`, /^Line 2: columns 1 and 2 .*--column/],
  ["a shifted row", `id,address\n1,${A}\n${B}`, /^Line 3: /],
  ["two labels for one address", `address,label\n${A},x\n${A},y`, /^Line 3: .* another label/],
  ["a label in another encoding", Buffer.from(`address,label\n${A},Zoë`, "latin1"), /^Line 2: the label is not UTF-8/],
  ["a stray quote that swallows a row", `${A},"Bo\n${B},Al"`, /^Line 2: a quotation mark/],
  ["a quote that is never closed", `${A},x\n${B},"Bo`, /^Line 2: a quotation mark/],
  ["no address", "address,label\n", /no address/],
])("refuses %s", async (_, content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});

test("takes columns by name or number", async () => {
  const content = `Order,From,To\n7,${A},${B}`;
  expect(await read(content, { address: "to", label: "1" })).toEqual([{ address: B, label: "7" }]);
  await expect(read(content, { address: "wallet" })).rejects.toThrow('named "wallet"');
});

test("never quotes a private key, and stops after ten problems", async () => {
  const error = await read(`${A}\n${`${HASH}\n`.repeat(50)}`).catch((thrown) => thrown);
  expect(error.message.split("\n")).toHaveLength(11);
  expect(error.message).not.toContain("abababab");
});

test("reads back any export, whatever its labels hold", async () => {
  const label = fc.string({ unit: fc.constantFrom(...'a ,;|\t"#é\n'), maxLength: 12 }).map((text) => `x${text}y`);
  const layout = fc.record({
    delimiter: fc.constantFrom(",", ";", "\t", "|"),
    quoted: fc.boolean(),
    bom: fc.boolean(),
  });
  const property = fc.asyncProperty(fc.array(label, { minLength: 1 }), layout, async (labels, options) => {
    const entries = labels.map((text, index) => ({ label: text, address: testAddress(`deposit ${index}`) }));
    expect(await read(stringify(entries, { ...options, header: true }))).toEqual(entries);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});
