import { createTestChain, testAddress } from "chain-watcher/testing";
import { expect } from "vitest";
import { chainBooks, plainBooks } from "../support/books.ts";
import { queryOnce } from "../support/postgres.ts";

/** A shop with a chain and a database of its own. Its `till` is one row, which every credit locks. */
export async function openShop(server) {
  const [chain, address, databaseUrl] = [createTestChain(), testAddress("shop"), await server.createDatabase()];
  await queryOnce(databaseUrl, "CREATE TABLE till AS SELECT 0 AS balance");
  const balance = async () => (await queryOnce(databaseUrl, "TABLE till"))[0].balance;
  let paid = 0;
  return {
    chain,
    address,
    databaseUrl,
    balance,
    startBlock: chain.head + 1,
    pay(count = 1) {
      for (let n = 0; n < count; n++) chain.pay({ to: address, amount: 1 });
      chain.mine(13);
      paid += count;
    },
    /** Waits until each payment is credited exactly once, and is among `messages`. */
    async settled(messages) {
      await expect.poll(() => plainBooks(messages)).toEqual(chainBooks(chain, [address]));
      expect(await balance()).toBe(paid);
    },
  };
}
