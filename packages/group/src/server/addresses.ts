import { parseOptions, wholeNumber } from "@chain-watcher/core";
import { isListed, type WatchedAddress } from "@chain-watcher/evm";
import { z } from "zod";
import { bookOf } from "../group-book.ts";
import { invalid, type Member } from "../member.ts";

const [PAGE, LARGEST_PAGE] = [1_000, 10_000];

/** Other languages write `null` for what they lack, and numbers as text. */
const optional = <T>(schema: z.ZodType<T>) => schema.nullish().transform((value) => value ?? undefined);
const numeral = (schema: z.ZodType<number>) =>
  z.preprocess(
    (given) => (typeof given === "string" && /^(\d+|0x[\da-f]+)$/i.test(given) ? Number(given) : given),
    schema,
  );

const address = z.string("must be text").trim();
const details = { label: optional(z.string("must be text")), fromBlock: optional(numeral(wholeNumber(0))) };
const entry = z.preprocess(
  (given) => (typeof given === "string" ? { address: given } : given),
  z.strictObject({ address, ...details }, "must be an address, or an object with one"),
);
const additionsSchema = z.strictObject(
  { address: optional(address), addresses: optional(z.array(entry, "must be a list")), ...details },
  'must be an object such as {"address": "0x…"}',
);

function parseJson(body: ArrayBuffer): unknown {
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(body));
  } catch {
    throw invalid('The body must be JSON in UTF-8, such as {"address": "0x…"}.', "body");
  }
}

/** The body of `POST /addresses`. The book checks the addresses themselves. */
export function parseAdditions(body: ArrayBuffer) {
  const { address, addresses: listed, ...defaults } = parseOptions("The body", additionsSchema, parseJson(body));
  if (address === undefined && !listed) throw invalid("The body needs `address` or `addresses`.", "body");
  const addresses = [...(address === undefined ? [] : [{ address }]), ...(listed ?? [])];
  return { ...defaults, addresses, distinct: new Set(addresses.map((it) => it.address.toLowerCase())).size };
}

const pageSchema = z.strictObject({
  watcher: z.string().optional(),
  limit: numeral(wholeNumber(1, LARGEST_PAGE)).default(PAGE),
  after: z
    .string()
    .regex(/^(\d{1,6}-\d{1,16})?$/, "must be the `next` of the page before")
    .default(""),
});

/** One page of the books, each in the order of its changes, so that a change between pages hides no address. */
export async function listAddresses(members: Member[], query: unknown) {
  const { limit, after } = parseOptions("The query", pageSchema, query);
  const [firstBook = 0, firstVersion = 0] = after.split("-").map(Number);
  const addresses: (WatchedAddress & { watcher: string })[] = [];
  let next = after;
  for (const [index, member] of members.entries()) {
    if (index < firstBook) continue;
    for await (const changes of bookOf(member).changesSince(index === firstBook ? firstVersion : 0)) {
      for (const { address, label, fromBlock, version } of changes.filter(isListed)) {
        if (addresses.length === limit) return { addresses, next };
        addresses.push({ watcher: member.id, address, label, fromBlock });
        next = `${index}-${version}`;
      }
    }
  }
  return { addresses, next: null };
}
