import { z } from "zod";
import { either, integer } from "./value-types.ts";

// viem's list of chains takes longer to load than the whole of this program.
const CHAIN_IDS = new Map(
  Object.entries({
    base: 8453,
    basemainnet: 8453,
    basesepolia: 84532,
    ethereum: 1,
    eth: 1,
    mainnet: 1,
    sepolia: 11155111,
    arbitrum: 42161,
    arbitrumone: 42161,
    arbitrumsepolia: 421614,
    optimism: 10,
    op: 10,
    opmainnet: 10,
    optimismsepolia: 11155420,
    polygon: 137,
    polygonamoy: 80002,
    avalanche: 43114,
    avalanchefuji: 43113,
    bsc: 56,
    bnb: 56,
    celo: 42220,
    gnosis: 100,
    linea: 59144,
    unichain: 130,
    zksync: 324,
    anvil: 31337,
  }),
);

const chainName = z
  .string()
  .transform((name) => CHAIN_IDS.get(name.toLowerCase().replace(/[\s_-]/g, "")))
  .pipe(z.number());

export const chainId = either(integer(1), chainName, "a chain id, or a name such as base, base-sepolia or ethereum");
