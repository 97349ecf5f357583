// pnpm simulate <first seed> <last seed>
import { loadSimulation } from "./bundle.ts";

const [first = 1, last = first] = process.argv.slice(2).map(Number);
const { simulateOnSqlite } = await import(await loadSimulation(`seeds ${first}`));
const startedAt = performance.now();
await simulateOnSqlite(first, last);
console.log(`Seeds ${first} to ${last} hold (${Math.round((performance.now() - startedAt) / 1000)} s).`);
