import { expect, test } from "vitest";
import { findAll, parseJsonPath, parsePointerPath } from "./json-path";

const object = {
  metadata: { labels: { "app.kubernetes.io/part-of": "shop", "a/b~": "odd" } },
  items: [
    { name: "a", port: 80, on: true },
    { name: "b", port: 443 },
    { name: "c", port: 8080, inner: { name: "d" } },
  ],
};
const valuesAt = (path: string) => findAll(object, parseJsonPath(path)).map(({ value }) => value);

test.each([
  [".metadata.labels.app\\.kubernetes\\.io/part-of", ["shop"]],
  ["{.metadata.labels['app.kubernetes.io/part-of']}", ["shop"]],
  ["$.items[1].name", ["b"]],
  [".items[-1].name", ["c"]],
  [".items[0,2].name", ["a", "c"]],
  [".items[1:].name", ["b", "c"]],
  [".items[::2].name", ["a", "c"]],
  [".items[*].port", [80, 443, 8080]],
  [".metadata.labels.*", ["shop", "odd"]],
  ["..name", ["a", "b", "c", "d"]],
  ['.items[?(@.name=="b")].port', [443]],
  [".items[?(@.name != 'b')].port", [80, 8080]],
  [".items[?(@.port>=443)].name", ["b", "c"]],
  [".items[?(@.on==true)].name", ["a"]],
  [".items[?(@.inner.name)].name", ["c"]],
  [".items[7].name", []],
  [".missing.deeper", []],
  [".constructor", []],
  [".items.length", []],
])("%s finds %j", (path, values) => expect(valuesAt(path)).toEqual(values));

test.each(["", "status", ".items[", ".items[?(@.a=b)]", ".a b", ".items[::0]"])(
  "%j is refused",
  (path) => {
    expect(() => parseJsonPath(path)).toThrow(/path/);
  },
);

test("a match says where it is, for a pointer too", () => {
  expect(findAll(object, parseJsonPath('.items[?(@.name=="c")].port'))[0].path).toEqual([
    "items",
    2,
    "port",
  ]);
  expect(findAll(object, parsePointerPath("/items/1/name"))).toEqual([
    { path: ["items", 1, "name"], value: "b" },
  ]);
  expect(findAll(object, parsePointerPath("/metadata/labels/a~1b~0"))[0].value).toBe("odd");
});
