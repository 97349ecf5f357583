import { ChainWatcherError, toQuantity } from "@chain-watcher/core";
import { addressToTopic } from "../addresses/address.ts";
import { chunk } from "../logs/log-query.ts";
import type { Hex } from "../logs/parse-logs.ts";
import type { EndpointPool } from "../rpc/endpoint-pool.ts";

const MULTICALL3 = "0xca11bde05977b3631167028862be2a173976ca11";
const BALANCE_OF = "0x70a08231";
const CALLS_AT_ONCE = 16;
/** About four million gas, well within what providers allow one call. */
export const BALANCES_PER_CALL = 500;

/** How nodes say that they no longer have a block's state. Anything else is a failure, to be tried again. */
const MISSING_STATE = /prun|archive|trie|state|histor|header not found|unknown block|most recent|too old/i;

export interface BalanceSource {
  pool: EndpointPool;
  token: Hex;
  signal: AbortSignal | undefined;
}

/** The balances at a block, in the order of `addresses`, or `undefined` if no endpoint has that block's state. */
export async function readBalances(source: BalanceSource, addresses: readonly string[], block: number) {
  try {
    const balances: bigint[] = [];
    for (const page of chunk(addresses, BALANCES_PER_CALL)) {
      const together = page.length > 1 ? await multicall(source, page, block) : undefined;
      balances.push(...(together ?? (await oneByOne(source, page, block))));
    }
    return balances;
  } catch (error) {
    if (error instanceof ChainWatcherError && MISSING_STATE.test(error.message)) return undefined;
    throw error;
  }
}

const balanceOf = (address: string): Hex => `${BALANCE_OF}${addressToTopic(address).slice(2)}`;

async function call({ pool, signal }: BalanceSource, to: Hex, data: Hex, block: number): Promise<Hex> {
  const result = await pool.request("eth_call", [{ to, data }, toQuantity(block)], { signal, block, optional: true });
  if (typeof result === "string" && /^0x[\da-f]*$/i.test(result)) return result as Hex;
  throw new ChainWatcherError("INCONSISTENT_ANSWER", "The provider's answer to eth_call is not hex.");
}

/** An empty answer means that the token had not been deployed yet. */
const toBalance = (word: Hex): bigint => (word === "0x" ? 0n : BigInt(word.slice(0, 66)));

async function oneByOne(source: BalanceSource, addresses: string[], block: number): Promise<bigint[]> {
  const words: Hex[] = [];
  for (const page of chunk(addresses, CALLS_AT_ONCE)) {
    words.push(...(await Promise.all(page.map((address) => call(source, source.token, balanceOf(address), block)))));
  }
  return words.map(toBalance);
}

/** Returns `undefined` where Multicall3 is not deployed. */
async function multicall(source: BalanceSource, addresses: string[], block: number): Promise<bigint[] | undefined> {
  const { decodeFunctionResult, encodeFunctionData, multicall3Abi: abi } = await import("viem");
  const calls = addresses.map((address) => ({
    target: source.token,
    allowFailure: false,
    callData: balanceOf(address),
  }));
  const data = await call(
    source,
    MULTICALL3,
    encodeFunctionData({ abi, functionName: "aggregate3", args: [calls] }),
    block,
  );
  if (data === "0x") return undefined;
  const results = decodeFunctionResult({ abi, functionName: "aggregate3", data });
  if (results.length === addresses.length) return results.map(({ returnData }) => toBalance(returnData));
  throw new ChainWatcherError("INCONSISTENT_ANSWER", "Multicall3 returned fewer or more balances than were asked for.");
}
