import assert from "node:assert/strict";
import type { AddressStorage } from "@chain-watcher/evm";
import { testAddress } from "../create-test-chain.ts";
import { type ContractCheck, type Open, type Rules, toChecks } from "./check.ts";
import { AWKWARD_TEXT, FIRST_BLOCK, upTo } from "./samples.ts";

const [a, b] = [testAddress("a"), testAddress("b")];
const numbered = (n: number) => ({ address: testAddress(`customer ${n}`) });

/** Each address's last change as `[address, label, fromBlock]`, and then `"removed"` if it is. */
async function changes(storage: AddressStorage, since = 0) {
  return (await storage.changesSince(since, 100))
    .filter(({ superseded }) => !superseded)
    .map(({ address, label, fromBlock, removed }) =>
      removed ? [address, label, fromBlock, "removed"] : [address, label, fromBlock],
    );
}

const latestVersion = async (storage: AddressStorage) => (await storage.changesSince(0, 100)).at(-1)?.version ?? 0;

/** Follows the book as a watcher does, until it is at the end and `mayStop` says so. */
async function follow(storage: AddressStorage, pageSize: number, mayStop: () => boolean): Promise<string[]> {
  const addresses: string[] = [];
  for (let version = 0; ; await new Promise(setImmediate)) {
    const last = mayStop();
    const page = await storage.changesSince(version, pageSize);
    if (last && page.length === 0) return addresses;
    assert.ok(page.length <= pageSize, "a page must keep to its limit");
    for (const change of page) {
      assert.ok(change.version > version, "versions must be unique, and come lowest first");
      version = change.version;
      if (!change.superseded) addresses.push(change.address);
    }
  }
}

const rules: Rules<AddressStorage> = {
  async "starts empty"(storage) {
    assert.deepEqual(await changes(storage), []);
  },

  async "returns entries as they were put"(storage) {
    await storage.put([{ address: a, label: AWKWARD_TEXT, fromBlock: FIRST_BLOCK }]);
    await storage.put([{ address: b }]);
    assert.deepEqual(await changes(storage), [
      [a, AWKWARD_TEXT, FIRST_BLOCK],
      [b, undefined, undefined],
    ]);
  },

  async "gives no new version to an entry that did not change"(storage) {
    await storage.put([{ address: a, label: "one", fromBlock: 10 }]);
    const version = await latestVersion(storage);
    for (const same of [{}, { label: "one" }, { fromBlock: 10 }, { fromBlock: 11 }]) {
      await storage.put([{ address: a, ...same }]);
    }
    assert.deepEqual(await changes(storage, version), []);
  },

  async "keeps the newest label and the lowest first block, under a new version"(storage) {
    await storage.put([{ address: a, label: "one" }]);
    const steps = [
      { given: { fromBlock: 10 }, stored: ["one", 10] },
      { given: { label: "", fromBlock: 20 }, stored: ["", 10] },
      { given: { fromBlock: 0 }, stored: ["", 0] },
    ];
    for (const { given, stored } of steps) {
      const version = await latestVersion(storage);
      await storage.put([{ address: a, ...given }]);
      assert.deepEqual(await changes(storage, version), [[a, ...stored]]);
    }
    assert.equal((await changes(storage)).length, 1);
  },

  async "reports a removal once, with its label and block, and starts afresh if the address is added again"(storage) {
    await storage.put([{ address: a, label: "one", fromBlock: 10 }]);
    const version = await latestVersion(storage);
    assert.deepEqual([await storage.delete([a, b]), await storage.delete([a])], [1, 0]);
    assert.deepEqual(await changes(storage, version), [[a, "one", 10, "removed"]]);
    const removedAt = await latestVersion(storage);
    await storage.put([{ address: a }]);
    assert.deepEqual(await changes(storage, removedAt), [[a, undefined, undefined]]);
  },

  async "keeps the changes that later ones have superseded"(storage) {
    await storage.put([{ address: a, label: "one" }]);
    await storage.put([{ address: a, fromBlock: 10 }]);
    await storage.delete([a]);
    await storage.put([{ address: a, label: "two", fromBlock: 20 }]);
    const all = await storage.changesSince(0, 100);
    assert.deepEqual(
      all.map(({ label, fromBlock, removed, superseded = false }) => [label, fromBlock, removed, superseded]),
      [
        ["one", undefined, false, true],
        ["one", 10, false, true],
        ["one", 10, true, true],
        ["two", 20, false, false],
      ],
    );
  },

  async "pages through thousands of additions and removals"(storage) {
    const entries = upTo(5_000).map(numbered);
    const addresses = entries.map(({ address }) => address);
    await storage.put(entries);
    assert.equal(await storage.delete(addresses.slice(0, 2_000)), 2_000);
    assert.deepEqual((await follow(storage, 999, () => true)).sort(), addresses.sort());
  },

  async "lets a reader miss nothing while several writers add"(storage) {
    // A small write that begins after a large one tends to finish first.
    const writes = upTo(40).map((write) => upTo(write % 4 === 1 ? 300 : 1).map((n) => numbered(write * 1_000 + n)));
    let unfinished = writes.length;
    const writing = writes.map(async (entries) => storage.put(entries));
    for (const write of writing) write.catch(() => {}).then(() => unfinished--);
    const [seen] = await Promise.all([follow(storage, 5_000, () => unfinished === 0), ...writing]);
    assert.equal(new Set(seen).size, writes.flat().length);
  },
};

/** The checks for what an address book is kept in. `open` returns an empty one. */
export function addressStorageContract(open: Open<AddressStorage>): ContractCheck[] {
  return toChecks(open, rules);
}
