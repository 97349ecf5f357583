import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { createChainWatcher, erc20Scan, memoryCheckpointStore } from "chain-watcher";
import { createTestChain, RefusalError, testAddress } from "chain-watcher/testing";
import { afterAll } from "vitest";
import { lineOf } from "./books.ts";

export const shop = testAddress("shop");
export const START = 1_000_001;
/** Mining this many blocks makes everything before them final. */
export const FINALITY = 200;

// Not `onTestFinished`, which cannot tell concurrent tests apart.
const cleanUps = [];
export const cleanUp = (task) => void cleanUps.push(task);
afterAll(() => Promise.all(cleanUps.map((task) => task())));

export const wallets = (count) => Array.from({ length: count }, (_, index) => testAddress(`wallet ${index}`));
export const newChain = (options = {}) => createTestChain({ finalityDepth: FINALITY, ...options });
export const blocksOf = ({ fromBlock, toBlock }) => toBlock - fromBlock + 1;
export const widthOf = ({ topics = [] }) => Math.max(1, ...topics.map((list) => [list].flat().length));

export function refuse(refusal) {
  throw new RefusalError(refusal);
}

/** A chain whose payments, `gap` blocks apart, are all final. */
export function paidChain({ payments = 20, gap = 50, to = [shop], ...options } = {}) {
  const chain = newChain(options);
  for (let index = 0; index < payments; index++) {
    chain.pay({ to: to[(index * 37) % to.length], amount: index + 1 });
    chain.mine(gap);
  }
  chain.mine(FINALITY);
  return chain;
}

/** Puts `fault(filter, serve)` in front of a node's log queries, and returns the filters it is sent. */
export function onLogs(node, fault = (_filter, serve) => serve()) {
  const filters = [];
  node.intercept = ({ method, params: [filter] }, serve) => {
    if (method !== "eth_getLogs") return serve();
    filters.push(filter);
    return fault(filter, serve);
  };
  return filters;
}

/** A watcher for the shop's incoming USDC, and everything that it has told its user. */
export function watchTransfers(provider, { scan: scanOptions = {}, ...options } = {}) {
  const seen = { credited: new Map(), handled: [], reverted: [], errors: [], logged: [] };
  const log = (fields, message) => seen.logged.push({ ...fields, message });
  const watcher = createChainWatcher({
    id: "test",
    provider,
    checkpointStore: memoryCheckpointStore(),
    scan: erc20Scan({ provider, token: "usdc", addresses: [shop], direction: "incoming", ...scanOptions }),
    handle(transfer, { eventId }) {
      seen.handled.push(transfer);
      seen.credited.set(eventId, transfer);
    },
    onRevert(eventId) {
      seen.reverted.push(eventId);
      seen.credited.delete(eventId);
    },
    startBlock: START,
    pollIntervalMs: 10,
    logger: { warn: log, error: log },
    ...options,
  });
  watcher.on("error", (error) => seen.errors.push(error));
  cleanUp(watcher.stop);
  return { ...seen, watcher, books: () => [...seen.credited.values()].map(lineOf).sort() };
}

export async function urlOf(node, options = {}) {
  const server = await node.serve(options);
  cleanUp(server.close);
  return server.url;
}

/** Serves a node on loopback. `endpoint.tamper(call, response)` returns something truthy if it took over the reply. */
export async function serveTampered(node, tamper) {
  const endpoint = { url: "", tamper, requests: [] };
  const server = createServer(async (request, response) => {
    const call = await json(request).catch(() => undefined);
    endpoint.requests.push({ path: request.url, headers: request.headers, call, at: performance.now() });
    if (!call || (await endpoint.tamper(call, response))) return;
    const reply = await node.request(call).then(
      (result) => ({ result }),
      ({ code, message }) => ({ error: { code, message } }),
    );
    response
      .setHeader("content-type", "application/json")
      .end(JSON.stringify({ jsonrpc: "2.0", id: call.id, ...reply }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  cleanUp(() => void server.close().closeAllConnections());
  return Object.assign(endpoint, { url: `http://127.0.0.1:${server.address().port}` });
}
