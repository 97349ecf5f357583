import { postgresCheckpointStore, postgresOutbox } from "chain-watcher/postgres";
import {
  addressStorageContract,
  checkpointStoreContract,
  outboxContract,
  sessionContract,
} from "chain-watcher/testing";
import { beforeAll, describe, test } from "vitest";
import {
  noPgBouncer,
  noPostgres,
  openPool,
  queryOnce,
  startPgBouncer,
  usePostgres,
} from "../../../test/support/postgres.ts";

const ODD_SETTINGS = [
  "search_path=",
  "default_transaction_isolation=serializable",
  "standard_conforming_strings=off",
  "bytea_output=escape",
  "synchronous_commit=off",
  "DateStyle=German",
  "TimeZone=Asia/Kathmandu",
];

const oddPool = {
  options: ODD_SETTINGS.map((setting) => `-c ${setting}`).join(" "),
  types: { getTypeParser: () => () => "not what was stored" },
};

const setUps = [
  { name: "directly", connect: (url) => openPool(url) },
  { name: "on a pool of one connection", connect: (url) => openPool(url, { max: 1 }) },
  {
    name: "with odd settings, type parsers and schema name",
    connect: (url) => openPool(url, oddPool),
    prefix: `A "b'.\\$$; `,
  },
  { name: "through PgBouncer", connect: async (url) => openPool(await startPgBouncer(url)), skip: noPgBouncer() },
];

describe.skipIf(noPostgres)("the store contract", () => {
  const server = usePostgres();
  let url;
  let schemas = 0;
  beforeAll(async () => {
    url = await server.createDatabase();
    await queryOnce(url, "CREATE TABLE credits (schema text)");
  });

  for (const { name, connect, prefix = "store_", skip } of setUps) {
    const fresh = async () => ({ pool: await connect(url), schema: prefix + ++schemas });
    const openStore = async () => postgresCheckpointStore(await fresh());

    async function openSubject() {
      const { pool, schema } = await fresh();
      return {
        store: postgresCheckpointStore({ pool, schema }),
        writeRow: (tx) => tx.query("INSERT INTO public.credits VALUES ($1)", [schema]),
        countRows: async () => (await queryOnce(url, "SELECT FROM credits WHERE schema = $1", [schema])).length,
      };
    }

    describe.skipIf(skip)(name, () => {
      const checks = [
        ...checkpointStoreContract(openStore),
        ...sessionContract(openSubject),
        ...addressStorageContract(async () => (await openStore()).addressBook("shop").storage),
        ...outboxContract(() => fresh().then((options) => (id) => postgresOutbox({ ...options, id }))),
      ];
      for (const check of checks) test(check.name, check.run);
    });
  }
});
