import fc from "fast-check";
import { expect, test } from "vitest";
import { formatPointer } from "@/lib/model/json-pointer";
import { applyJsonPatch } from "./json-patch";

const original = { a: { b: 1 }, list: [1, 2, 3], "x/y~z": 0, none: null };

test.each<[object, object]>([
  [{ op: "add", path: "/a/c", value: null }, { a: { b: 1, c: null } }],
  [{ op: "add", path: "/a/b", value: 2 }, { a: { b: 2 } }],
  [{ op: "add", path: "/a/01", value: 2 }, { a: { b: 1, "01": 2 } }],
  [{ op: "add", path: "/a/", value: 2 }, { a: { b: 1, "": 2 } }],
  [{ op: "add", path: "/~01", value: 2 }, { "~1": 2 }],
  [{ op: "add", path: "/list/0", value: 0 }, { list: [0, 1, 2, 3] }],
  [{ op: "add", path: "/list/3", value: 4 }, { list: [1, 2, 3, 4] }],
  [{ op: "add", path: "/list/-", value: [4] }, { list: [1, 2, 3, [4]] }],
  [{ op: "replace", path: "/x~1y~0z", value: 1 }, { "x/y~z": 1 }],
  [{ op: "replace", path: "/none", value: 1 }, { none: 1 }],
  [{ op: "remove", path: "/list/1" }, { list: [1, 3] }],
  [{ op: "remove", path: "/a/b" }, { a: {} }],
  [{ op: "move", from: "/list/0", path: "/list/2" }, { list: [2, 3, 1] }],
  [{ op: "move", from: "/a/b", path: "/a" }, { a: 1 }],
  [{ op: "move", from: "/a", path: "/a" }, {}],
  [{ op: "copy", from: "/a", path: "/a/self" }, { a: { b: 1, self: { b: 1 } } }],
  [{ op: "test", path: "/a", value: { b: 1 } }, {}],
])("%j gives %j, and leaves its input alone", (operation, changes) => {
  const document = structuredClone(original);
  expect(applyJsonPatch(document, [operation])).toEqual({ ...original, ...changes });
  expect(document).toEqual(original);
});

test.each<[unknown, string]>([
  [{ op: "replace", path: "/a/c", value: 1 }, "operation 1 (replace /a/c): /a/c does not exist"],
  [{ op: "add", path: "/b/c", value: 1 }, "/b does not exist"],
  [{ op: "add", path: "/none/c", value: 1 }, "does not exist"],
  [{ op: "remove", path: "/toString" }, "does not exist"],
  [{ op: "add", path: "/__proto__/polluted", value: 1 }, "/__proto__ does not exist"],
  [{ op: "add", path: "/constructor/prototype/x", value: 1 }, "/constructor does not exist"],
  [{ op: "remove", path: "/list/01" }, "no index"],
  [{ op: "remove", path: "/list/-1" }, "no index"],
  [{ op: "remove", path: "/list/-" }, "no index"],
  [{ op: "replace", path: "/list/length", value: 0 }, "no index"],
  [{ op: "add", path: "/list/4", value: 1 }, "past the end"],
  [{ op: "replace", path: "/list/3", value: 1 }, "past the end"],
  [{ op: "add", path: "a", value: 1 }, "must start with /"],
  [{ op: "add", path: "/~2", value: 1 }, "write ~ as ~0"],
  [{ op: "add", path: "/a" }, "it has no value"],
  [{ op: "copy", path: "/a" }, "it has no from"],
  [{ op: "move", from: "/a", path: "/a/b" }, "into itself"],
  [{ op: "remove", path: "" }, "whole document"],
  [{ op: "test", path: "/a/b", value: "1" }, "different"],
  [{ op: "merge", path: "/a" }, "op must be"],
  [null, "is not an object"],
])("%j is refused: %s", (operation, message) => {
  expect(() => applyJsonPatch(original, [operation])).toThrow(message);
});

test("__proto__ is a key like any other", () => {
  const patched = applyJsonPatch({}, [
    { op: "add", path: "/__proto__", value: { a: 1 } },
    { op: "add", path: "/__proto__/b", value: 2 },
  ]);
  expect(JSON.stringify(patched)).toBe('{"__proto__":{"a":1,"b":2}}');
  expect(Object.getPrototypeOf(patched)).toBe(Object.prototype);
});

test("a patch can be neither endless nor explosive", () => {
  const tests = (length: number) => Array(length).fill({ op: "test", path: "", value: 1 });
  expect(applyJsonPatch(1, tests(10_000))).toBe(1);
  expect(() => applyJsonPatch(1, tests(10_001))).toThrow("more than 10000");
  const doubling = Array(64).fill({ op: "copy", from: "", path: "/-" });
  expect(() => applyJsonPatch([1], doubling)).toThrow("4 MiB");
});

test("any key can be added through its pointer, and removed again", () => {
  const keys = fc.string({ unit: fc.constantFrom("~", "/", "0", "1", "-", "a") });
  fc.assert(
    fc.property(keys, fc.jsonValue(), (key, value) => {
      const path = formatPointer(["in", key]);
      const added = applyJsonPatch({ in: {} }, [{ op: "add", path, value }]);
      expect(added).toEqual({ in: { [key]: value } });
      expect(applyJsonPatch(added, [{ op: "remove", path }])).toEqual({ in: {} });
    }),
    { seed: 1 },
  );
});
