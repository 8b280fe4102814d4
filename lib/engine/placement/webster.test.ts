import fc from "fast-check";
import { expect, test } from "vitest";
import { sum } from "@/lib/model/collections";
import { webster as divide } from "./webster";

type Share = { weight: number; limit?: number };

const webster = (total: number, shares: Share[]) =>
  divide(total, {
    weights: shares.map(({ weight }) => weight),
    limits: shares.map(({ limit = Infinity }) => limit),
  });

const runs = { seed: 1, numRuns: 1000 };
const INT32 = 2 ** 31 - 1;

/** Positive if a's next unit comes before b's, by the definition and in exact arithmetic. */
function precedence(shares: Share[], [a, countA]: number[], [b, countB]: number[]) {
  const [weightA, weightB] = [shares[a].weight, shares[b].weight];
  const lead = BigInt(weightA) * BigInt(2 * countB + 1) - BigInt(weightB) * BigInt(2 * countA + 1);
  return Number(lead) || weightA - weightB || b - a;
}

const hasRoom = ({ weight, limit = Infinity }: Share, count: number) => weight > 0 && count < limit;

function oneAtATime(total: number, shares: Share[]) {
  const counts = shares.map(() => 0);
  for (let unit = 0; unit < total; unit++) {
    const open = [...counts.entries()].filter(([index, count]) => hasRoom(shares[index], count));
    const [next] = open.sort((a, b) => precedence(shares, b, a));
    if (next) counts[next[0]] += 1;
  }
  return counts;
}

function sharesUpTo(largestLimit: number) {
  // Small weights tie often, and weights near the top differ by less than a float resolves.
  const weight = fc.oneof(fc.nat(6), fc.nat(INT32), fc.integer({ min: INT32 - 3, max: INT32 }));
  const share = fc.record({ weight, limit: fc.nat(largestLimit) }, { requiredKeys: ["weight"] });
  return fc.array(share, { maxLength: 9 });
}

test.each([
  [5, [170, 110, 60], [2, 2, 1]],
  [6, [170, 110, 60], [3, 2, 1]],
  [10, [170, 110, 60], [5, 3, 2]],
  [2, [2, 1], [1, 1]],
  [2, [1, 3], [0, 2]],
  [1, [1, 1], [1, 0]],
  [0, [1, 1], [0, 0]],
  [3, [0, 0], [0, 0]],
])("%i at the weights %j gives %j", (total, weights, counts) => {
  expect(
    webster(
      total,
      weights.map((weight) => ({ weight })),
    ),
  ).toEqual(counts);
});

test("it equals handing out the units one at a time", () => {
  fc.assert(
    fc.property(fc.nat(120), sharesUpTo(40), (total, shares) => {
      expect(webster(total, shares)).toEqual(oneAtATime(total, shares));
    }),
    runs,
  );
});

test("of a huge total, all that fits is given, and no unit before one with a better claim", () => {
  fc.assert(
    fc.property(fc.nat(INT32), sharesUpTo(INT32), (total, shares) => {
      const counts = webster(total, shares);
      const room = sum(shares.map(({ weight, limit = total }) => (weight > 0 ? limit : 0)));
      expect(sum(counts)).toBe(Math.min(total, room));
      const waiting = [...counts.entries()].filter(([index, count]) =>
        hasRoom(shares[index], count),
      );
      for (const [index, count] of counts.entries()) {
        expect(count).toBeLessThanOrEqual(shares[index].limit ?? total);
        for (const next of count > 0 ? waiting : [])
          expect(precedence(shares, [index, count - 1], next)).toBeGreaterThan(0);
      }
    }),
    runs,
  );
});

test("a larger total never shrinks a share", () => {
  const totals = fc.oneof(fc.nat(50), fc.nat(INT32 - 5));
  fc.assert(
    fc.property(totals, fc.nat(5), sharesUpTo(40), (total, more, shares) => {
      const before = webster(total, shares);
      expect(webster(total + more, shares).filter((count, index) => count < before[index])).toEqual(
        [],
      );
    }),
    runs,
  );
});
