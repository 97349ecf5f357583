import { topicFilterSchema } from "@chain-watcher/evm";
import type { AbiEvent } from "viem";
import { z } from "zod";

const TOPICS_EXAMPLE = 'must be a JSON list such as ["0xddf2…", null], in single quotes if a shell reads it';
const EVENT_EXAMPLE = 'must be a signature such as "Transfer(address indexed from, address indexed to, uint256 value)"';

const topics = z.string().transform((text, context) => {
  try {
    return JSON.parse(text);
  } catch {
    context.addIssue(TOPICS_EXAMPLE);
  }
});

const event = z.string().transform(async (signature, context) => {
  const { parseAbiItem } = await import("viem/utils");
  try {
    // As copied from Solidity, it may have the keyword, line breaks and a semicolon.
    const bare = signature.replace(/^event\s+|\s*;$/g, "").replace(/\s+/g, " ");
    return parseAbiItem(`event ${bare}` as string) as AbiEvent;
  } catch {
    context.addIssue(EVENT_EXAMPLE);
  }
});

/** Which of a contract's logs are printed. */
export const logFilterVariables = {
  WATCH_TOPICS: topics.pipe(topicFilterSchema).optional(),
  WATCH_EVENT: event.optional(),
};
