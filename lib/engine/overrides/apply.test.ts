import { expect, test } from "vitest";
import type { OverrideEntry } from "@/lib/model/resources";
import { applyEntries, checkEntries } from "./apply";

const object = { apiVersion: "v1", kind: "ConfigMap", metadata: { namespace: "shop", name: "a" } };
const merge = (value: string): OverrideEntry => ({ type: "MergePatch", value });

test("entries apply in order, and blank ones are skipped", () => {
  const entries: OverrideEntry[] = [
    merge("data: {a: one}"),
    merge(" \n"),
    { type: "JSONPatch", value: "[{op: move, from: /data/a, path: /data/b}]" },
  ];
  expect(applyEntries(object, entries)).toEqual({ object: { ...object, data: { b: "one" } } });
});

test.each<[OverrideEntry, string]>([
  [merge("metadata: {name: b}"), "may not change"],
  [merge("metadata: null"), "may not change"],
  [merge("[1]"), "must be an object"],
  [merge("a: ["), "cannot be read"],
  [{ type: "JSONPatch", value: "a: 1" }, "must be a list"],
  [{ type: "Helm", value: "a: 1" }, "only to a HelmChart"],
  [{ ...merge("a: 1"), overrideChart: true }, "only to a HelmChart"],
])("%j fails: %s", (entry, cause) => {
  expect(applyEntries(object, [merge("a: 1"), entry])).toEqual({
    failure: { entry: 1, message: expect.stringContaining(cause) },
  });
});

test.each([
  ["copy", "/data/a", "/metadata/generateName", false],
  ["move", "/data", "/metadata/labels", false],
  ["copy", "", "/metadata/annotations", false],
  ["move", "/data/a", "/data/b", true],
  ["copy", "/metadata/name", "/type", true],
])("a Secret's values stay in its data: %s %j to %s", (op, from, path, isAllowed) => {
  const secret = { ...object, kind: "Secret", data: { a: "eA==" } };
  const value = JSON.stringify([{ op, from, path }]);
  expect("object" in applyEntries(secret, [{ type: "JSONPatch", value }])).toBe(isAllowed);
});

test("without an object, only what is wrong with any object is found", () => {
  const missing: OverrideEntry = { type: "JSONPatch", value: "[{op: remove, path: /absent}]" };
  expect(checkEntries([missing, { ...merge("[1]"), name: "list" }])).toMatchObject([
    { entry: 1, message: expect.stringContaining('patch "list"') },
  ]);
});
