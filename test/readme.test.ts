import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { createTestChain, testAddress } from "chain-watcher/testing";
import { transform } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { ROOT, startNode } from "./support/process.ts";
import { scratchFolder } from "./support/scratch.ts";

/** Starts a page's first TypeScript block, from a folder in which its imports resolve. */
async function startBlockOf(page, options) {
  const [, source] = /^```ts\n(.*?)^```/ms.exec(readFileSync(join(ROOT, page), "utf8"));
  const folder = `${ROOT}.cache`;
  const file = join(folder, `run-${page.replace("/", "-")}.mjs`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, (await transform(source, { loader: "ts" })).code);
  return startNode([file], options);
}

test("the README's program books real income once, as copied, through a reorg and a return", async () => {
  const [chain, cwd] = [createTestChain({ finalityDepth: 100 }), scratchFolder()];
  const [shop, till] = ["shop", "till"].map(testAddress);
  const server = await chain.provider.serve();
  onTestFinished(server.close);
  const env = { RPC_URL: server.url, WALLET: `${shop},${till}` };
  const db = new Sqlite(join(cwd, "shop.sqlite"));
  onTestFinished(() => db.close());
  const hasBooked = (rows) => expect.poll(() => db.prepare("SELECT amount, final FROM paid").all()).toEqual(rows);
  /** A start polls at once, which saves waiting for the interval. */
  async function runUntil(isDone) {
    const program = await startBlockOf("README.md", { cwd, env });
    await isDone(program);
    program.child.kill("SIGKILL");
    await program.exited;
  }

  const payment = chain.pay({ to: shop, amount: 1_500_000 });
  chain.pay({ to: shop, amount: 0 }, { from: shop, to: till, amount: 1_500_000 });
  const block = chain.mine();
  await runUntil((program) => expect.poll(() => program.stdout).toBe("1.500000 USDC is on its way\n"));
  chain.mine(12);
  await runUntil(() => hasBooked([{ amount: "1.500000", final: 0 }]));
  chain.fork(block);
  chain.mine(20);
  await runUntil(() => hasBooked([]));
  chain.reinclude(payment);
  chain.mine(300);
  await runUntil(() => hasBooked([{ amount: "1.500000", final: 1 }]));
});

test("the testing page's program passes its own assertions", async () => {
  expect(await (await startBlockOf("docs/testing.md")).exited).toMatchObject({ code: 0 });
});
