import { readFile, stat } from "node:fs/promises";
import type { AddressInput } from "@chain-watcher/evm";
import { CommandError, ExitCode } from "../exit-code.ts";
import { AddressTable, type ColumnChoice } from "./address-table.ts";
import { forEachRow } from "./for-each-row.ts";

const MAX_MEGABYTES = 1_000;
const MAX_PROBLEMS = 10;

const refuse = (message: string) => new CommandError(ExitCode.usage, message);

async function readBytes(path: string): Promise<Buffer> {
  try {
    if ((await stat(path)).size <= MAX_MEGABYTES * 1e6) return await readFile(path);
  } catch (error) {
    throw refuse(`The address file cannot be read (${(error as NodeJS.ErrnoException).code}). Check its path.`);
  }
  throw refuse(`The address file is larger than ${MAX_MEGABYTES} MB. Remove the columns that are not needed.`);
}

/**
 * Reads one address per line, or a CSV export with other columns.
 *
 * @throws {CommandError} Naming the first few lines at fault.
 */
export async function readAddressFile(path: string, columns: ColumnChoice): Promise<AddressInput[]> {
  const problems: string[] = [];
  const table = new AddressTable(columns, (line, problem) => {
    if (problems.length === MAX_PROBLEMS) throw refuse([...problems, "Later lines have problems too."].join("\n"));
    problems.push(`Line ${line}: ${problem}.`);
  });
  forEachRow(await readBytes(path), (cells, line) => table.addRow(cells, line));
  const addresses = table.finish();
  if (problems.length > 0) throw refuse(problems.join("\n"));
  if (addresses.length === 0) throw refuse("The file holds no address. It must be text or CSV, in UTF-8.");
  return addresses;
}
