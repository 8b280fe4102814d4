import fc from "fast-check";
import { expect, test } from "vitest";
import { type ManifestWork, manifestWorks } from "@/lib/model/resources";
import { feedbackOf } from "./feedback";
import { feedbackRulesFor, isOrphaned, strategyFor } from "./options";

const web = { group: "apps", resource: "deployments", namespace: "shop", name: "web" };
const workWith = (spec: object) =>
  manifestWorks.body.parse({
    spec: { workload: { manifests: [{}] }, ...spec },
  }) as unknown as ManifestWork;

test("each option comes from the first matching entry that sets it", () => {
  const work = workWith({
    manifestConfigs: [
      { resourceIdentifier: { ...web, group: "" }, updateStrategy: { type: "ReadOnly" } },
      { resourceIdentifier: web, feedbackRules: [{ type: "WellKnownStatus" }] },
      { resourceIdentifier: { ...web, name: "*" }, updateStrategy: { type: "ServerSideApply" } },
      { resourceIdentifier: web, updateStrategy: { type: "CreateOnly" } },
    ],
  });
  expect(strategyFor(work, web)).toEqual({
    type: "ServerSideApply",
    force: false,
    manager: "work-agent",
    ignored: [],
  });
  expect(feedbackRulesFor(work, web)).toEqual([{ type: "WellKnownStatus" }]);
  expect(strategyFor(work, { ...web, namespace: "other" }).type).toBe("Update");
});

test("a wildcard matches as the regular expression would", () => {
  const text = (...letters: string[]) =>
    fc.string({ unit: fc.constantFrom(...letters), maxLength: 6 });
  fc.assert(
    fc.property(text("a", "b", "*"), text("a", "b"), (pattern, name) => {
      const work = workWith({
        manifestConfigs: [
          { resourceIdentifier: { ...web, name: pattern }, updateStrategy: { type: "ReadOnly" } },
        ],
      });
      const matches = new RegExp(`^${pattern.replaceAll("*", ".*")}$`).test(name);
      expect(strategyFor(work, { ...web, name }).type === "ReadOnly").toBe(matches);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("an orphaning rule is matched exactly", () => {
  const selectivelyOrphans = { orphaningRules: [web, { ...web, name: "*" }] };
  const work = workWith({
    deleteOption: { propagationPolicy: "SelectivelyOrphan", selectivelyOrphans },
  });
  expect([web, { ...web, name: "api" }].map((each) => isOrphaned(work, each))).toEqual([
    true,
    false,
  ]);
});

test("a feedback rule that fails says why, and costs no other value", () => {
  const live = {
    apiVersion: "x.io/v2",
    kind: "Thing",
    metadata: { name: "t" },
    on: false,
    long: "x".repeat(1025),
    list: [1, 2],
  };
  const jsonPaths = [
    { name: "old", path: ".on", version: "v1" },
    { name: "long", path: ".long" },
    { name: "bad", path: "on" },
    { name: "on", path: ".on" },
    { name: "many", path: ".list[*]" },
  ];
  expect(feedbackOf(live, [{ type: "WellKnownStatus" }, { type: "JSONPaths", jsonPaths }])).toEqual(
    {
      values: [
        { name: "on", fieldValue: { type: "Boolean", boolean: false } },
        { name: "many", fieldValue: { type: "JsonRaw", jsonRaw: "[1,2]" } },
      ],
      errors: [
        "A Thing has no well-known status.",
        "old: the path is for v1, not v2.",
        "long: the value is over the limit of 1024 characters.",
        'bad: the path cannot be read from "on" on.',
      ],
    },
  );
});
