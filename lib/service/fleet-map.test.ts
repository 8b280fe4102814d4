import { expect, test } from "vitest";
import { listClusters as listContract } from "@/lib/contract/clusters";
import { getFleetMap as mapContract } from "@/lib/contract/fleet-map";
import { sum } from "@/lib/model/collections";
import { feedOf } from "@/lib/model/feed";
import { withLabel } from "@/lib/model/filter";
import { cluster, manifest, MemoryHub } from "@/test/support/memory-hub";
import { configMap } from "@/test/support/objects";
import { inventory } from "@/test/support/placing";
import { listClusters } from "./clusters";
import { getFleetMap } from "./fleet-map";

const mapOf = (hub: MemoryHub, input = {}) =>
  getFleetMap(hub.context, mapContract.input.parse(input));
const shadesOf = (hub: MemoryHub, input: object) =>
  Object.fromEntries(
    mapOf(hub, input).groups.items.flatMap(({ tiles }) =>
      tiles.items.map(({ name, shade }) => [name, shade]),
    ),
  );

/** Every 97th is failing, and every 7th has no region. */
function fleetOf(size: number, prefix = "c") {
  return new MemoryHub(
    ...Array.from({ length: size }, (_, at) =>
      cluster(
        `${prefix}${at}`,
        { own: `v${at}`, env: at % 2 ? "prod" : "test", ...(at % 7 && { region: `r${at % 5}` }) },
        [],
        at % 97 ? "True" : "False",
      ),
    ),
  );
}

test("a thousand clusters each get a tile, and each count is that of its rows", () => {
  const hub = fleetOf(1000);
  expect(Object.keys(shadesOf(hub, {}))).toHaveLength(1000);
  const { by, groups } = mapOf(hub, { q: "env=prod" });
  expect(groups.items.map(({ value }) => value)).toEqual(["r0", "r1", "r2", "r3", "r4", undefined]);
  for (const { value, counts } of groups.items)
    for (const { shade, count } of counts) {
      const input = listContract.input.parse({ q: withLabel("env=prod", by, value), shade });
      expect(listClusters(hub.context, input).total).toBe(count);
    }
});

test.each(["c", "long-".repeat(45)])(
  "ten thousand keep whole counts, and the failing tiles, within 200 kB",
  (prefix) => {
    const hub = fleetOf(10_000, prefix);
    for (const by of ["region", "-", "own"]) {
      const map = mapOf(hub, { by });
      expect(JSON.stringify(map).length).toBeLessThan(200_000);
      expect(map.counts).toEqual([
        { shade: "Failed", count: 104 },
        { shade: "Ready", count: 9896 },
      ]);
      const failing = map.groups.items.map(
        ({ tiles }) => tiles.items.filter(({ shade }) => shade === "Failed").length,
      );
      // A group for each cluster is paged, and its first page has failing ones alone.
      expect(sum(failing)).toBe(by === "own" ? map.groups.size : 104);
    }
  },
);

test("load is that of the fuller resource, and is unknown without a fresh report", () => {
  const loaded = (name: string, requested?: object, status = "True") => {
    const stored = cluster(name, {}, [], status);
    return [
      { ...stored, status: { ...stored.status, allocatable: { cpu: "10", memory: "10Gi" } } },
      ...(requested ? [{ ...inventory(name, []), spec: { nodes: [], requested } }] : []),
    ];
  };
  const hub = new MemoryHub(
    ...loaded("idle", {}),
    ...loaded("full", { cpu: "1", memory: "9Gi" }),
    ...loaded("half", { cpu: "7400m" }),
    ...loaded("new"),
    ...loaded("silent", { cpu: "1" }, "Unknown"),
  );
  expect(shadesOf(hub, { colour: "load" })).toEqual({
    idle: "Load0",
    full: "Load90",
    half: "Load50",
    new: "Unknown",
    silent: "Unknown",
  });
});

test("a cluster shows the revision that it has accepted, unless it is silent", () => {
  const feed = (value: string) => configMap("shop", "web", { value });
  const hub = new MemoryHub(
    ...["a", "b", "c"].map((name) => cluster(name, { env: "prod" })),
    cluster("d"),
    manifest(feed("1")),
  );
  hub.subscribe({
    feeds: [feedOf(feed("1"))],
    subscribers: [{ clusterAffinity: { matchLabels: { env: "prod" } } }],
  });
  hub.settle();
  hub.put(manifest(feed("2")));
  const plan = hub.plan();
  hub.deliver(plan, "a");
  hub.record(plan);
  hub.put(cluster("c", { env: "prod" }, [], "Unknown"));
  expect(mapOf(hub, { colour: "revision" })).toMatchObject({ app: "default/app", latest: 2 });
  expect(shadesOf(hub, { colour: "revision" })).toEqual({
    a: "Revision2",
    b: "Revision1",
    c: "Unknown",
    d: "NotPlaced",
  });
});
