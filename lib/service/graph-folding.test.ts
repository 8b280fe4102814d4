import { expect, test } from "vitest";
import { ROOT_NODE, UNCHANGED_NODE } from "@/lib/contract/graph";
import { fold, MOST_NODES } from "./graph-folding";

const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));
const feed = (name: string, kind = "Deployment") => ({
  key: name,
  member: { state: "Ready" as const, feed: { apiVersion: "v1", kind, name } },
  from: [ROOT_NODE],
});
const override = (name: string, kind: "Globalization" | "Localization", of: string) => ({
  key: name,
  member: { state: "Released" as const, override: { kind, name } },
  from: [of],
});
const cluster = (name: string, from: string[], state: "Ready" | "Failed" = "Ready") => ({
  key: name,
  member: { state, cluster: { namespace: name, name } },
  from,
});

test("a small graph keeps a node for each member", () => {
  const { feeds, overrides, clusters, edges } = fold({
    feeds: [feed("web")],
    overrides: [override("euros", "Localization", "web")],
    unchanged: ["web"],
    clusters: [cluster("oslo", ["euros"]), cluster("lima", [UNCHANGED_NODE])],
  });
  expect(edges).toEqual([
    { from: ROOT_NODE, to: feeds[0].id },
    { from: feeds[0].id, to: UNCHANGED_NODE },
    { from: feeds[0].id, to: overrides[0].id },
    { from: overrides[0].id, to: clusters[0].id },
    { from: UNCHANGED_NODE, to: clusters[1].id },
  ]);
});

test("in a large fleet, what is alike is folded, and the one failing cluster stands alone", () => {
  const { overrides, clusters } = fold({
    feeds: [feed("web")],
    overrides: [
      override("all", "Globalization", "web"),
      ...times(199, (at) => override(`own-${at}`, "Localization", "web")),
    ],
    unchanged: [],
    clusters: times(1000, (at) =>
      cluster(
        `c-${at}`,
        at < 199 ? ["all", `own-${at}`] : ["all"],
        at === 500 ? "Failed" : "Ready",
      ),
    ),
  });
  expect(overrides.map(({ kind, count }) => [kind, count])).toEqual([
    ["Globalization", 1],
    ["Localization", 199],
  ]);
  expect(clusters.map(({ count }) => count)).toEqual([199, 800, 1]);
  expect(clusters[2].first).toMatchObject({ state: "Failed", cluster: { name: "c-500" } });
});

test("when nothing is alike, each column still fits, and loses no member", () => {
  const folded = fold({
    feeds: times(100, (at) => feed(`f-${at}`, `Kind${at}`)),
    overrides: times(200, (at) => override(`o-${at}`, "Globalization", `f-${at % 100}`)),
    unchanged: [],
    clusters: times(1000, (at) => cluster(`c-${at}`, [`o-${at % 200}`, `o-${at % 7}`])),
  });
  const columns = [folded.feeds, folded.overrides, folded.clusters];
  for (const nodes of columns) expect(nodes.length).toBeLessThanOrEqual(MOST_NODES);
  expect(columns.map((nodes) => nodes.flatMap(({ members }) => members).length)).toEqual([
    100, 200, 1000,
  ]);
});
