import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { RefusalError } from "./rpc-methods.ts";

/** A simulated node that is listening on loopback. */
export interface TestServer {
  url: string;
  close(): Promise<void>;
}

interface Call {
  id: unknown;
  method: string;
  params?: unknown[];
}

export async function serveNode(request: (call: Call) => Promise<unknown>, port: number): Promise<TestServer> {
  async function reply(call: Call): Promise<{ status: number; body: object }> {
    const envelope = { jsonrpc: "2.0", id: call.id };
    try {
      return { status: 200, body: { ...envelope, result: await request(call) } };
    } catch (error) {
      if (!(error instanceof RefusalError)) throw error;
      const { code, message, data, status = 200 } = error;
      return { status, body: { ...envelope, error: { code, message, data } } };
    }
  }

  async function replyToBatch(calls: Call[]) {
    return { status: 200, body: (await Promise.all(calls.map(reply))).map(({ body }) => body) };
  }

  const server = createServer(async (incoming, outgoing) => {
    try {
      const received = (await json(incoming)) as Call | Call[];
      const { status, body } = await (Array.isArray(received) ? replyToBatch(received) : reply(received));
      outgoing.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    } catch {
      outgoing.destroy(); // any other error from an interceptor stands for a dropped connection
    }
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
