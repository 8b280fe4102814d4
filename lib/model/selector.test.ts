import { expect, test } from "vitest";
import { firstMiss, formatRequirement, matches, type Requirement } from "./selector";

const labels = { env: "prod", blank: "" };

test.each<[Requirement, string, boolean]>([
  [{ key: "env", operator: "In", values: ["prod", "test"] }, "env in (prod, test)", true],
  [{ key: "env", operator: "In", values: [] }, "env in ()", false],
  [{ key: "env", operator: "NotIn", values: ["prod"] }, "env!=prod", false],
  [{ key: "zone", operator: "NotIn", values: ["a"] }, "zone!=a", true],
  [{ key: "zone", operator: "In", values: [""] }, "zone=", false],
  [{ key: "blank", operator: "Exists" }, "blank", true],
  [{ key: "constructor", operator: "Exists" }, "constructor", false],
  [{ key: "zone", operator: "DoesNotExist" }, "!zone", true],
])("%j reads %s, and gives %s", (requirement, text, verdict) => {
  expect(formatRequirement(requirement)).toBe(text);
  expect(matches({ matchExpressions: [requirement] }, labels)).toBe(verdict);
});

test("an empty or absent selector matches anything", () => {
  expect([matches({}, labels), matches(undefined, undefined)]).toEqual([true, true]);
});

test("all tests must pass, and the first that fails is the reason", () => {
  const miss = firstMiss({
    matchLabels: { env: "prod", zone: "a" },
    matchExpressions: [{ key: "gpu", operator: "Exists" }],
  });
  expect(miss(labels)?.key).toBe("zone");
  expect(miss({ ...labels, zone: "a" })?.key).toBe("gpu");
});
