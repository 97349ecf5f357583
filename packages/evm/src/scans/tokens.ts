import { ChainWatcherError, hasCode } from "@chain-watcher/core";
import { usdc } from "viem/tokens";
import { parseAddress } from "../addresses/address.ts";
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

interface WantedToken {
  address: Hex | "usdc";
  decimals?: number | undefined;
}

export function parseToken(given: string | { address: string; decimals?: number | undefined }): WantedToken {
  const token = typeof given === "string" ? { address: given } : given;
  return { ...token, address: token.address.toLowerCase() === "usdc" ? "usdc" : parseAddress(token.address, "token") };
}

export async function resolveToken(
  pool: EndpointPool,
  chainId: number,
  given: WantedToken,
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
    if (!(hasCode(error, "PROVIDER_FAILED") && /revert|VM exec|opcode/i.test(error.message))) throw error;
    return "0x";
  });
  if (typeof result !== "string") {
    throw new ChainWatcherError("INCONSISTENT_ANSWER", "The provider's answer to decimals() is not hex.");
  }
  if (/^0x0{62}[\da-f]{2}$/i.test(result)) return Number(result);
  throw invalid(
    `${to} does not answer decimals() on chain ${chainId}. Check the address, or give { address, decimals }.`,
  );
}

const invalid = (message: string) => new ChainWatcherError("INVALID_OPTIONS", message, { settings: ["token"] });
