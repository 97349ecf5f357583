import type { IncomingMessage } from "node:http";
import { formatUnits, parseUnits } from "viem";
import { z } from "zod";
import { Refusal, type Reply, readBody } from "../common/http.ts";
import type { Terms } from "./allocate.ts";
import type { Ledger } from "./ledger.ts";

const DECIMALS = 6;
const YEAR_SECONDS = 365 * 24 * 3600;
const amountError = 'must be a string of USDC above zero, such as "19.99", with at most 6 decimals';

const newInvoice = z.strictObject({
  amount: z.string(amountError).regex(/^(?=.*[1-9])\d{1,12}(\.\d{1,6})?$/, amountError),
  expiresInSeconds: z.int().min(1).max(YEAR_SECONDS).default(3600),
});

const usdc = (atomic: bigint | string) => formatUnits(BigInt(atomic), DECIMALS);

async function readTerms(request: IncomingMessage): Promise<Terms> {
  // A web page cannot send this type to another origin, so a browser on this machine cannot be made to create invoices.
  if (!request.headers["content-type"]?.startsWith("application/json"))
    throw new Refusal(415, "Send application/json.");
  const body = await readBody(request);
  try {
    const { amount, expiresInSeconds } = newInvoice.parse(JSON.parse(body.toString()));
    const expiresAt = Math.floor(Date.now() / 1000) + expiresInSeconds;
    return { amountAtomic: String(parseUnits(amount, DECIMALS)), expiresAt };
  } catch (error) {
    throw new Refusal(400, error instanceof z.ZodError ? z.prettifyError(error) : "The body is not JSON.");
  }
}

function present(invoice: ReturnType<Ledger["find"]>) {
  if (!invoice) throw new Refusal(404, "There is no such invoice.");
  const { id, status, address, addressIndex, expiresAt, received, counted } = invoice;
  const amount = BigInt(invoice.amountAtomic);
  const refundable = { paid: received - amount, pending: received - counted, expired: received }[status];
  return {
    id,
    status,
    address,
    addressIndex,
    expiresAt,
    amount: usdc(amount),
    received: usdc(received),
    due: usdc(status === "pending" ? amount - counted : 0n),
    refundable: usdc(refundable),
    payments: invoice.payments.map(({ outcome, amountAtomic, sender, transactionHash, paidAt }) => {
      return { outcome, amount: usdc(amountAtomic), sender, transactionHash, paidAt };
    }),
  };
}

/** `POST /invoices` and `GET /invoices/<id>`. `issue` stores a new invoice and returns its id. */
export function createApi(ledger: Ledger, issue: (terms: Terms) => Promise<string>) {
  return async (request: IncomingMessage): Promise<Reply> => {
    const route = `${request.method} ${request.url}`;
    if (route === "POST /invoices") {
      return { status: 201, body: present(ledger.find(await issue(await readTerms(request)))) };
    }
    const id = /^GET \/invoices\/([\w-]+)$/.exec(route)?.[1];
    if (!id) throw new Refusal(404, "Use POST /invoices or GET /invoices/<id>.");
    return { status: 200, body: present(ledger.find(id)) };
  };
}
