import { expect, test } from "vitest";
import { editYaml, hasAliases } from "./yaml-edit";
import { parseValue } from "./yaml-read";

const TEXT = `# Ours
spec:
  priority: 010 # octal
  flag: yes
  note: "1"
  list:
    # The first
    - name: a # kept
    - name: b
  labels:
    # Where
    env: prod # for now
    tier: web
  empty: {}
  blank:
`;

test("an edit leaves every other line as it was", () => {
  expect(editYaml(TEXT, [[["spec", "priority"], 5]])).toBe(TEXT.replace("010", "5"));
  expect(editYaml(TEXT, [[["spec", "list", 1], undefined]])).toBe(
    TEXT.replace("    - name: b\n", ""),
  );
  expect(editYaml(TEXT, [[["spec", "absent", "deep"], undefined]])).toBe(TEXT);
});

test("a new mapping keeps the comments of the keys that it shares with the old one", () => {
  expect(editYaml(TEXT, [[["spec", "labels"], { env: "test", zone: "a" }]])).toBe(
    TEXT.replace("prod", "test").replace("tier: web", "zone: a"),
  );
});

test("what is missing on the way is made", () => {
  const edited = editYaml(TEXT, [
    [["spec", "list", 2], { name: "c" }],
    [["spec", "empty", "a", "b"], 1],
    [["spec", "blank", 0], "x"],
  ]);
  expect(edited).toContain("  empty:\n    a:\n      b: 1\n");
  expect(parseValue(edited)).toMatchObject({
    spec: { list: [{}, {}, { name: "c" }], blank: ["x"] },
  });
});

test.each(["no", "1", "", "a: b", "#x", "null", " a", "0x1f", "[", "constructor"])(
  "the text %j stays text, as a value and as a key",
  (text) => {
    for (const start of ["a:\n  b: 1\n", '{"a": {"b": 1}}']) {
      const edited = editYaml(start, [[["a"], { b: text, [text]: "x" }]]);
      expect(parseValue(edited)).toEqual({ a: { b: text, [text]: "x" } });
    }
  },
);

test("aliases are noticed", () => {
  expect([TEXT, "a: &x 1\nb: *x\n"].map(hasAliases)).toEqual([false, true]);
});
