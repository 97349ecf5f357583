import { z } from "zod";

/** As in `eth_getLogs`: up to four positions, each a topic, a list of alternatives, or `null` for any. */
export type TopicFilter = readonly (string | readonly string[] | null)[];

const topicError = "must be 0x and 64 hex digits (pad an address to 32 bytes), a list of those, or null";
const topic = z
  .string()
  .regex(/^0x[\da-f]{64}$/i, topicError)
  .toLowerCase();
const alternatives = z
  .array(topic)
  .min(1, "must not be an empty list, which nodes read as any topic: use null for that");

/** Validates a {@link TopicFilter}, and gives each position as a list or `null`. */
export const topicFilterSchema = z
  .array(z.union([z.null(), topic.transform((one) => [one]), alternatives], topicError), "must be a list")
  .max(4, "must have at most four positions");
