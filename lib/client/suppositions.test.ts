import { expect, test } from "vitest";
import { fromParam, toParam } from "./suppositions";

const feed = { apiVersion: "apps/v1", kind: "StatefulSet", namespace: "search", name: "index" };

test.each([
  { type: "remove", clusters: "topology.kubernetes.io/region=eu-west" },
  { type: "taint", clusters: "oslo", taint: { key: "a.b/c", effect: "NoExecute" } },
  { type: "taint", clusters: "oslo", taint: { key: "gpu", value: "yes", effect: "NoSchedule" } },
  { type: "label", clusters: "oslo", key: "env", value: "prod" },
  { type: "label", clusters: "oslo", key: "env", value: "" },
  { type: "label", clusters: "oslo", key: "env" },
  { type: "add", like: "oslo", name: "lima" },
  { type: "scale", feed, replicas: 0 },
  { type: "rebalance" },
] as const)("%j survives a URL", (supposition) => {
  expect(fromParam(toParam(supposition))).toEqual(supposition);
});

test.each(["", "constructor", "remove", "taint oslo Never a", "scale Deployment a/b many"])(
  "%j is no supposition",
  (text) => expect(fromParam(text)).toBeUndefined(),
);
