import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { upgradeWatcher } from "../../packages/outbox/src/storage/version-1.ts";
import { SHOP, watchedChain } from "../support/watcher.ts";

const { ids, checkpoint } = JSON.parse(
  gunzipSync(readFileSync(new URL("version-1/checkpoint.json.gz", import.meta.url))),
);

test("a version 1 checkpoint goes on, repeats nothing, and still follows its unfinalized payment", async () => {
  const { chain, store, watch, reorg, handled } = watchedChain({ finalityDepth: 100 });
  const [, recent] = [300, 20].map((blocks) => ({
    transaction: chain.pay({ to: SHOP, amount: blocks }),
    block: chain.mine(blocks) - blocks + 1,
  }));
  store.save("test", checkpoint);
  const onRevert = vi.fn();
  const watcher = watch({ onRevert });
  await watcher.catchUp();
  expect(handled).toEqual([]);

  reorg(recent.block);
  await watcher.catchUp();
  chain.reinclude(recent.transaction);
  chain.mine(13);
  await watcher.catchUp();
  expect(onRevert.mock.calls).toMatchObject([[ids[1], { revision: 1 }]]);
  expect(handled).toMatchObject([{ eventId: ids[1], revision: 2 }]);
});

test("an operator's rewind does not revert a version 1 event that has no block hash", async () => {
  const { chain, store, watch } = watchedChain({ finalityDepth: 100 });
  for (const blocks of [300, 20]) chain.pay({ to: SHOP, amount: blocks }) && chain.mine(blocks);
  store.save("test", { ...checkpoint, events: checkpoint.events.map((event) => ({ ...event, blockHash: null })) });
  const onRevert = vi.fn();
  const watcher = watch({ onRevert });
  await watcher.rewind(chain.head - 50);
  await watcher.catchUp();
  expect(onRevert).not.toHaveBeenCalled();
});

test("a built-in scan's outstanding backfills carry over, and a wrapped scan gets none for its old addresses", () => {
  const bookUnder = (identity, backfilledVersion) =>
    upgradeWatcher({ checkpoint: { ...checkpoint, identity }, backfilledVersion, newestVersion: 5 }).checkpoint.book;
  expect(bookUnder(checkpoint.identity, 2)).toEqual({ version: 2, retired: 5, marks: [] });
  expect(bookUnder({ chainId: "8453" }, 0).covered).toBe("*");
});
