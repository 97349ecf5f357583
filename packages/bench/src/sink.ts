import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

/** A receiver that acknowledges everything at once, and counts. */
export async function serveSink() {
  const received = { count: 0, firstAt: 0, lastAt: 0 };
  let onNext: ((at: number) => void) | undefined;
  const server = createServer((request, response) => {
    request.resume().on("end", () => {
      response.writeHead(204).end();
      received.count++;
      received.lastAt = performance.now();
      received.firstAt ||= received.lastAt;
      onNext?.(received.lastAt);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    received,
    /** Resolves to the time at which the next request arrives. */
    next: () =>
      new Promise<number>((resolve) => {
        onNext = resolve;
      }),
    close: () => server.close().closeAllConnections(),
  };
}
