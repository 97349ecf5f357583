import { parseAbiItem } from "viem";
import { expectTypeOf } from "vitest";
import type { RpcProvider } from "../rpc/rpc-provider.ts";
import { logScan } from "./log-scan.ts";

// Checked by the compiler, and never run.
declare const provider: RpcProvider;
const [address, range] = ["0x", { fromBlock: 1n, toBlock: 2n }];
const event = parseAbiItem("event Paid(address indexed payer, uint256 invoice)");

for (const log of await logScan({ provider, address, event, args: { payer: ["0x01"] } })(range)) {
  expectTypeOf(log.eventName).toEqualTypeOf<"Paid">();
  expectTypeOf(log.args).toEqualTypeOf<{ payer: `0x${string}`; invoice: bigint }>();
}
for (const log of await logScan({ provider, address })(range)) expectTypeOf(log).not.toHaveProperty("args");

// @ts-expect-error Only indexed arguments can be filtered on.
logScan({ provider, address, event, args: { invoice: 1n } });
// @ts-expect-error Arguments need an event.
logScan({ provider, address, args: { payer: "0x01" } });
