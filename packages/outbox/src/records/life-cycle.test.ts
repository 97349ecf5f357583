import { testAddress } from "chain-watcher/testing";
import { expect, test } from "vitest";
import { chainBooks, plainBooks, revisedBooks } from "../../../../test/support/books.ts";
import { outboxWorld } from "../../../../test/support/outbox.ts";
import { SHOP } from "../../../../test/support/watcher.ts";

async function paid({ send = true, status = 204, chainOptions } = {}) {
  const world = await outboxWorld(chainOptions);
  const { receiver, watch, sender } = world;
  const payment = world.payAndConfirm(5);
  await watch().catchUp();
  receiver.respond = () => status;
  if (send) await sender({ maxAttempts: 1 }).runOnce();
  receiver.respond = () => 204;
  async function sync() {
    await watch().catchUp();
    await sender({ concurrency: 1 }).runOnce();
  }
  return { ...world, ...payment, sync, types: () => receiver.accepted.map(({ type }) => type) };
}

test("the bytes of a transfer are fixed", async () => {
  const { chain, receiver, transaction, block } = await paid();
  const [{ body, headers }] = receiver.attempts;
  const eventId = `8453:${chain.token}:${transaction.hash}:0`;
  const { transferId } = JSON.parse(body);
  expect(transferId).toMatch(new RegExp(`^${eventId.slice(0, -1)}[\\da-f]{16}-0$`));
  expect(body).toBe(
    `{"type":"transfer","eventId":"${eventId}","transferId":"${transferId}",` +
      `"revision":0,"chainId":8453,"token":"${chain.token}",` +
      `"from":"${testAddress("payer")}","to":"${SHOP}","direction":"incoming","amountAtomic":"5","amountUSDC":"0.000005",` +
      `"amount":"0.000005","decimals":6,"symbol":"USDC","transactionHash":"${transaction.hash}","logIndex":0,"blockNumber":${block},` +
      `"blockHash":"${chain.snapshot().branch.hashAt(block)}","blockTimestamp":${chain.timestampAt(block)}}`,
  );
  expect(headers).toMatchObject({
    "idempotency-key": eventId,
    "webhook-id": eventId,
    "content-type": "application/json",
  });
});

test("a transfer that only moved sends nothing new", async () => {
  const { chain, reorg, block, transaction, sync, types } = await paid();
  reorg(block, () => chain.reinclude(transaction));
  await sync();
  expect(types()).toEqual(["transfer"]);
});

test("a transfer that was dropped before it was sent is never mentioned, and is a plain transfer if it returns", async () => {
  const { chain, reorg, block, transaction, sync, types, outbox } = await paid({ send: false });
  reorg(block);
  await sync();
  expect([types(), await outbox.counts()]).toEqual([[], { pending: 0, delivered: 0, dead: 0, held: 1 }]);
  chain.reinclude(transaction);
  chain.mine(13);
  await sync();
  expect(types()).toEqual(["transfer"]);
});

test("another amount is a revert and a restore, with no amount at the top level", async () => {
  const { chain, reorg, block, transaction, sync, receiver } = await paid();
  reorg(block, () => chain.reinclude(transaction, { to: SHOP, amount: 6 }));
  await sync();
  const [first, reverted, restored] = receiver.accepted;
  expect(reverted).toEqual({ type: "transfer.reverted", eventId: `${first.eventId}:r1`, revision: 1, original: first });
  expect(restored).toMatchObject({ revision: 2, original: { eventId: first.eventId, amountAtomic: "6", logIndex: 1 } });
  expect(revisedBooks(receiver.accepted)).toEqual(chainBooks(chain, [SHOP]));
});

test("an unacknowledged transfer is reverted, and sent again byte for byte once it is restored", async () => {
  const { chain, reorg, block, transaction, sync, types, receiver, outbox } = await paid({ status: 500 });
  reorg(block);
  await sync();
  expect(await outbox.requeue(receiver.attempts[0].message.eventId)).toBe(false);
  chain.reinclude(transaction);
  chain.mine(13);
  await sync();
  expect(types()).toEqual(["transfer.reverted", "transfer.restored", "transfer"]);
  expect(receiver.attempts[3].body).toBe(receiver.attempts[0].body);
});

test("a different transfer that lands on a published index gets a suffix", async () => {
  const { chain, watch, sender, receiver, reorg } = await outboxWorld();
  const [first, second] = [
    { to: SHOP, amount: 1 },
    { to: SHOP, amount: 2, from: testAddress("other") },
  ];
  const transaction = chain.pay({ to: testAddress("stranger"), amount: 0 }, first);
  const block = chain.mine(13) - 12;
  await watch().catchUp();
  reorg(block, () => chain.reinclude(transaction, second, first));
  await watch().catchUp();
  await sender({ concurrency: 1 }).runOnce();
  expect(receiver.accepted.map(({ eventId }) => eventId.split(":")[3])).toEqual(["1", "1-1"]);
  expect(plainBooks(receiver.accepted)).toEqual(chainBooks(chain, [SHOP]));
});

test("a halt stops delivery too, and a rewind below finality corrects what the watcher had forgotten", async () => {
  const { chain, reorg, block, sync, types, watch, sender, enqueue, receiver } = await paid({
    chainOptions: { finalityDepth: 100 },
  });
  chain.mine(300);
  await enqueue(7);
  reorg(block);
  await expect(watch().catchUp()).rejects.toMatchObject({ code: "REORG_BELOW_FINALITY" });
  await sender().runOnce();
  expect(receiver.attempts).toHaveLength(1);
  await watch().rewind(block - 1);
  await sync();
  expect(types()).toEqual(["transfer", "transfer.reverted"]);
});

test("pruning keeps deduplication, and leaves what is not final or not delivered", async () => {
  const { chain, enqueue, outbox, watch, sync, block, entries, receiver } = await paid({
    chainOptions: { finalityDepth: 100 },
  });
  const before = new Date(Date.now() + 86_400_000);
  expect(await outbox.prune({ before })).toBe(0);
  await enqueue(6);
  chain.mine(300);
  await watch().catchUp();
  expect(await outbox.prune({ before: new Date(0) })).toBe(0);
  expect(await outbox.prune({ before })).toBe(1);
  await watch().rescan({ fromBlock: block, toBlock: chain.head });
  await sync();
  expect(await entries()).toMatchObject([{ transfer: { amountAtomic: "6" } }]);
  expect(receiver.accepted.map(({ amountAtomic }) => amountAtomic)).toEqual(["5", "6"]);
});

test("enqueue refuses to work outside its own commit", async () => {
  const { watch, payAndConfirm, store } = await outboxWorld();
  payAndConfirm(1);
  await expect(watch({ checkpointStore: store }).runOnce()).rejects.toThrow(/checkpointStore is this outbox/);
  watch();
  expect(() => watch({ id: "another" })).toThrow(/one outbox per watcher/);
});

test("a transfer that the handler did not enqueue gets no transfer.finalized", async () => {
  const { chain, outbox, watch, payAndConfirm, entries } = await outboxWorld();
  const handle = (transfer, context) => void (transfer.amountAtomic === "2" && outbox.enqueue(transfer, context));
  const watcher = watch({ handle, onFinal: outbox.enqueueFinal });
  for (const amount of [1, 2]) payAndConfirm(amount);
  await watcher.catchUp();
  chain.mine(6_100);
  await watcher.catchUp();
  expect((await entries()).map(({ type }) => type).sort()).toEqual(["transfer", "transfer.finalized"]);
});
