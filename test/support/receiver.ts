import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { onTestFinished } from "vitest";

export const SECRET = `whsec_${Buffer.alloc(32, 7).toString("base64")}`;

/**
 * A webhook endpoint that verifies with the reference library. `respond(message, response)` returns a status,
 * or nothing if it has taken over the response. Only a 2xx counts as accepted.
 */
export async function serveReceiver({ secret = SECRET, port = 0 } = {}) {
  const receiver = { url: "", secret, attempts: [], accepted: [], respond: (_message, _response) => 204, close };
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => "");
    let message;
    try {
      message = new Webhook(receiver.secret).verify(body, request.headers);
    } catch {
      return response.writeHead(401).end();
    }
    receiver.attempts.push({ message, body, headers: request.headers, path: request.url });
    const status = await receiver.respond(message, response);
    if (status >= 200 && status < 300) receiver.accepted.push(message);
    if (status) response.writeHead(status).end();
  });

  function close() {
    server.close();
    server.closeAllConnections();
  }

  await once(server.listen(port, "127.0.0.1"), "listening");
  receiver.url = `http://127.0.0.1:${server.address().port}/hooks`;
  onTestFinished(close);
  return receiver;
}
