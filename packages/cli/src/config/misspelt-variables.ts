import { distance } from "fastest-levenshtein";
import { env } from "./env.ts";

const LETTERS_PER_SLIP = 5;

/** A sentence for each unset variable that has a look-alike. They may be another program's, so none is refused. */
export function misspeltVariables(variables: object): string[] {
  const strangers = Object.keys(env).filter((name) => env[name] && !(name in variables));
  const unset = Object.keys(variables).filter((name) => !env[name] && !/_\d+$/.test(name));
  return unset.flatMap((name) =>
    strangers
      .filter((given) => distance(given, name) <= name.length / LETTERS_PER_SLIP)
      .map((given) => `${given} is set, but is not read. Did you mean ${name}?`),
  );
}
