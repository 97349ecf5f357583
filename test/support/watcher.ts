import { createChainWatcher, memoryCheckpointStore, usdcBaseScan } from "chain-watcher";
import { createTestChain, testAddress } from "chain-watcher/testing";
import { onTestFinished } from "vitest";

export const SHOP = testAddress("shop");

/** Wraps a token scan, so that the watcher must name its records. */
export const ownRecords = (inner) => async (range) => (await inner(range)).map(({ eventId, ...transfer }) => transfer);

/** Leaves of a plain store's verified events what checkpoint format 1 did. */
export function forgetIds(store) {
  const { keptIds, ...checkpoint } = store.load("test");
  if (keptIds) store.save("test", { ...checkpoint, forgottenThrough: checkpoint.verifiedBlock });
}

/** A simulated chain, and watchers of its shop that share one store and record what they are told. */
export function watchedChain(chainOptions = {}) {
  const chain = createTestChain(chainOptions);
  const startBlock = chain.head + 1;
  const store = memoryCheckpointStore();
  const seen = { handled: [], errors: [], reorgs: [] };

  function watch(options = {}) {
    const provider = options.provider ?? chain.provider;
    const watcher = createChainWatcher({
      id: "test",
      provider,
      startBlock,
      checkpointStore: store,
      pollIntervalMs: 5,
      logger: {},
      scan: options.scan ?? usdcBaseScan({ provider, addresses: [SHOP] }),
      handle: (record, context) => void seen.handled.push({ ...record, ...context }),
      onReorg: (reorg) => void seen.reorgs.push(reorg),
      ...options,
    });
    watcher.on("error", (error) => seen.errors.push(error));
    onTestFinished(watcher.stop);
    return watcher;
  }

  /** Pays the shop in a block of its own, and mines until that is confirmed. */
  function payAndConfirm(amount) {
    const transaction = chain.pay({ to: SHOP, amount });
    const block = chain.mine();
    chain.mine(12);
    return { transaction, block };
  }

  /** Replaces `block` and everything after it with a longer fork. `fill` may send what its first block holds. */
  function reorg(block, fill = () => {}) {
    const { head } = chain;
    chain.fork(block);
    fill();
    chain.mine(head - chain.head + 1);
  }

  /** Lets enough blocks and calls pass for everything so far to be verified and forgotten. */
  async function verify(watcher) {
    for (let run = 0; run < 4; run++) {
      chain.mine(3 * (chainOptions.finalityDepth ?? 6_000));
      await watcher.catchUp();
    }
  }

  const amounts = () => seen.handled.map(({ amountAtomic }) => amountAtomic);
  /** The same in the books of a handler that takes each id once. */
  const credits = () =>
    [...new Map(seen.handled.toReversed().map(({ eventId, amountAtomic }) => [eventId, amountAtomic])).values()].sort();
  return { chain, startBlock, store, ...seen, watch, payAndConfirm, reorg, verify, amounts, credits };
}
