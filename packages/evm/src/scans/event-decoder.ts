import { ChainWatcherError, describeError } from "@chain-watcher/core";
import type { AbiEvent } from "viem";
import { z } from "zod";
import type { Log } from "../logs/parse-logs.ts";
import { topicFilterSchema } from "./topic-filter.ts";

type Topics = z.output<typeof topicFilterSchema>;

/** viem is loaded only here, so that programs which never decode an event do not wait for it. */
const loadViem = () => import("viem/utils");

/** The topic filter for an event, and the function that decodes its logs. */
export async function createEventDecoder(event: AbiEvent, args: unknown, given: Topics) {
  const { decodeEventLog } = await loadViem();
  const encoded = await encodeTopics(event, args);
  const [selector = ""] = encoded[0] ?? [];
  if (given[0] && !given[0].includes(selector)) {
    throw invalid(`the first topic is not that of event ${event.name}, which is ${selector}.`, "topics", "event");
  }
  const [abi, topicCount] = [[event], indexedOf(event).length + 1];

  /** Adds the decoded fields to the log, if it has the event's shape. */
  function decode(log: Log): boolean {
    if (log.topics.length !== topicCount) return false;
    try {
      Object.assign(log, decodeEventLog({ abi, data: log.data, topics: log.topics as [Log["data"]], strict: true }));
      return true;
    } catch {
      return false;
    }
  }

  return { topics: [0, 1, 2, 3].map((position) => encoded[position] ?? given[position] ?? null), decode };
}

const indexedOf = ({ inputs }: AbiEvent) => inputs.filter((input) => input.indexed);

async function encodeTopics(event: AbiEvent, args: unknown): Promise<Topics> {
  const { encodeEventTopics } = await loadViem();
  // viem ignores any other name, and the filter would then match more than was asked for.
  const names = Array.isArray(args) ? [] : Object.keys(args ?? {});
  const stray = names.find((name) => !indexedOf(event).some((input) => input.name === name));
  if (stray) throw invalid(`args.${stray} is not an indexed argument of event ${event.name}.`, "args");
  try {
    return topicFilterSchema.parse(encodeEventTopics({ abi: [event], eventName: event.name, args: args as undefined }));
  } catch (error) {
    const problem = error instanceof z.ZodError ? error.issues[0]?.message : describeError(error);
    throw invalid(`args do not fit the event: ${problem}`, "args");
  }
}

const invalid = (problem: string, ...settings: string[]) =>
  new ChainWatcherError("INVALID_OPTIONS", `logScan: ${problem}`, { settings });
