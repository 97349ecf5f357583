import { CsvError, type Options, parse } from "csv-parse/sync";
import { CommandError, ExitCode } from "../exit-code.ts";
import { hasAddressShape } from "./address-table.ts";

const SAMPLE_BYTES = 16_384;
const SEPARATORS = [",", ";", "\t", "|"];

const CSV: Options = {
  bom: true,
  record_delimiter: ["\r\n", "\n", "\r"],
  relax_column_count: true,
  relax_quotes: true,
  skip_empty_lines: true,
};

type Visit = (cells: string[], line: number) => void;

const trimmed = (cells: string[]) => cells.map((cell) => cell.trim());

/** The separator is the one that leaves the most addresses standing alone in a cell. A title cannot mislead that. */
function findLayout(bytes: Buffer) {
  const layouts = SEPARATORS.map((delimiter) => {
    const rows = parse(bytes.subarray(0, SAMPLE_BYTES), { ...CSV, delimiter, skip_records_with_error: true });
    const holdsAddress = rows.map((cells) => trimmed(cells).some(hasAddressShape));
    return { delimiter, titleRows: holdsAddress.indexOf(true), score: holdsAddress.filter(Boolean).length };
  });
  return layouts.reduce((best, layout) => (layout.score > best.score ? layout : best));
}

function forEachRecord(bytes: Buffer, visit: Visit): void {
  const { delimiter, titleRows } = findLayout(bytes);
  let lastLine = 0;
  function onRecord(cells: string[], { lines }: { lines: number }): null {
    visit(trimmed(cells), lines);
    lastLine = lines;
    return null;
  }
  const options = { ...CSV, delimiter, on_record: onRecord };
  try {
    // Titles are read apart, because csv-parse builds an error for each row that is wider than its first.
    if (titleRows > 0) parse(bytes, { ...options, to: titleRows });
    parse(bytes, { ...options, from_line: lastLine + 1 });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const message = `Line ${lastLine + 1}: a quotation mark is never closed. The address file must be text or CSV.`;
    throw new CommandError(ExitCode.usage, message);
  }
}

/** Unlike `split`, it holds no array of every line, and each line is a string of its own rather than a slice. */
function forEachLine(bytes: Buffer, visit: Visit): void {
  for (let start = 0, line = 1; start < bytes.length; line++) {
    const end = bytes.indexOf(0x0a, start) + 1 || bytes.length;
    const text = bytes.toString("utf8", start, end).trim();
    if (text) visit([text], line);
    start = end;
  }
}

/** Calls `visit` with the trimmed cells of each row. A plain list, the usual large file, skips the slower CSV parser. */
export function forEachRow(bytes: Buffer, visit: Visit): void {
  const isPlainList = bytes.includes("\n") && ![...SEPARATORS, '"', "\0"].some((mark) => bytes.includes(mark));
  (isPlainList ? forEachLine : forEachRecord)(bytes, visit);
}
