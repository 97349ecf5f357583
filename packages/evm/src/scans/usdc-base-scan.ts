import { type Erc20ScanOptions, erc20Scan, type TransferScan } from "./erc20-scan.ts";
import type { Transfer } from "./transfer.ts";

export const BASE_CHAIN_ID = 8453;

/** A transfer of native USDC. */
export interface UsdcTransfer extends Transfer {
  amountUSDC: string;
}

/**
 * {@link erc20Scan} for native USDC on Base. A provider of any other chain is refused.
 *
 * @example
 * const scan = usdcBaseScan({ provider, addresses: [wallet], direction: "incoming" });
 */
export function usdcBaseScan(options: Omit<Erc20ScanOptions, "token" | "chainId">): TransferScan<UsdcTransfer> {
  return erc20Scan({ ...options, token: "usdc", chainId: BASE_CHAIN_ID }) as TransferScan<UsdcTransfer>;
}
