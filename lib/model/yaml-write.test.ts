import fc from "fast-check";
import { expect, test } from "vitest";
import { awkwardValue } from "@/test/support/awkward-values";
import { parseValue } from "./yaml-read";
import { toYaml } from "./yaml-write";

test("the type and metadata come first, a name leads its item, and the rest is sorted", () => {
  const object = {
    spec: { z: [], containers: [{ image: "a", args: ["-v"], name: "web" }], gone: undefined },
    data: {},
    metadata: { name: "a", labels: { b: "c" } },
    kind: "Pod",
    apiVersion: "v1",
  };
  expect(toYaml(object)).toBe(`apiVersion: v1
kind: Pod
metadata:
  labels:
    b: c
  name: a
data: {}
spec:
  containers:
    - name: web
      args:
        - -v
      image: a
  z: []
`);
});

test.each(["no", "Y", "0644", "1e3", "0o17", "1_000", "", "null", "a: b", " a", "1:30", "*a"])(
  "the text %j is quoted",
  (text) => expect(toYaml({ a: text })).toBe(`a: ${JSON.stringify(text)}\n`),
);

test.each([
  "nginx:1.27",
  "1.2.3",
  "100m",
  "(hidden)",
  "--port=80",
  "grüße",
  "word ".repeat(60) + ".",
])("the text %j stays plain, on one line", (text) =>
  expect(toYaml({ a: text })).toBe(`a: ${text}\n`),
);

test("text with several lines is a block", () => {
  expect(toYaml({ a: "one\n  two\n", b: "one\ntwo" })).toBe(
    "a: |\n  one\n    two\nb: |-\n  one\n  two\n",
  );
});

test("a value that appears twice is written twice", () => {
  const shared = { p: 1 };
  expect(toYaml({ a: shared, b: shared })).toBe("a:\n  p: 1\nb:\n  p: 1\n");
});

test("whatever is written reads back as the same value", () => {
  const roundTrip = fc.property(awkwardValue, (value) => {
    expect(parseValue(toYaml(value))).toEqual(value);
  });
  fc.assert(roundTrip, { seed: 7420, numRuns: 5000 });
});
