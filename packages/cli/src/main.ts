#!/usr/bin/env node
import { CommanderError } from "commander";
import { ExitCode } from "./exit-code.ts";
import { createProgram } from "./program.ts";

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? ExitCode.ok : ExitCode.usage;
  else (await import("./failure.ts")).reportFailure(error);
}
// A write that a stuck reader never took, or a dead connection, must not keep a finished command alive.
process.stderr.write("", () => process.exit());
