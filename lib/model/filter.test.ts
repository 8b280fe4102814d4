import { expect, test } from "vitest";
import { parseFilter, withLabel } from "./filter";
import { passesTest } from "./selector";

const labels = { env: "prod", region: "eu", "example.com/gpus": "4", blank: "" };

test.each([
  ["env=prod,region in (eu,us),!canary", true],
  [" env == prod ,  region  in( us , eu ) ", true],
  ["env=prod region=us", false],
  ["env=pro", false],
  ["env=Prod", false],
  ["env!=prod", false],
  ["zone!=a,zone notin (a)", true],
  ["region notin (eu)", false],
  ["! env", false],
  ["region,env=prod", true],
  ["env=prod,zone", false],
  ["zone,", false],
  ["constructor,", false],
  ["blank=", true],
  ["blank in ()", true],
  ["zone=", false],
  ["example.com/gpus>3,example.com/gpus<5", true],
  ["example.com/gpus>4", false],
])("the selector %j gives %s", (text, verdict) => {
  const { words, tests, mistake } = parseFilter(text);
  expect([words, mistake]).toEqual([[], undefined]);
  expect(tests.every((each) => passesTest(each, labels))).toBe(verdict);
});

test("words stand between the terms, and need not be keys", () => {
  expect(parseFilter("Shop/Web env=prod nginx:1.2 a/b? in")).toEqual({
    words: ["shop/web", "nginx:1.2", "a/b?", "in"],
    tests: [{ key: "env", operator: "In", values: ["prod"] }],
  });
});

test.each([
  ["region in (eu", "Close the list after “region in”"],
  ["region in (eu us)", "“eu us” is not a valid label value"],
  ["region (eu)", "“(eu)” is out of place"],
  ["=prod", "“=prod” is out of place"],
  ["env=a=b", "“=b” is out of place"],
  ["!env=prod", "“=prod” is out of place"],
  ["a=b,,c=d", "“,c=d” is out of place"],
  ["!", "“!” is out of place"],
  ["a/b/c=d", "“a/b/c” is not a valid key"],
  ["gpus>many", "Compare “gpus” with a whole number"],
])("%j is refused", (text, message) => {
  expect(parseFilter(text).mistake).toContain(message);
});

test.each(["eu", "", undefined])("a filter keeps its words when the value %j is added", (value) => {
  const { words, tests } = parseFilter(withLabel("web env=", "region", value));
  expect(words).toEqual(["web"]);
  expect(tests.map(({ values }) => values)).toEqual([value === undefined ? value : [value], [""]]);
});
