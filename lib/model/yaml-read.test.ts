import { describe, expect, test } from "vitest";
import { parseValue } from "./yaml-read";

function errorOf(text) {
  try {
    parseValue(text);
  } catch (error) {
    return error.message;
  }
  throw new Error(`${text} was read`);
}

test.each([
  ["[yes, No, ON, off, y, N, True]", [true, false, true, false, true, false, true]],
  ["[~, null, NULL, nULL, yEs]", [null, null, null, "nULL", "yEs"]],
  ["[0644, 0o17, 0x1F, 0b11, 08, 1_000, -0, +5]", [420, 15, 31, 3, 8, 1000, 0, 5]],
  ["[1e3, .5, 1., 1.2.3, 1e999, 9007199254740991]", [1000, 0.5, 1, "1.2.3", "1e999", 2 ** 53 - 1]],
  [
    "[2024-01-02, 1:30, '1', \"no\", !!str 1, !!int '7']",
    ["2024-01-02", "1:30", "1", "no", "1", 7],
  ],
  ["on: 1\n0x10: 2", { true: 1, 16: 2 }],
  ['{\n\t"a": "\\u00e9\\/",\n\t"b":[1]\n}', { a: "é/", b: [1] }],
  ["\ufeffa: |\r\n  x\r\n  y\r\n", { a: "x\ny\n" }],
  ["%YAML 1.1\n---\na: 1\n...\n", { a: 1 }],
  ["--- {a: 1}", { a: 1 }],
  ["a: &x {p: 1, q: 1}\nb: {<<: *x, q: 2}", { a: { p: 1, q: 1 }, b: { p: 1, q: 2 } }],
  ["<<: [{a: 1}, {a: 2, b: 2}]\n'<<': 3", { a: 1, b: 2, "<<": 3 }],
])("reads %j", (text, value) => {
  expect(parseValue(text)).toEqual(value);
});

test.each(["", " \n", "# a comment", "---\n# a comment\n---\n"])("%j is null", (text) => {
  expect(parseValue(text)).toBeNull();
});

test("an alias is a copy, so changing one use leaves the other alone", () => {
  const { a, b } = parseValue("a: &x {list: [1]}\nb: *x");
  b.list.push(2);
  expect(a).toEqual({ list: [1] });
});

test("keys that JavaScript treats specially are plain data", () => {
  const value = parseValue("a: &x {__proto__: {bad: 1}, constructor: 2}\nb: {<<: *x}");
  const entries = '{"__proto__":{"bad":1},"constructor":2}';
  expect(JSON.stringify(value)).toBe(`{"a":${entries},"b":${entries}}`);
  expect(value.b.bad).toBeUndefined();
});

test.each([
  ["a: 1\nb: 2\na: 3", 'line 3, column 1: The key "a" appears twice'],
  ["a:\n\tb: 1", "line 2, column 1: YAML is indented with spaces"],
  ["a:\n\u00a0\u00a0b: 1", "line 2, column 1: This line is indented with a no-break"],
  ["a:\n  - id: 9007199254740993", "line 2, column 9: a[0].id is an integer beyond 2^53"],
  ["a:\u00a01\nb: 2", "line 1, column 1: This line has a no-break space"],
  ["```yaml\na: 1\n```", "Markdown fences"],
  ["a: .inf", "a is a number that JSON cannot hold"],
  ["a: {{ .Values.name }}", "template"],
  ["a: [1, 2\nb: 3", "line 2"],
  ["a: 1\n---\nb: 2", "line 2, column 1: Only one document"],
  ["a: 1\n...\nb: 2", "Start the next document with ---"],
  ["a: &x [*x]", "No anchor is set"],
  ["a\0:\0", "UTF-8"],
  ["<<: 1", "<< merges a mapping"],
  ["~: 1", "A key must be text"],
])("refuses %j", (text, message) => {
  expect(errorOf(text)).toContain(message);
});

test.each([
  "*hunter2",
  "!hunter2",
  "!hunter2!x y",
  "!<hunter2",
  "!!int hunter2",
  "!!binary hunter2",
  "!hunter2 [a]",
  "|hunter2",
  ">hunter2\n  a",
  "@hunter2",
  "`hunter2",
  "%hunter2",
  '"\\hunter2"',
  '"\\Uhunter2x"',
  '"hunter2',
  "'a' hunter2",
  "hunter2: a: b",
  "{a: b,hunter2}",
  "{password:hunter2}",
  "[a] hunter2",
  "] hunter2",
  "a\n hunter2: b",
  "a\nhunter2",
  "77777777777777777777",
])("the error for the value %j does not quote it", (value) => {
  expect(errorOf(`password: ${value}\n`)).not.toMatch(/hunter|\\h|7777/);
});

describe("limits", () => {
  const nested = (depth, inner = "1") => "[".repeat(depth) + inner + "]".repeat(depth);
  const indented = (depth) =>
    Array.from({ length: depth }, (_, at) => `${" ".repeat(at)}a:`).join("\n");

  test("nesting may be 100 deep", () => {
    expect(JSON.stringify(parseValue(nested(100)))).toBe(nested(100));
    expect(parseValue(`${indented(100)} 1`)).toHaveProperty("a.a.a");
  });

  test.each([
    ["brackets", nested(101)],
    ["a million brackets", "[".repeat(1_000_000)],
    ["indentation", `${indented(101)} 1`],
    ["dashes", "- ".repeat(100_000)],
    ["aliases", `- &a ${nested(60)}\n- ${nested(60, "*a")}`],
  ])("deeper nesting by %s is refused", (_, text) => {
    expect(errorOf(text)).toContain("limit of 100 levels");
  });

  test("alias bombs are refused, whether deep or wide", () => {
    const level = (at) => `a${at + 1}: &a${at + 1} [${`*a${at},`.repeat(9)}]`;
    const deep = ["a0: &a0 x", ...Array.from({ length: 20 }, (_, at) => level(at))].join("\n");
    expect(errorOf(deep)).toContain("aliases expand to more than the limit");
    expect(errorOf(`[&a ${"x".repeat(100_000)}, ${"*a,".repeat(500)}]`)).toContain(
      "aliases expand",
    );
  });

  test("many keys and many aliases are fine", () => {
    const lines = Array.from({ length: 40_000 }, (_, at) => `k${at}: *a`);
    expect(Object.keys(parseValue(["k: &a 1", ...lines].join("\n")))).toHaveLength(40_001);
  });
});
