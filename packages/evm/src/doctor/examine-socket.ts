import { pause, type Span, toWholeNumber } from "@chain-watcher/core";
import { type LogQuery, toFilter } from "../logs/log-query.ts";
import { RpcSocket, type SocketEndpoint } from "../rpc/rpc-socket.ts";
import { fail, pass, type Verdict, warn } from "./report.ts";

const POLL_MS = 500;
const LONGEST_WAIT_MS = 15_000;
/** How long after a poll has found a log its push may still come. */
const GRACE_MS = 2_000;

/** What an HTTP endpoint knows of the chain that the socket should be pushing. */
export interface Witness {
  chainId: number;
  blockTimeMs: number;
  query: LogQuery;
  head(): Promise<number>;
  hasLogs(span: Span): Promise<boolean>;
}

/** Subscribes to other people's transfers, and waits until one is pushed or should have been. */
export async function examineSocket(endpoint: SocketEndpoint, witness: Witness, signal: AbortSignal): Promise<Verdict> {
  const socket = new RpcSocket(endpoint, signal);
  const pushed = new AbortController();
  const settled = AbortSignal.any([pushed.signal, socket.closed]);
  try {
    const chainId = toWholeNumber(await socket.call("eth_chainId", []));
    if (chainId !== witness.chainId)
      return fail(`It serves chain ${chainId}, not ${witness.chainId}. Correct its URL.`);
    await socket.subscribe(["logs", toFilter(witness.query)], () => pushed.abort());
    const due = await waitForLogs(witness, settled);
    if (due) await pause(GRACE_MS, settled);
    if (pushed.signal.aborted) return pass("It pushes logs.");
    socket.closed.throwIfAborted();
    if (due) return fail("It accepts a subscription and pushes nothing. Use another socket, or leave it out.");
    return warn("It accepts a subscription, but nothing was mined to push. If it is mute, payments wait for a poll.");
  } finally {
    socket.close("done");
  }
}

async function waitForLogs({ head, hasLogs, blockTimeMs }: Witness, signal: AbortSignal): Promise<boolean> {
  const until = performance.now() + Math.min(LONGEST_WAIT_MS, GRACE_MS + 2 * blockTimeMs);
  // The next block may have been mined before the subscription took effect.
  const first = (await head()) + 2;
  while (performance.now() < until) {
    await pause(POLL_MS, signal);
    if (signal.aborted) return false;
    const to = await head();
    if (to >= first && (await hasLogs({ from: Math.max(first, to - 4), to }))) return true;
  }
  return false;
}
