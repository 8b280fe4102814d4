import fc from "fast-check";
import { expect, test } from "vitest";
import { applyMergePatch } from "./merge-patch";

test.each<[unknown, unknown, unknown]>([
  [{ a: "b" }, { b: "c" }, { a: "b", b: "c" }],
  [{ a: "b", b: "c" }, { a: null }, { b: "c" }],
  [{ a: { b: "c" } }, { a: { b: "d", c: null } }, { a: { b: "d" } }],
  [{ a: [{ b: "c" }] }, { a: [1, null] }, { a: [1, null] }],
  [{ e: null }, { a: 1 }, { e: null, a: 1 }],
  [[1, 2], { a: "b", c: null }, { a: "b" }],
  [{}, { a: { bb: { ccc: null } } }, { a: { bb: {} } }],
  [{ a: "b" }, "text", "text"],
])("%j patched with %j is %j", (document, patch, result) => {
  expect(applyMergePatch(document, patch)).toEqual(result);
});

test("__proto__ and constructor are keys like any other", () => {
  const text = '{"__proto__":{"polluted":1},"constructor":{"prototype":{"polluted":1}}}';
  expect(JSON.stringify(applyMergePatch({}, JSON.parse(text)))).toBe(text);
  expect({}).not.toHaveProperty("polluted");
});

test("it leaves its inputs alone, and a second application changes nothing", () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.jsonValue(), (document, patch) => {
      const inputs = JSON.stringify([document, patch]);
      const once = applyMergePatch(document, patch);
      expect(applyMergePatch(once, patch)).toEqual(once);
      expect(JSON.stringify([document, patch])).toBe(inputs);
    }),
    { seed: 1, numRuns: 300 },
  );
});
