import { type Hex, isAddress } from "viem";
import { privateKeyToAccount } from "viem/accounts";
import { z } from "zod";
import { confirmations, listOf, pollIntervalMs, required, rpcUrls, whole } from "../common/env.ts";

const address = required
  .refine((text): boolean => isAddress(text), "must be an address, in lower case or with a valid checksum")
  .transform((text) => text.toLowerCase() as Hex);

const account = required.transform((key, context) => {
  try {
    return privateKeyToAccount(z.templateLiteral(["0x", z.hex().length(64)]).parse(key));
  } catch {
    context.addIssue("must be a private key: 0x and 64 hex digits"); // the library's own error may quote the key
    return z.NEVER;
  }
});

export const variables = z
  .object({
    RPC_URL: rpcUrls,
    OBSERVER_PRIVATE_KEY: account,
    VLBURN_ADDRESS: address,
    TOKEN_ADDRESSES: listOf(address).refine((tokens) => new Set(tokens).size === tokens.length, "names a token twice"),
    POST_BURN_IDS: listOf(whole),
    // An arrival's key is its position, and a burn cannot be undone, so nothing less is safe from reorgs.
    CONFIRMATIONS: confirmations.default("finalized"),
    START_BLOCK: whole.optional(),
    DB_PATH: z.string().default("vlburn.sqlite"),
    POLL_INTERVAL_MS: pollIntervalMs,
  })
  .superRefine(({ TOKEN_ADDRESSES: tokens, POST_BURN_IDS: ids }, context) => {
    if (ids.length === tokens.length) return;
    const message = `has ${ids.length} id(s) for the ${tokens.length} token(s) of TOKEN_ADDRESSES. Give one each, 0 for burn-only`;
    context.addIssue({ code: "custom", path: ["POST_BURN_IDS"], message });
  })
  .transform(({ OBSERVER_PRIVATE_KEY: observer, POST_BURN_IDS: ids, ...env }) => {
    const postBurnIds = new Map(env.TOKEN_ADDRESSES.map((token, index) => [token, BigInt(ids[index] as number)]));
    return { ...env, observer, postBurnIds };
  });
