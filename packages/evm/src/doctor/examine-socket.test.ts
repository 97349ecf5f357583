import { once } from "node:events";
import { doctor, rpcProvider } from "chain-watcher";
import { createTestChain } from "chain-watcher/testing";
import { expect, onTestFinished, test } from "vitest";
import { WebSocketServer } from "ws";

test("a socket passes whose first push comes in one packet with the subscription's reply", async () => {
  const node = await createTestChain().provider.serve();
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  onTestFinished(() => [server.close(), node.close()][1]);
  server.on("connection", (socket) =>
    socket.on("message", (text) => {
      const { id, method } = JSON.parse(text);
      socket.send(JSON.stringify({ id, result: method === "eth_chainId" ? "0x2105" : "0x1" }));
      if (method !== "eth_subscribe") return;
      socket.send(JSON.stringify({ method: "eth_subscription", params: { subscription: "0x1", result: {} } }));
    }),
  );
  await once(server, "listening");
  const { checks } = await doctor({ provider: rpcProvider([node.url, `ws://127.0.0.1:${server.address().port}`]) });
  expect(checks.find(({ check }) => check === "pushes")).toMatchObject({ status: "pass" });
});
