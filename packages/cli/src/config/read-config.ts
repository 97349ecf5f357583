import { z } from "zod";
import { CommandError, ExitCode } from "../exit-code.ts";
import { env } from "./env.ts";
import { misspeltVariables } from "./misspelt-variables.ts";

const MAX_PROBLEMS = 50;

/** The values of a set of variables, by name. */
export type Config<Variables extends z.ZodRawShape> = z.output<z.ZodObject<Variables>>;

/** Reads the variables that a command uses, and lists every problem at once. No message quotes a value. */
export async function readConfig<Variables extends z.ZodRawShape>(variables: Variables): Promise<Config<Variables>> {
  const result = await z.object(variables).safeParseAsync(env);
  if (result.success) return result.data;
  const problems = result.error.issues.slice(0, MAX_PROBLEMS).map(({ path: [name, index], message }) => {
    const entry = typeof index === "number" ? ` entry ${index + 1}` : "";
    return `  ${String(name)}${entry} ${message}`;
  });
  const lines = ["The configuration is not valid:", ...problems, ...misspeltVariables(variables)];
  throw new CommandError(ExitCode.usage, lines.join("\n"));
}
