import { readFileSync } from "node:fs";
import solc from "solc";
import type { Abi, Hex } from "viem";

interface Output {
  errors?: { severity: string; formattedMessage: string }[];
  contracts: { source: Record<ContractName, { abi: Abi; evm: { deployedBytecode: { object: string } } }> };
}

export type ContractName = "Token" | "VLBurnStandIn";

let output: Output | undefined;

function compileAll(): Output {
  const content = readFileSync(new URL("contracts.sol", import.meta.url), "utf8");
  const settings = { evmVersion: "cancun", outputSelection: { "*": { "*": ["abi", "evm.deployedBytecode.object"] } } };
  const input = { language: "Solidity", sources: { source: { content } }, settings };
  const compiled: Output = JSON.parse(solc.compile(JSON.stringify(input)));
  const error = compiled.errors?.find(({ severity }) => severity === "error");
  if (error) throw new Error(error.formattedMessage);
  return compiled;
}

/** A contract of contracts.sol, with the code that runs at its address. */
export function compile(name: ContractName): { abi: Abi; bytecode: Hex } {
  output ??= compileAll();
  const { abi, evm } = output.contracts.source[name];
  return { abi, bytecode: `0x${evm.deployedBytecode.object}` };
}
