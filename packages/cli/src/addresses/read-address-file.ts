import { readFile, stat } from "node:fs/promises";
import type { AddressInput } from "@chain-watcher/evm";
import { CsvError, type Options, parse } from "csv-parse/sync";
import { CommandError, ExitCode } from "../exit-code.ts";
import { AddressTable, type ColumnChoice, hasAddressShape } from "./address-table.ts";

const MAX_MEGABYTES = 1_000;
const MAX_PROBLEMS = 10;
const SAMPLE_BYTES = 16_384;
const SEPARATORS = [",", ";", "\t", "|", " "];

const CSV: Options = {
  bom: true,
  record_delimiter: ["\r\n", "\n", "\r"],
  relax_column_count: true,
  relax_quotes: true,
  skip_empty_lines: true,
};

const refuse = (message: string) => new CommandError(ExitCode.usage, message);
const trimmed = (cells: string[]) => cells.map((cell) => cell.trim());

async function readBytes(path: string): Promise<Buffer> {
  try {
    if ((await stat(path)).size <= MAX_MEGABYTES * 1e6) return await readFile(path);
  } catch (error) {
    throw refuse(`The address file cannot be read (${(error as NodeJS.ErrnoException).code}). Check its path.`);
  }
  throw refuse(`The address file is larger than ${MAX_MEGABYTES} MB. Remove the columns that are not needed.`);
}

/** The separator that leaves the most addresses standing alone in a cell. A title row cannot mislead that. */
function findSeparator(bytes: Buffer): string {
  const scores = SEPARATORS.map((delimiter) => {
    const rows = parse(bytes.subarray(0, SAMPLE_BYTES), { ...CSV, delimiter, skip_records_with_error: true });
    return rows.filter((cells) => trimmed(cells).some(hasAddressShape)).length;
  });
  return SEPARATORS[scores.indexOf(Math.max(...scores))] as string;
}

function forEachRow(bytes: Buffer, visit: (cells: string[], line: number) => void): void {
  let lastLine = 0;
  function onRecord(cells: string[], { lines }: { lines: number }): null {
    visit(trimmed(cells), lines);
    lastLine = lines;
    return null;
  }
  try {
    parse(bytes, { ...CSV, delimiter: findSeparator(bytes), on_record: onRecord });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw refuse(`Line ${lastLine + 1}: a quotation mark is never closed. The address file must be text or CSV.`);
  }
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
