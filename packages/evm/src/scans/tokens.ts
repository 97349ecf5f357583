import { ChainWatcherError, hasCode } from "@chain-watcher/core";
import { usdc } from "viem/tokens";
import type { Hex } from "../logs/parse-logs.ts";
import type { EndpointPool } from "../rpc/endpoint-pool.ts";

const DECIMALS_SELECTOR = "0x313ce567";

/** `"usdc"` for the chain's native USDC, or a contract. Its decimals are read from the chain unless given. */
export type TokenInput = "usdc" | (string & {}) | { address: string; decimals?: number };

export interface Token {
  address: Hex;
  decimals: number;
  isUsdc: boolean;
}

/** The address of native USDC on a chain, in lower case, if viem's token list has one. */
export function usdcAddress(chainId: number): Hex | undefined {
  const addresses: Record<number, string | undefined> = usdc.addresses;
  return addresses[chainId]?.toLowerCase() as Hex | undefined;
}

export async function resolveToken(
  pool: EndpointPool,
  chainId: number,
  given: { address: Hex | "usdc"; decimals?: number | undefined },
  signal: AbortSignal | undefined,
): Promise<Token> {
  const native = usdcAddress(chainId);
  const address = given.address === "usdc" ? native : given.address;
  if (!address) throw invalid(`No native USDC is known on chain ${chainId}. Give the token's address.`);
  if (address === native) return { address, decimals: usdc.decimals, isUsdc: true };
  return { address, decimals: given.decimals ?? (await readDecimals(pool, address, chainId, signal)), isUsdc: false };
}

async function readDecimals(pool: EndpointPool, to: Hex, chainId: number, signal: AbortSignal | undefined) {
  const call = [{ to, data: DECIMALS_SELECTOR }, "latest"];
  const result = await pool.request("eth_call", call, { signal, optional: true }).catch((error) => {
    if (!(hasCode(error, "PROVIDER_FAILED") && /revert/i.test(error.message))) throw error;
  });
  if (typeof result === "string" && /^0x0{62}[\da-f]{2}$/i.test(result)) return Number(result);
  throw invalid(
    `${to} does not answer decimals() on chain ${chainId}. Check the address, or give { address, decimals }.`,
  );
}

const invalid = (message: string) => new ChainWatcherError("INVALID_OPTIONS", message, { settings: ["token"] });
