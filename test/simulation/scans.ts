import { repeatable, usdcBaseScan } from "chain-watcher";
import { SHOP, TILL } from "./world.ts";

const TRANSFER = "0xddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef";
const WALLETS = [SHOP, TILL];

const topicOf = (address) => `0x${address.slice(2).padStart(64, "0")}`;
const partiesOf = ({ topics: [, from, to], data }) => ({
  from: `0x${from.slice(26)}`,
  to: `0x${to.slice(26)}`,
  amountAtomic: String(BigInt(data)),
});

/** What a user would write: it asks the node directly, and keeps no guard of its own. */
function getLogs({ provider, world }, { fromBlock, toBlock }, recipients) {
  const blocks = { fromBlock: `0x${fromBlock.toString(16)}`, toBlock: `0x${toBlock.toString(16)}` };
  const filter = { address: world.chain.token, topics: [TRANSFER, null, recipients.map(topicOf)], ...blocks };
  return provider.request({ method: "eth_getLogs", params: [filter] });
}

const ownLogs = (parts) => async (range) =>
  (await getLogs(parts, range, WALLETS)).map((log) => ({ ...log, ...partiesOf(log) }));

let madeUp = 0;

/** It asks only for the invoices that are still open, and returns records of its own shape, with these of a log's fields. */
const invoices =
  (...fields) =>
  (parts) =>
  async (range) => {
    const open = parts.merchant.openInvoices();
    const logs = open.length > 0 ? await getLogs(parts, range, open) : [];
    return logs.map((log) => ({
      ...Object.fromEntries(["transactionHash", ...fields].map((name) => [name, log[name]])),
      ...partiesOf(log),
      foundAt: new Date(),
      ...(parts.madeUpIds && { id: ++madeUp }),
    }));
  };

const builtIn = ({ provider, addressBook, direction }) =>
  usdcBaseScan({ provider, addresses: WALLETS, addressBook, direction, reconcileIntervalMs: false });

function wrapped(parts) {
  const inner = builtIn(parts);
  const reshape = ({ eventId, ...transfer }) => ({ ...(parts.ownShape || { eventId }), ...transfer, note: "wrapped" });
  return async (range) => (await inner(range)).map(reshape);
}

/** `tokens`: it is the built-in scan at heart. */
export const SCANS = {
  "built-in": { create: builtIn, tokens: true, reconciles: true },
  wrapped: { create: wrapped, tokens: true },
  repeatable: { create: (parts) => repeatable(ownLogs(parts)) },
  "own logs": { create: ownLogs },
  invoices: { create: invoices("blockNumber", "blockHash", "logIndex"), invoices: true },
  "invoices with no hash": { create: invoices("blockNumber", "logIndex"), invoices: true, hashless: true },
  "invoices with no position": { create: invoices(), invoices: true, hashless: true },
};
