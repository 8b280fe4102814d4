import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { parsePointer, readAt } from "@/lib/engine/overrides/json-patch";
import { feedOf } from "@/lib/model/feed";
import { configMap } from "../support/objects";
import { app, casesIn, cluster, plan } from "./outside";

/** Plans one object with one Globalization, on one cluster. */
function planCase(object, overrides) {
  const feed = feedOf(object);
  const report = plan([
    object,
    cluster("only"),
    app("Subscription", { feeds: [feed], subscribers: [{ clusterAffinity: {} }] }),
    app("Globalization", { feed, overrides }),
  ]);
  const [{ clusters, problems }] = report.subscriptions;
  return { result: clusters[0].charts[0] ?? clusters[0].objects[0], problems };
}

/** Replaces a string field with what it holds, so that its layout does not count. */
function withParsed(object, field?: { path: string; format: string }) {
  if (!field) return object;
  const copy = structuredClone(object);
  const path = parsePointer(field.path, "path");
  const text = readAt(copy, path) as string;
  readAt(copy, path.slice(0, -1))[path.at(-1)] =
    field.format === "JSON" ? JSON.parse(text) : parse(text);
  return copy;
}

test.each(casesIn("overrides.json"))(
  "$name",
  ({ name, object, overrides, parsedField, expected }) => {
    const { result, problems } = planCase(object, overrides);
    if (name.includes("beyond-2^53")) return expect(problems[0].message).toMatch(/2\^53/);
    if ("error" in expected) return expect(problems).toMatchObject([{ code: "OverrideFailed" }]);
    expect(problems).toEqual([]);
    expect(withParsed(result, parsedField)).toEqual(withParsed(expected.result, parsedField));
  },
);

// A Field patch has a document of its own, so the suite's paths need no change.
describe.each(["tests.json", "spec_tests.json"])("the JSON Patch suite's %s", (file) => {
  const enabled = casesIn(`json-patch/${file}`).filter(({ disabled, patch }) => patch && !disabled);
  test.each(enabled)("%# $comment", ({ doc, patch, ...outcome }) => {
    const entry = {
      type: "FieldJSONPatch",
      fieldPath: "/data/doc",
      fieldFormat: "JSON",
      value: JSON.stringify(patch),
    };
    const { result, problems } = planCase(
      configMap("shop", "suite", { doc: JSON.stringify(doc) }),
      [entry],
    );
    if ("error" in outcome) expect(problems).toMatchObject([{ code: "OverrideFailed" }]);
    else expect([problems, JSON.parse(result.data.doc)]).toEqual([[], outcome.expected]);
  });
});
