import {
  type Address,
  type Hash,
  type Hex,
  keccak256,
  type LocalAccount,
  type PublicClient,
  parseTransaction,
  type TransactionSerializableEIP1559,
} from "viem";

/** A signed transaction, which can be broadcast any number of times and is mined at most once. */
export interface Signed {
  hash: Hash;
  nonce: number;
  raw: Hex;
}

export type Sender = ReturnType<typeof createSender>;

/** Nodes accept a replacement only if both of its fees are at least a tenth higher. */
function outbid(offered: bigint, market: bigint): bigint {
  const raised = offered + offered / 8n + 1n;
  return market > raised ? market : raised;
}

/** The observer account's dealings with the chain. It keeps no state. */
export function createSender(client: PublicClient, account: LocalAccount, to: Address) {
  async function sign(transaction: TransactionSerializableEIP1559 & { nonce: number }): Promise<Signed> {
    const raw = await account.signTransaction(transaction);
    return { hash: keccak256(raw), nonce: transaction.nonce, raw };
  }

  return {
    /** Every nonce below this has been mined. */
    minedCount: () => client.getTransactionCount({ address: account.address }),

    /** Rejects, at no cost, if the call would revert. */
    async prepare(data: Hex, nonce: number): Promise<Signed> {
      const [chainId, gas, fees] = await Promise.all([
        client.getChainId(),
        client.estimateGas({ account: account.address, to, data, prepare: false }),
        client.estimateFeesPerGas(),
      ]);
      return sign({ chainId, to, data, nonce, gas: (gas * 3n) / 2n, ...fees });
    },

    /** The same call and nonce at a higher price, but only if the market has passed it: fees never run away. */
    async reprice({ raw, nonce }: Signed): Promise<Signed | undefined> {
      const stuck = parseTransaction(raw) as TransactionSerializableEIP1559;
      const { chainId, data, gas, maxFeePerGas: cap = 0n, maxPriorityFeePerGas: tip = 0n } = stuck;
      const market = await client.estimateFeesPerGas();
      if (market.maxFeePerGas <= cap && market.maxPriorityFeePerGas <= tip) return undefined;
      const maxFeePerGas = outbid(cap, market.maxFeePerGas);
      const maxPriorityFeePerGas = outbid(tip, market.maxPriorityFeePerGas);
      return sign({ chainId, to, data, nonce, gas, maxFeePerGas, maxPriorityFeePerGas });
    },

    /** Hands the transaction to the node, unless the node has it. */
    async broadcast({ hash, raw }: Signed): Promise<void> {
      const known = await client.request({ method: "eth_getTransactionByHash", params: [hash] });
      if (!known) await client.sendRawTransaction({ serializedTransaction: raw });
    },

    /** Which of the transactions was mined, if any, and whether that can still change. */
    async findMined(versions: Signed[]) {
      for (const { hash } of versions) {
        const receipt = await client.request({ method: "eth_getTransactionReceipt", params: [hash] });
        if (!receipt) continue;
        const blockNumber = BigInt(receipt.blockNumber);
        const finalized = await client.getBlock({ blockTag: "finalized" });
        const final =
          blockNumber <= finalized.number && (await client.getBlock({ blockNumber })).hash === receipt.blockHash;
        return { hash, final, succeeded: receipt.status !== "0x0" };
      }
      return undefined;
    },
  };
}
