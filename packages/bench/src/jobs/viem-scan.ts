import { usdcAddress } from "chain-watcher";
import { createPublicClient, type Hex, http, parseAbiItem } from "viem";
import type { CatchUpInput } from "./job.ts";

const event = parseAbiItem("event Transfer(address indexed from, address indexed to, uint256 value)");
const MAX_FILTER_WIDTH = 1_000;

/** The scan that a merchant writes with viem. */
export function viemScan({ rpcUrl, addresses }: CatchUpInput) {
  const client = createPublicClient({ transport: http(rpcUrl, { retryCount: 0 }) });
  const watched = new Set(addresses);
  const args = addresses.length <= MAX_FILTER_WIDTH ? { to: addresses as Hex[] } : {};
  async function scan(range: { fromBlock: bigint; toBlock: bigint }) {
    const logs = await client.getLogs({ address: usdcAddress(8453), event, args, strict: true, ...range });
    return logs.filter((log) => watched.has(log.args.to.toLowerCase()));
  }
  return { client, scan };
}
