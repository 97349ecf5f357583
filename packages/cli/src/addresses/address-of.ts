import type { AddressInput } from "@chain-watcher/evm";

export const addressOf = (entry: AddressInput): string => (typeof entry === "string" ? entry : entry.address);
