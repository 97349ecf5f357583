import { build } from "tsup";

/** Tests that start the CLI or an example run the build, so it must match the sources. Types are left as they are. */
export default async function setup() {
  await build({ env: { TYPES: "no" }, silent: true });
}
