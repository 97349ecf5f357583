import { postgresOutbox } from "chain-watcher/postgres";
import { describe, test } from "vitest";
import { simulate } from "../simulation/simulate.ts";
import { noPostgres, openPool, usePostgres } from "../support/postgres.ts";

const SEEDS = Number(process.env.POSTGRES_SEEDS ?? 20);
const HOUR_MS = 3_600_000;

describe.skipIf(noPostgres)("the simulation", () => {
  const server = usePostgres();

  test(`keeps the books on PostgreSQL for ${SEEDS} seeds`, { timeout: SEEDS * 10_000 }, async () => {
    // The simulation's clock leaps and the database's does not, so nothing may time out between the two.
    const pool = openPool(await server.createDatabase(), { idleTimeoutMillis: 0 });
    for (let seed = 1; seed <= SEEDS; seed++) {
      await simulate(seed, (id) => postgresOutbox({ pool, id, leaseMs: HOUR_MS, timeoutMs: HOUR_MS }));
    }
  });
});
