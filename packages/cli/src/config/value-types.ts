import { z } from "zod";

const MAX_TIMER_MS = 2 ** 31 - 1;

export const required = (what: string) => z.string(`is required: ${what}`);

export const splitList = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

/** Turns a function that says what is wrong with a text into a check. */
export const checkedBy =
  (problemOf: (text: string) => string | undefined) => (text: string, context: z.RefinementCtx) => {
    const problem = problemOf(text);
    if (problem) context.addIssue(problem);
  };

export function integer(min: number, max = Number.MAX_SAFE_INTEGER) {
  const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
  const fits = (text: string) => /^\d+$/.test(text) && Number(text) >= min && Number(text) <= max;
  return z
    .string()
    .refine(fits, { error: `must be a whole number ${range}`, abort: true })
    .transform(Number);
}

export const milliseconds = integer(1, MAX_TIMER_MS);

/** One of some words, in any letter case. */
export function oneOf<const Word extends string>(...words: Word[]) {
  return z
    .string()
    .toLowerCase()
    .pipe(z.enum(words, `must be one of ${words.join(", ")}`));
}

/** Either form, with one message for a value that is neither. */
export function either<A, B>(first: z.ZodType<A>, second: z.ZodType<B>, expected: string) {
  return required(expected).transform((text, context) => {
    const result = z.union([first, second]).safeParse(text);
    if (!result.success) context.addIssue(`must be ${expected}`);
    return result.data as A | B;
  });
}

export const flag = z.stringbool("must be 1 or 0");
