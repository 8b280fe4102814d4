import { describe, expect, test } from "vitest";
import { applyJsonPatch, PatchError } from "@/lib/engine/overrides/json-patch";
import { feedOf } from "@/lib/model/feed";
import { app, casesIn, cluster, plan } from "./outside";

function planCase({ object, overrides }) {
  const feed = feedOf(object);
  const report = plan([
    object,
    cluster("only"),
    app("Subscription", { feeds: [feed], subscribers: [{ clusterAffinity: {} }] }),
    app("Globalization", { feed, overrides }),
  ]);
  const [{ clusters, problems }] = report.subscriptions;
  return { result: clusters[0]?.objects[0], problems };
}

const cases = casesIn("overrides.json");
const isSupported = ({ deployer, overrides }) =>
  deployer === "Generic" &&
  !overrides.some(({ type, value }) => type.startsWith("Field") && value.trim());

test.each(cases.filter(isSupported))("$name", (each) => {
  const { result, problems } = planCase(each);
  if (each.name.includes("beyond-2^53")) expect(problems[0].message).toMatch(/2\^53/);
  else if ("error" in each.expected) expect(problems).toMatchObject([{ code: "OverrideFailed" }]);
  else expect({ result, problems }).toEqual({ result: each.expected.result, problems: [] });
});

test.each(cases.filter((each) => !isSupported(each)))(
  "$name is reported as unsupported",
  (each) => {
    expect(planCase(each).problems).toMatchObject([{ code: "Unsupported" }]);
  },
);

describe.each(["tests.json", "spec_tests.json"])("the JSON Patch suite's %s", (file) => {
  const enabled = casesIn(`json-patch/${file}`).filter(({ disabled, patch }) => patch && !disabled);
  test.each(enabled)("%# $comment", ({ doc, patch, ...outcome }) => {
    if ("error" in outcome) expect(() => applyJsonPatch(doc, patch)).toThrow(PatchError);
    else expect(applyJsonPatch(doc, patch)).toEqual(outcome.expected);
  });
});
