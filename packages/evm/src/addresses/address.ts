import { ChainWatcherError } from "@chain-watcher/core";
import { keccak_256 } from "@noble/hashes/sha3";
import type { Hex } from "../logs/parse-logs.ts";

const DIGITS = 40;
const LOWER_CASE_ADDRESS = /^0x[0-9a-f]{40}$/;

/** What is wrong with an address, if anything. A mixed-case address must carry a valid EIP-55 checksum. */
export function addressProblem(text: unknown): string | undefined {
  if (typeof text !== "string") return "is not text";
  if (LOWER_CASE_ADDRESS.test(text)) return undefined;
  if (!/^0x[0-9a-f]*$/i.test(text)) return "is not 0x followed by 40 hex digits";
  const digits = text.slice(2);
  if (digits.length !== DIGITS) return `has ${digits.length} hex digits instead of ${DIGITS}`;
  const oneCase = digits === digits.toUpperCase() || digits === digits.toLowerCase();
  return oneCase || hasChecksum(digits) ? undefined : "has a wrong checksum, so it is probably mistyped";
}

// viem can do this too, but loading it takes longer than starting the rest of the library.
function hasChecksum(digits: string): boolean {
  const hash = keccak_256(digits.toLowerCase());
  return [...digits].every((digit, i) => {
    const upper = ((hash[i >> 1] as number) >> (i % 2 ? 3 : 7)) & 1;
    return digit === (upper ? digit.toUpperCase() : digit.toLowerCase());
  });
}

/** A value as an error may quote it. A longer one might be a private key pasted by mistake. */
export const quoteAddress = (text: unknown): string =>
  String(text).length <= DIGITS + 4 ? JSON.stringify(String(text)) : `"${String(text).slice(0, 6)}…"`;

/** Validates an address, and returns it in lower case, without spaces around it. */
export function parseAddress(given: unknown, setting: string): Hex {
  const text = typeof given === "string" ? given.trim() : given;
  const problem = addressProblem(text);
  if (!problem) return (text as string).toLowerCase() as Hex;
  throw new ChainWatcherError("INVALID_OPTIONS", `${setting}: ${quoteAddress(text)} ${problem}.`, {
    settings: [setting],
  });
}

export const addressToTopic = (address: string): Hex => `0x${"0".repeat(24)}${address.slice(2)}`;

export const topicToAddress = (topic: string): Hex => `0x${topic.slice(26)}`;
