import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { canonicalJson, sameJson } from "@/lib/model/digest";
import { configMap, deployment } from "@/test/support/objects";
import {
  anyMove,
  anyRecord,
  CHART,
  CLUSTERS,
  entry,
  makeMove,
  merge,
  operations,
  OverrideHub,
  widgetWith,
} from "@/test/support/override-hub";
import { draftOverrides, ExampleError } from "./by-example";

/** Edits the first cluster's object, and writes what is drafted. */
function draft(hub: OverrideHub, clusters: string[], edit: (object) => unknown) {
  const [first, ...others] = clusters.map((name) => hub.on(name));
  const edited = JSON.parse(JSON.stringify(first.object));
  edit(edited);
  const drafts = draftOverrides(hub.state, {
    group: [first, ...others],
    edited,
    isEverywhere: clusters.length === CLUSTERS.length,
    policy: "ApplyNow",
  });
  for (const each of drafts) hub.write(each);
  return drafts;
}

const anyLayer = fc.record({
  move: anyMove,
  on: fc.constantFrom(undefined, ...CLUSTERS),
  priority: fc.constantFrom(0, 500, 1000),
});

test("a draft reproduces its example, on each cluster that had the same object, and on no other", () => {
  let drafted = 0;
  const holds = fc.property(
    anyRecord,
    fc.array(anyLayer, { maxLength: 4 }),
    fc.array(anyMove, { minLength: 1, maxLength: 4 }),
    fc.shuffledSubarray(CLUSTERS, { minLength: 1 }),
    (spec, layers, moves, group) => {
      const hub = new OverrideHub(widgetWith(spec));
      layers.forEach(({ move, ...where }, index) => {
        const made = makeMove(hub.feed, move);
        if (made) hub.override(`z${index}`, [made.patch], where);
      });
      fc.pre(hub.plan().problems.length === 0);
      const before = Object.fromEntries(CLUSTERS.map((name) => [name, hub.on(name).object]));
      const shown = before[group[0]];
      const example = moves.reduce((at, move) => makeMove(at, move)?.object ?? at, shown);
      fc.pre("spec" in example && !sameJson(example, shown));
      const alike = group.filter((name) => sameJson(before[name], shown));
      try {
        draft(hub, group, (object) => (object.spec = example.spec));
      } catch (error) {
        if (error instanceof ExampleError && alike.length < group.length) return;
        throw error;
      }
      drafted += 1;
      expect(hub.plan().problems).toEqual([]);
      for (const name of alike)
        expect(canonicalJson(hub.on(name).object)).toBe(canonicalJson(example));
      for (const name of CLUSTERS.filter((each) => !group.includes(each)))
        expect(canonicalJson(hub.on(name).object)).toBe(canonicalJson(before[name]));
    },
  );
  fc.assert(holds, { seed: 4, numRuns: 120 });
  expect(drafted).toBeGreaterThan(80);
});

const CONTAINERS = "/spec/template/spec/containers";
const containersOf = (object) => object.spec.template.spec.containers;
const imagesOn = (hub: OverrideHub) =>
  CLUSTERS.map((name) => containersOf(hub.on(name).object).map(({ image }) => image));
const sidecar = operations({
  op: "add",
  path: `${CONTAINERS}/0`,
  value: { name: "proxy", image: "proxy:1" },
});

test.each([
  ["a", "b", "c"],
  ["b", "a", "c"],
])("an edit of a container on %s finds it behind another cluster's sidecar", (...group) => {
  const hub = new OverrideHub(deployment("shop", "web", 1));
  hub.override("sidecar", [sidecar], { on: "b" });
  const drafts = draft(hub, group, (object) => (containersOf(object).at(-1).image = "web:2"));
  expect(imagesOn(hub)).toEqual([["web:2"], ["proxy:1", "web:2"], ["web:2"]]);
  expect(drafts.map(({ kind }) => kind)).toEqual(["Globalization"]);
  expect(parse(drafts[0].spec.overrides[0].value)).toEqual([
    { op: "replace", path: `${CONTAINERS}/0/image`, value: "web:2" },
  ]);
});

test("an edit of a container that another cluster lacks is refused", () => {
  const hub = new OverrideHub(deployment("shop", "web", 1));
  hub.override("sidecar", [sidecar], { on: "b" });
  expect(() =>
    draft(hub, ["b", "a"], (object) => (containersOf(object)[0].image = "proxy:2")),
  ).toThrow("cannot be made on a: it has no list item like proxy");
});

test("a group gets one Globalization, and a Localization where another would undo it", () => {
  const hub = new OverrideHub(configMap("shop", "c"));
  hub.override("local", [merge({ data: { from: "local" } })], { on: "c", priority: 1000 });
  const drafts = draft(hub, CLUSTERS, (object) => (object.data.from = "edit"));
  expect(drafts).toMatchObject([
    { kind: "Globalization", spec: { clusterAffinity: { matchLabels: { env: "prod" } } } },
    { kind: "Localization", metadata: { namespace: "c" } },
  ]);
  expect(CLUSTERS.map((name) => hub.on(name).object.data)).toEqual(Array(3).fill({ from: "edit" }));
});

test("a chart's version and values are drafted as Helm patches", () => {
  const hub = new OverrideHub(CHART);
  hub.override("base", [entry("Helm", { size: 1, old: true })]);
  draft(hub, ["a"], (chart) => {
    chart.spec.version = "2.0.0";
    chart.values = { size: 2, unset: null };
  });
  const { spec, values } = hub.on("a").object;
  expect([spec.version, values]).toEqual(["2.0.0", { size: 2, unset: null }]);
});

test.each([
  ["has not been changed", () => undefined],
  ["cannot change the apiVersion, kind, name", (object) => (object.metadata.name = "other")],
  ["are divided", (object) => (object.spec.replicas = 5)],
  ["cannot set the status", (object) => (object.status = { replicas: 1 })],
])("an example is refused: %s", (message, edit) => {
  const hub = new OverrideHub(deployment("shop", "web", 6), { schedulingStrategy: "Dividing" });
  expect(() => draft(hub, ["a"], edit)).toThrow(message);
});
