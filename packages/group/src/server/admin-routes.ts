import { createHash, timingSafeEqual } from "node:crypto";
import type { Context, MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { Hono } from "hono/tiny";
import type { GroupBook } from "../group-book.ts";
import type { Member } from "../member.ts";
import { listAddresses, parseAdditions } from "./addresses.ts";
import { askedFor, json, refuse } from "./http.ts";
import { lookUpTransaction } from "./look-up-transaction.ts";

/** Room for 20,000 bare addresses. */
const MAX_BODY_BYTES = 2 ** 20;

/** Digests have one length, so the comparison tells nothing of the token's. */
const digest = (text: string) => createHash("sha256").update(text).digest();

function bearerOf(token: string): MiddlewareHandler {
  const expected = digest(token);
  return async (c, next) => {
    const [, given = ""] = /^Bearer +(\S+)$/i.exec(c.req.header("authorization") ?? "") ?? [];
    if (timingSafeEqual(digest(given), expected)) return next();
    c.header("www-authenticate", "Bearer");
    return refuse(c, 401, "UNAUTHORIZED", "Send the admin token as `Authorization: Bearer <token>`.");
  };
}

/** What a backend in another language needs for each order. */
export function adminRoutes(members: Member[], book: GroupBook, token: string) {
  const bearer = bearerOf(token);
  const small = bodyLimit({
    maxSize: MAX_BODY_BYTES,
    onError(c) {
      // The rest of the body is never read, so the client must not use this connection again.
      c.header("connection", "close");
      return refuse(c, 413, "TOO_LARGE", "A body may have 1 MiB. Send the addresses in several requests.");
    },
  });
  const idsAskedFor = (c: Context) => askedFor(c, members).map(({ id }) => id);

  return new Hono()
    .get("/addresses", bearer, async (c) => json(c, await listAddresses(askedFor(c, members), c.req.query())))
    .post("/addresses", bearer, onlyWatcherInQuery, small, async (c) => {
      const [watchers, { addresses, distinct, ...defaults }] = [
        idsAskedFor(c),
        parseAdditions(await c.req.arrayBuffer()),
      ];
      await book.add(addresses, { ...defaults, watchers });
      return json(c, { watching: distinct, watchers });
    })
    .delete("/addresses/:address", bearer, onlyWatcherInQuery, async (c) => {
      const watchers = idsAskedFor(c);
      return json(c, { removed: await book.remove(c.req.param("address"), { watchers }), watchers });
    })
    .get("/transactions/:hash", bearer, async (c) => {
      const { status, ...answer } = await lookUpTransaction(askedFor(c, members), c.req.param("hash"));
      return json(c, answer, status);
    });
}

/** Ignoring a `?fromBlock=` would lose payments, and a mistyped `?watcher=` would change every book. */
const onlyWatcherInQuery: MiddlewareHandler = async (c, next) =>
  Object.keys(c.req.query()).every((name) => name === "watcher")
    ? next()
    : refuse(c, 400, "INVALID_OPTIONS", "The query may hold only `watcher`.");
