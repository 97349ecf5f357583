import { ChainWatcherError, guarded, hasCode, toQuantity } from "@chain-watcher/core";
import { addressToTopic } from "../addresses/address.ts";
import { chunk } from "../logs/log-query.ts";
import type { Hex } from "../logs/parse-logs.ts";
import type { EndpointPool } from "../rpc/endpoint-pool.ts";

const MULTICALL3 = "0xca11bde05977b3631167028862be2a173976ca11";
const AGGREGATE3 =
  "function aggregate3((address target, bool allowFailure, bytes callData)[]) returns ((bool success, bytes returnData)[])";
const BALANCE_OF = "0x70a08231";
const WORD_LENGTH = 66;
const CALLS_AT_ONCE = 16;
const PAGES_AT_ONCE = 5;
/** About four million gas, well within what providers allow one call. */
export const BALANCES_PER_CALL = 500;

export interface BalanceSource {
  pool: EndpointPool;
  token: Hex;
  signal: AbortSignal | undefined;
}

/** The balances at a block, in the order of `addresses`, or `undefined` if no endpoint has the token's state there. */
export async function readBalances(source: BalanceSource, addresses: readonly string[], block: number) {
  const balances: bigint[] = [];
  for (const pages of chunk(chunk(addresses, BALANCES_PER_CALL), PAGES_AT_ONCE)) {
    const words = (await Promise.all(pages.map((page) => readPage(source, page, block)))).flat();
    // An empty answer is no balance of zero: the token was not deployed yet, or the node has dropped its code.
    if (!words.every((word): word is Hex => word !== undefined && word.length >= WORD_LENGTH)) return undefined;
    balances.push(...words.map((word) => BigInt(word.slice(0, WORD_LENGTH))));
  }
  return balances;
}

async function readPage(source: BalanceSource, addresses: string[], block: number): Promise<Hex[] | undefined> {
  const together = addresses.length > 1 ? await multicall(source, addresses, block).catch(ifRefused) : undefined;
  if (Array.isArray(together)) return together;
  const first = await readOne(source, addresses[0] as string, block);
  if (first === undefined) return undefined;
  // The state is there, so a refusal was about the call's size.
  if (together === "refused" && addresses.length > CALLS_AT_ONCE) {
    const halves = chunk(addresses, Math.ceil(addresses.length / 2));
    const words = await Promise.all(halves.map((half) => readPage(source, half, block)));
    return words.every((half) => half !== undefined) ? words.flat() : undefined;
  }
  const words = [first];
  for (const page of chunk(addresses.slice(1), CALLS_AT_ONCE)) {
    words.push(...(await Promise.all(page.map((address) => call(source, source.token, balanceOf(address), block)))));
  }
  return words;
}

/** Nodes word a missing state in many ways. It is missing if the call keeps failing there, but works at the head. */
async function readOne(source: BalanceSource, address: string, block: number): Promise<Hex | undefined> {
  const readAt = (at: number | undefined) => call(source, source.token, balanceOf(address), at);
  const word = await readAt(block).catch(ifRefused);
  if (word !== "refused") return word;
  await readAt(undefined);
  const again = await readAt(block).catch(ifRefused);
  return again === "refused" ? undefined : again;
}

function ifRefused(error: unknown): "refused" {
  if (hasCode(error, "PROVIDER_FAILED")) return "refused";
  throw error;
}

const balanceOf = (address: string): Hex => `${BALANCE_OF}${addressToTopic(address).slice(2)}`;

async function call({ pool, signal }: BalanceSource, to: Hex, data: Hex, block: number | undefined): Promise<Hex> {
  const params = [{ to, data }, block === undefined ? "latest" : toQuantity(block)];
  const result = await pool.request("eth_call", params, { signal, block, optional: true });
  if (typeof result === "string" && /^0x[\da-f]*$/i.test(result)) return result as Hex;
  throw new ChainWatcherError("INCONSISTENT_ANSWER", "The provider's answer to eth_call is not hex.");
}

/** Returns `undefined` where Multicall3 is not deployed. */
async function multicall(source: BalanceSource, addresses: string[], block: number): Promise<Hex[] | undefined> {
  const { decodeFunctionResult, encodeFunctionData, parseAbi } = await import("viem/utils");
  const abi = parseAbi([AGGREGATE3]);
  const calls = addresses.map((owner) => ({ target: source.token, allowFailure: false, callData: balanceOf(owner) }));
  const data = await call(source, MULTICALL3, encodeFunctionData({ abi, args: [calls] }), block);
  if (data === "0x") return undefined;
  const decode = () => decodeFunctionResult({ abi, data });
  const results = await guarded("INCONSISTENT_ANSWER", "Multicall3's answer is malformed", decode);
  if (results.length === addresses.length) return results.map(({ returnData }) => returnData);
  throw new ChainWatcherError("INCONSISTENT_ANSWER", "Multicall3 returned fewer or more balances than were asked for.");
}
