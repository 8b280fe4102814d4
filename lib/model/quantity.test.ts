import fc from "fast-check";
import { expect, test } from "vitest";
import { addAmounts, formatAmounts, formatQuantity, parseAmounts, parseQuantity } from "./quantity";

test.each<[unknown, string]>([
  ["250m", "250m"],
  [0.5, "500m"],
  [".5", "500m"],
  ["5.", "5"],
  ["+1k", "1000"],
  ["-1.5", "-1500m"],
  ["1.5Gi", "1536Mi"],
  ["1024Mi", "1Gi"],
  ["1Ki", "1024"],
  ["1E", "1000000000000000000"],
  ["1E3", "1000"],
  ["12e-3", "12m"],
  ["100u", "100000n"],
  ["0.1n", "1n"],
  ["0Gi", "0"],
])("%j is %s", (text, plain) => {
  expect(formatQuantity(parseQuantity(text)!)).toBe(plain);
});

test.each(["", ".", "Gi", "1K", "1gi", "1 Gi", "1e", "1e999", "0x10", null])(
  "%j is no quantity",
  (text) => {
    expect(parseQuantity(text)).toBeUndefined();
  },
);

test("what is written reads back the same", () => {
  const scales = fc.constantFrom(1n, 10n ** 6n, 10n ** 9n, 2n ** 20n * 10n ** 9n);
  fc.assert(
    fc.property(fc.bigInt(), scales, (amount, scale) => {
      expect(parseQuantity(formatQuantity(amount * scale))).toBe(amount * scale);
    }),
    { seed: 1 },
  );
});

test("sums are exact", () => {
  const lists = [{ cpu: "0.1", memory: "512Mi" }, { cpu: 0.2 }, { memory: "0.5Gi" }];
  const total = addAmounts(lists.map((list) => parseAmounts(list)));
  expect(formatAmounts(total)).toEqual({ cpu: "300m", memory: "1Gi" });
});
