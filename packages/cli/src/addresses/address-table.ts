import { type AddressInput, addressProblem, labelProblem, MAX_ADDRESSES, quoteAddress } from "@chain-watcher/evm";

export const hasAddressShape = (cell: string): boolean => cell.length === 42 && /^0x[\da-f]{40}$/i.test(cell);

/** Meant as an address, however damaged: cut short, without its 0x, or a name. */
const DAMAGED_ADDRESS = /^\W*(0x|ox[\da-f]{6})|^\S*[\da-f]{20}|^\S+\.eth$/i;
const SPREADSHEET_NUMBER = /^\d[\d.,]*e\+\d+$/i;
const HOLDS_ADDRESS = /0x[\da-f]{40}(?![\da-f])/i;
const CHOOSE_COLUMN = "Choose one with --column or WATCH_ADDRESS_COLUMN";

/** Columns by heading, or by number from 1. */
export interface ColumnChoice {
  address?: string | undefined;
  label?: string | undefined;
}

/** Collects the addresses of a table, row by row. Whatever might be a missed address is reported, never skipped. */
export class AddressTable {
  readonly #choice: ColumnChoice;
  readonly #report: (line: number, problem: string) => void;
  readonly #labels = new Map<string, string>();
  /** Titles and headings: the rows above the first address. */
  readonly #above: { cells: string[]; line: number }[] = [];
  #columns: { address: number; label: number } | undefined;

  constructor(choice: ColumnChoice, report: (line: number, problem: string) => void) {
    this.#choice = choice;
    this.#report = report;
  }

  addRow(cells: string[], line: number): void {
    if (cells.some(hidesRow)) {
      this.#report(line, "a quotation mark has joined several lines, and an address, into one cell");
    }
    if (!this.#columns && cells.some(hasAddressShape)) this.#findColumns(cells, line);
    if (this.#columns) this.#addData(cells, line, this.#columns);
    else this.#above.push({ cells, line });
  }

  /** Each address once, in lower case. */
  finish(): AddressInput[] {
    if (!this.#columns) this.#checkAbove((cells) => cells);
    return Array.from(this.#labels, ([address, label]) => (label ? { address, label } : address));
  }

  #findColumns(cells: string[], line: number): void {
    const { address: addressColumn, label: labelColumn } = this.#choice;
    const address = addressColumn ? this.#indexOf(addressColumn) : cells.findIndex(hasAddressShape);
    const label = this.#indexOf(labelColumn ?? "label");
    if (address < 0) this.#report(line, `no column above it is named "${addressColumn}"`);
    if (label < 0 && labelColumn) this.#report(line, `no column above it is named "${labelColumn}"`);
    this.#columns = { address, label };
    this.#checkAbove((row) => (row.length > address ? [row[address] ?? ""] : row));
  }

  #indexOf(column: string): number {
    if (/^[1-9]\d*$/.test(column)) return Number(column) - 1;
    const isNamed = (cell: string) => cell.toLowerCase() === column.toLowerCase();
    return this.#above.findLast(({ cells }) => cells.some(isNamed))?.cells.findIndex(isNamed) ?? -1;
  }

  /** A damaged first address must not pass for a title. */
  #checkAbove(candidates: (cells: string[]) => string[]): void {
    for (const { cells, line } of this.#above) {
      const damaged = candidates(cells).find((cell) => !cell.startsWith("#") && mightBeAddress(cell));
      if (damaged) this.#reportAddress(line, damaged);
    }
  }

  #addData(cells: string[], line: number, columns: { address: number; label: number }): void {
    if (columns.address < 0) return;
    const cell = cells[columns.address] ?? "";
    const other = this.#choice.address
      ? -1
      : cells.findIndex((text, i) => i !== columns.address && hasAddressShape(text));
    if (other >= 0) {
      this.#report(
        line,
        `columns ${columns.address + 1} and ${other + 1} could both hold the addresses. ${CHOOSE_COLUMN}`,
      );
    } else if (!addressProblem(cell)) this.#add(cell.toLowerCase(), cells[columns.label] ?? "", line);
    else if (!this.#isFiller(cells, cell)) this.#reportAddress(line, cell || (cells.find(mightBeAddress) ?? ""));
  }

  /** A comment, a repeated heading, or a row that has no address at all. */
  #isFiller(cells: string[], cell: string): boolean {
    if (cell.startsWith("#")) return true;
    if (cell === "") return cells[0]?.startsWith("#") || !cells.some(mightBeAddress);
    return !mightBeAddress(cell) && (cells[0]?.startsWith("#") || this.#above.some((row) => row.cells.includes(cell)));
  }

  #add(address: string, label: string, line: number): void {
    const earlier = this.#labels.get(address);
    const problem = label.includes("\ufffd") ? "is not UTF-8 text. Save the file as UTF-8" : labelProblem(label);
    if (problem) this.#report(line, `the label ${problem}`);
    else if (earlier && label && earlier !== label) this.#report(line, `${address} has another label further up`);
    else if (!earlier) this.#labels.set(address, label);
    if (this.#labels.size > MAX_ADDRESSES) this.#report(line, `one watcher takes at most ${MAX_ADDRESSES} addresses`);
  }

  #reportAddress(line: number, cell: string): void {
    // Other text is not quoted: the wrong file may have been named, and may hold secrets.
    const subject = /^0x/i.test(cell) ? quoteAddress(cell) : "the address";
    const problem = SPREADSHEET_NUMBER.test(cell)
      ? "was turned into a number by a spreadsheet: format the column as text, and paste the addresses again"
      : addressProblem(cell);
    this.#report(line, `${subject} ${problem ?? "is not in the column of addresses"}`);
  }
}

const hidesRow = (cell: string): boolean => cell.length > 42 && /[\r\n]/.test(cell) && HOLDS_ADDRESS.test(cell);

const mightBeAddress = (cell: string): boolean =>
  DAMAGED_ADDRESS.test(cell) || SPREADSHEET_NUMBER.test(cell) || HOLDS_ADDRESS.test(cell);
