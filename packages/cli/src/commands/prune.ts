import { withOutbox } from "../database/stored-watcher.ts";
import { print } from "../output/print.ts";
import { counted } from "../output/wording.ts";

export function prune({ before }: { before: Date }): Promise<void> {
  return withOutbox(async (outbox) => {
    const pruned = await outbox.prune({ before });
    await print(`Pruned ${counted(pruned, "delivered, final transfer")} from before ${before.toISOString()}.`);
  });
}
