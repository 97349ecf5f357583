import { type AddressInput, addressProblem, quoteAddress, type WatchedAddress } from "@chain-watcher/evm";
import { labelProblem } from "../addresses/label-problem.ts";
import { withOutbox } from "../database/stored-watcher.ts";
import { CommandError, ExitCode } from "../exit-code.ts";
import { print } from "../output/print.ts";
import { type Columns, type FormatOptions, printRows } from "../output/print-rows.ts";
import { counted } from "../output/wording.ts";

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

/** Checked before the database is opened, so that a mistake touches nothing. */
function parseAddresses(given: string[]): string[] {
  const problems = given.filter(addressProblem).map((text) => `${quoteAddress(text)} ${addressProblem(text)}.`);
  if (problems.length > 0) throw new CommandError(ExitCode.usage, problems.join("\n"));
  return [...new Set(given.map((address) => address.toLowerCase()))];
}

async function addToBook(addresses: AddressInput[], { fromBlock, label }: AddOptions): Promise<void> {
  const problem = label && labelProblem(label);
  if (problem) throw new CommandError(ExitCode.usage, `--label ${problem}.`);
  await withOutbox((outbox, id) => outbox.addressBook(id).add(addresses, { fromBlock, label }), {
    beforeFirstRun: true,
  });
  const since =
    fromBlock === undefined ? "from now on. For earlier transfers, add --from-block" : `from block ${fromBlock}`;
  await print(`Watching ${addressCount(addresses.length)} ${since}.`);
}

export const add = (addresses: string[], options: AddOptions) => addToBook(parseAddresses(addresses), options);

export async function importFile(path: string, options: AddOptions & { column?: string; labelColumn?: string }) {
  const { readAddressFile } = await import("../addresses/read-address-file.ts");
  await addToBook(await readAddressFile(path, { address: options.column, label: options.labelColumn }), options);
}

export function remove(given: string[]): Promise<void> {
  const addresses = parseAddresses(given);
  return withOutbox(async (outbox, id) => {
    const removed = await outbox.addressBook(id).remove(addresses);
    await print(`Removed ${addressCount(removed)} from the address book.`);
    if (removed === addresses.length) return;
    const absent = `The book did not hold ${addressCount(addresses.length - removed)}.`;
    throw new CommandError(
      ExitCode.notFound,
      `${absent} Those of WATCH_ADDRESS and WATCH_ADDRESS_FILE cannot be removed.`,
    );
  });
}

export function list(format: FormatOptions): Promise<void> {
  return withOutbox(
    (outbox, id) => printRows(outbox.addressBook(id).list(), format, { table: COLUMNS, csv: COLUMNS }),
    {
      beforeFirstRun: true,
      create: false,
    },
  );
}
