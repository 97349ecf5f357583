import { counted } from "@chain-watcher/group/wording";
import { withOutbox } from "../database/operator.ts";
import { CommandError, ExitCode } from "../exit-code.ts";
import { print } from "../output/print.ts";

const printQueued = (count: number) => print(`Queued ${counted(count, "webhook")} for the watcher to send.`);

/** Queues each message that is in `state`, and then fails if any was not. */
async function queueEach(ids: string[], state: string, queue: (id: string) => Promise<boolean>): Promise<void> {
  const unique = new Set(ids);
  const refused: string[] = [];
  for (const id of unique) if (!(await queue(id))) refused.push(id);
  if (refused.length < unique.size) await printQueued(unique.size - refused.length);
  if (refused.length === 0) return;
  const message = `No ${state} webhook has the id ${refused.join(" or ")}. It takes an eventId, not a transferId: see \`chain-watcher events --state ${state}\`.`;
  throw new CommandError(ExitCode.notFound, message);
}

export async function requeue(ids: string[], { all = false }): Promise<void> {
  if (all === ids.length > 0) throw new CommandError(ExitCode.usage, "Give requeue either event ids or --all.");
  await withOutbox(async (outbox) =>
    all ? printQueued(await outbox.requeueAll()) : queueEach(ids, "dead", outbox.requeue),
  );
}

export const resend = (ids: string[]): Promise<void> =>
  withOutbox((outbox) => queueEach(ids, "delivered", outbox.resend));
