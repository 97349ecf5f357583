import fc from "fast-check";
import { expect, test } from "vitest";
import { allocate } from "./allocate.ts";

const terms = { amountAtomic: "10", expiresAt: 100 };

test("a payment in the deadline's own second is in time", () => {
  const outcomeAt = (paidAt) => allocate(terms, [{ amountAtomic: "10", paidAt, reverted: 0 }]).payments[0].outcome;
  expect([100, 101].map(outcomeAt)).toEqual(["settled", "late"]);
});

test("an invoice is settled by exactly one payment if enough arrived in time, and otherwise by none", () => {
  const payment = fc.record({
    amountAtomic: fc.integer({ min: 1, max: 12 }).map(String),
    paidAt: fc.integer({ min: 95, max: 103 }),
    reverted: fc.constantFrom(0, 0, 1),
  });
  const property = fc.property(fc.array(payment), (payments) => {
    const inTime = payments.filter(({ paidAt, reverted }) => paidAt <= terms.expiresAt && !reverted);
    const enough = inTime.reduce((sum, { amountAtomic }) => sum + Number(amountAtomic), 0) >= 10;
    const result = allocate(
      terms,
      payments.toSorted((a, b) => a.paidAt - b.paidAt),
    );
    expect(result.paid).toBe(enough);
    expect(result.payments.filter(({ outcome }) => /settled|overpaid/.test(outcome))).toHaveLength(enough ? 1 : 0);
  });
  fc.assert(property, { seed: 1 });
});
