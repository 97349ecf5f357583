// ASSUMED INTERFACE. VLBurn's ABI is not public, so these two functions are a guess at it.
// Nothing outside this file knows them: replace the ABI and the arguments with the deployed contract's.
import { type Address, encodeFunctionData, type Hex, type PublicClient, parseAbi } from "viem";
import { describe } from "../common/program.ts";
import type { Arrival } from "./journal.ts";

const abi = parseAbi([
  "function isObserver(address account) view returns (bool)",
  "function submitArrival(address token, address from, uint256 amount, bytes32 txHash, uint256 logIndex, uint256 postBurnId)",
]);

/** The call that submits an arrival. It must revert if it does not take effect. */
export function encodeSubmission(arrival: Arrival, postBurnId: bigint): Hex {
  const { token, sender, amountAtomic, transactionHash, logIndex } = arrival;
  const args = [token, sender, BigInt(amountAtomic), transactionHash, BigInt(logIndex), postBurnId] as const;
  return encodeFunctionData({ abi, functionName: "submitArrival", args });
}

/** Throws unless the contract lets this account submit. */
export async function assertObserver(client: PublicClient, vlburn: Address, account: Address): Promise<void> {
  const asking = client.readContract({ address: vlburn, abi, functionName: "isObserver", args: [account] });
  const authorised = await asking.catch((error) => {
    const advice = "Check RPC_URL, VLBURN_ADDRESS and the interface assumed in examples/vlburn/contract.ts.";
    throw new Error(`Could not ask ${vlburn} who may submit: ${describe(error)} ${advice}`);
  });
  if (authorised) return;
  throw new Error(
    `${account} is not an authorised observer of ${vlburn}. Authorise it, or change OBSERVER_PRIVATE_KEY.`,
  );
}
