import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalJson, sameJson } from "./digest";

// So few keys and values that many pairs are equal, or nearly.
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(undefined, null, 0, "", "0", false),
    fc.array(tie("value"), { maxLength: 2 }),
    fc.dictionary(fc.constantFrom("a", "0", "toString", "__proto__"), tie("value"), { maxKeys: 2 }),
  ),
}));

test("two values are the same exactly if their canonical JSON is", () => {
  const agrees = (a, b) => expect(sameJson(a, b)).toBe(canonicalJson(a) === canonicalJson(b));
  fc.assert(
    fc.property(value, value, (a, b) => {
      agrees(a, b);
      agrees(a, JSON.parse(canonicalJson(a)));
    }),
    { seed: 1, numRuns: 5000 },
  );
});
