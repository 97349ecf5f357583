import {
  type AddressBook,
  type AddressInput,
  addressProblem,
  labelProblem,
  quoteAddress,
  type WatchedAddress,
} from "@chain-watcher/evm";
import { counted } from "@chain-watcher/group/wording";
import { addressOf } from "../addresses/address-of.ts";
import { withWatcher } from "../database/operator.ts";
import { CommandError, ExitCode } from "../exit-code.ts";
import { print } from "../output/print.ts";
import { type Columns, type FormatOptions, printRows } from "../output/print-rows.ts";

interface AddOptions {
  fromBlock?: number;
  label?: string;
}

const COLUMNS: Columns<WatchedAddress> = {
  address: ({ address }) => address,
  fromBlock: ({ fromBlock }) => fromBlock,
  label: ({ label }) => label,
};

const addressCount = (count: number) => counted(count, "address", "addresses");

const withBook = ({ create }: { create: boolean }, task: (book: AddressBook) => Promise<void>) =>
  withWatcher(({ store, id }) => task(store.addressBook(id)), { beforeFirstRun: true, create });

/** Checked before the database is opened, so that a mistake touches nothing. */
function parseAddresses(given: string[]): string[] {
  const problems = given.filter(addressProblem).map((text) => `${quoteAddress(text)} ${addressProblem(text)}.`);
  if (problems.length > 0) throw new CommandError(ExitCode.usage, problems.join("\n"));
  return [...new Set(given.map((address) => address.toLowerCase()))];
}

async function addToBook(addresses: AddressInput[], { fromBlock, label }: AddOptions): Promise<void> {
  const problem = label && labelProblem(label);
  if (problem) throw new CommandError(ExitCode.usage, `--label ${problem}.`);
  await withBook({ create: true }, (book) => book.add(addresses, { fromBlock, label }));
  const since =
    fromBlock === undefined
      ? "from now on, and in the blocks not yet verified. To set the first block, add --from-block"
      : `from block ${fromBlock}`;
  await print(`Watching ${addressCount(addresses.length)} ${since}.`);
}

export const add = (addresses: string[], options: AddOptions) => addToBook(parseAddresses(addresses), options);

export async function importFile(path: string, options: AddOptions & { column?: string; labelColumn?: string }) {
  const { readAddressFile } = await import("../addresses/read-address-file.ts");
  const entries = await readAddressFile(path, { address: options.column, label: options.labelColumn });
  // In order, each page of the database's index is written once rather than by every commit.
  entries.sort((a, b) => (addressOf(a) < addressOf(b) ? -1 : 1));
  await addToBook(entries, options);
}

export function remove(given: string[]): Promise<void> {
  const addresses = parseAddresses(given);
  return withBook({ create: false }, async (book) => {
    const removed = await book.remove(addresses);
    await print(
      `Removed ${addressCount(removed)} from the address book. Payments count until shortly after the watcher notices.`,
    );
    if (removed === addresses.length) return;
    const absent = `The book did not hold ${addressCount(addresses.length - removed)}.`;
    const configured = "Those of WATCH_ADDRESS and WATCH_ADDRESS_FILE are changed with `chain-watcher reconfigure`.";
    throw new CommandError(ExitCode.notFound, `${absent} ${configured}`);
  });
}

export const list = (format: FormatOptions): Promise<void> =>
  withBook({ create: false }, (book) => printRows(book.list(), format, { table: COLUMNS, csv: COLUMNS }));
