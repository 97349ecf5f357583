import { eventKey, type Marks } from "../memory/event.ts";
import { digestOfText, isLogId } from "./event-id.ts";

/** Fields that a reorg changes without changing the event. ethers logs also carry their provider. */
const POSITIONAL =
  /^(block([A-Z]\w*)?|(log|transaction)Index|index|timestamp|confirmations|removed|provider|interface|fragment)$/;
/** Fields that tell of the merchant's clock or books, rather than of the payment. */
const PASSING = /(At|_at|[tT]ime(stamp)?|^date|Date|_date|[sS]tatus|^state)$/;
/** Fields that tell one payment from another of its transaction. */
const TELLING = /(\.(id|invoice|order|ref|reference|memo|label|nonce|amount|amountAtomic|value|data)|Id|ID|_id)$/;
const AMOUNT = /\.(amount|amountAtomic|value|data)$/;
const ADDRESS = /^0x[\da-f]{40}$/i;

// A record may hold an ORM's entity, with cycles and a connection behind it.
const MAX_DEPTH = 3;
const MAX_VALUES = 256;
const MAX_ADDRESSES = 8;
const MAX_TRAITS = 8;

/** A built-in scan's transfer keeps its own fingerprint inside a wrapper, so that a store's records match it. */
function amountOfTransfer(record: unknown): string | undefined {
  const { eventId, amountAtomic } = Object(record);
  return typeof amountAtomic === "string" && isLogId(eventId) ? amountAtomic : undefined;
}

/** A digest of everything in a record but its position. */
export function defaultFingerprint(record: unknown): string {
  const content = Object.entries(Object(record)).filter(([name]) => !POSITIONAL.test(name));
  content.sort(([a], [b]) => (a < b ? -1 : 1)); // nodes order a log's fields differently
  const exact = (_: string, value: unknown) => (typeof value === "bigint" ? `${value}n` : value);
  return amountOfTransfer(record) ?? digestOfText(JSON.stringify(content, exact));
}

/** The marks of a record whose shape is the user's. */
export function defaultMarks(record: unknown): Marks {
  return { fingerprint: defaultFingerprint(record), ...partiesOf(valuesIn(record)) };
}

/** The same for a scan that sees the merchant's state, part of which will have moved on by the next read. */
export function steadyMarks(record: unknown): Marks {
  const values = valuesIn(record);
  const digest = () => digestOfText(values.map(({ path, text }) => `${path}=${text}`).join("\n"));
  return { fingerprint: amountOfTransfer(record) ?? digest(), ...partiesOf(values) };
}

/** The addresses that a record names, and short digests of its ids, amounts and addresses as `name=value`. */
function partiesOf(values: readonly Value[]): Omit<Marks, "fingerprint"> {
  const addresses = new Set(values.filter(({ isAddress }) => isAddress).map(({ text }) => text));
  const telling = values.filter(({ path, isAddress }) => isAddress || TELLING.test(path)).slice(0, MAX_TRAITS);
  const short = (text: string) => (eventKey(text.toLowerCase()) >>> 0).toString(36);
  return {
    subject: [...addresses].slice(0, MAX_ADDRESSES).join(" "),
    traits: telling.map(({ path, text }) => `${short(path)}=${short(text)}`).join(" "),
  };
}

/** The traits that two readings of a record agree on. Nothing if an address or every amount differs: then they are two. */
export function steadyTraits(first: unknown, second: unknown): string | undefined {
  const again = new Map(valuesIn(second).map(({ path, text }) => [path, text]));
  const values = valuesIn(first);
  const isSteady = ({ path, text }: Value) => again.get(path) === text;
  const amounts = values.filter(({ path }) => AMOUNT.test(path));
  const differs =
    values.some((value) => value.isAddress && !isSteady(value)) || (amounts.length > 0 && !amounts.some(isSteady));
  return differs ? undefined : partiesOf(values.filter(isSteady)).traits;
}

/** Whether two records could be one payment: no field that both have differs. */
export function traitsAgree(a: string, b: string): boolean {
  const values = new Map(a.split(" ").map((trait) => [trait.split("=")[0], trait]));
  return b.split(" ").every((trait) => (values.get(trait.split("=")[0]) ?? trait) === trait);
}

interface Value {
  path: string;
  text: string;
  isAddress: boolean;
}

function toValue(path: string, text: string): Value {
  const isAddress = text.length === 42 && ADDRESS.test(text);
  return { path, text: isAddress ? text.toLowerCase() : text, isAddress };
}

/** A record's lasting values by their paths, the shallowest first. */
function valuesIn(record: unknown): Value[] {
  const values: Value[] = [];
  const queue = [{ path: "", value: record, depth: 0 }];
  for (const { path, value, depth } of queue) {
    if (ArrayBuffer.isView(value)) values.push(toValue(path, Array.from(value as Uint8Array).join()));
    else if (Object(value) !== value) values.push(toValue(path, String(value)));
    else if (depth < MAX_DEPTH) {
      const names = Object.keys(value as object).filter((name) => !POSITIONAL.test(name) && !PASSING.test(name));
      for (const name of names.sort().slice(0, MAX_VALUES - queue.length)) {
        queue.push({ path: `${path}.${name}`, value: Object(value)[name], depth: depth + 1 });
      }
    }
  }
  return values;
}
