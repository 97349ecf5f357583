import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

/** The binary itself: killing the package's launcher would leave it running. */
function anvilPath(): string {
  const launcher = createRequire(import.meta.url).resolve("@foundry-rs/anvil/package.json");
  const platform = `${process.platform}-${process.arch === "x64" ? "amd64" : process.arch}`;
  const binary = process.platform === "win32" ? "anvil.exe" : "anvil";
  return createRequire(launcher).resolve(`@foundry-rs/anvil-${platform}/bin/${binary}`);
}

/** Starts anvil on a free loopback port. It ends with `stop()`, or with this process. */
export async function startAnvil(args: string[]): Promise<{ url: string; stop(): void }> {
  const child = spawn(anvilPath(), ["--host", "127.0.0.1", "--port", "0", ...args], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  function stop(): void {
    process.off("exit", stop);
    child.kill("SIGKILL");
  }
  process.on("exit", stop);

  const url = await new Promise<string>((resolve, reject) => {
    child.on("error", reject).on("exit", (code) => reject(new Error(`anvil exited with ${code} before it listened.`)));
    createInterface(child.stdout).on("line", (line) => {
      const address = /^Listening on (\S+)/.exec(line)?.[1];
      if (address) resolve(`http://${address}`);
    });
  });
  return { url, stop };
}
