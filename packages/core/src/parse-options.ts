import { z } from "zod";
import { ChainWatcherError } from "./errors.ts";

/** The longest delay a timer can hold. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** A whole number of at least `min`, given as a number or a bigint. */
export function wholeNumber(min: number, max = Number.MAX_SAFE_INTEGER) {
  const error = `must be a whole number ${max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`}`;
  return z.preprocess(
    (value) => (typeof value === "bigint" ? Number(value) : value),
    z.int({ error, abort: true }).min(min, { error }).max(max, { error }),
  );
}

export const milliseconds = wholeNumber(1, MAX_TIMER_MS);

export const aFunction = z.custom((value) => typeof value === "function", { error: "must be a function" });

/** Validates the options of `owner`, and lists every problem at once. */
export function parseOptions<Schema extends z.ZodType>(
  owner: string,
  schema: Schema,
  given: unknown,
): z.output<Schema> {
  const result = schema.safeParse(given);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => `${path.join(".")} ${message}`.trim());
  const settings = result.error.issues.map(({ path }) => String(path[0] ?? ""));
  throw new ChainWatcherError("INVALID_OPTIONS", `${owner}: ${problems.join("; ")}.`, { settings });
}
