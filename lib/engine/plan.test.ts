import fc from "fast-check";
import { expect, test } from "vitest";
import { sum } from "@/lib/model/collections";
import { feedOf } from "@/lib/model/feed";
import type { Taint } from "@/lib/model/kinds/fields";
import type { SubscriptionSpec } from "@/lib/model/resources";
import { cluster, countsOf, manifest, MemoryHub } from "@/test/support/memory-hub";
import { configMap, deployment } from "@/test/support/objects";

const runs = { seed: 1, numRuns: 300 };
const at = (now: number) => ({ now, graceMs: 30_000 });
const web = (replicas: number) => deployment("shop", "web", replicas);
const zone = (name: string, weight?: number) => ({
  clusterAffinity: { matchLabels: { zone: name } },
  weight,
});

function dividing(
  total: number,
  clusters: ReturnType<typeof cluster>[],
  spec: Partial<SubscriptionSpec>,
) {
  const hub = new MemoryHub(manifest(web(total)), ...clusters);
  hub.subscribe({ feeds: [feedOf(web(total))], schedulingStrategy: "Dividing", ...spec });
  return hub;
}

const zones = fc.constantFrom("x", "y", "z");
const taints = fc.constantFrom<Taint[]>(
  [],
  [],
  [{ key: "full", effect: "NoSchedule" }],
  [{ key: "drain", effect: "NoExecute" }],
);
const fleets = fc
  .array(fc.tuple(zones, taints, fc.constantFrom("True", "True", "True", "Unknown")), {
    minLength: 1,
    maxLength: 7,
  })
  .map((all) =>
    all.map(([zone, taints, ready], index) => cluster(`c${index}`, { zone }, taints, ready)),
  );
const specs = fc.record({
  subscribers: fc.array(
    fc.tuple(zones, fc.nat(3)).map(([name, weight]) => zone(name, weight)),
    { minLength: 1, maxLength: 4 },
  ),
  clusterTolerations: fc.constantFrom([], [{ key: "drain", tolerationSeconds: 60 }]),
});

test("the order of clusters and of subscribers changes no plan", () => {
  fc.assert(
    fc.property(fc.nat(30), fleets, specs, fc.gen(), (total, clusters, spec, draw) => {
      const shuffled = <T>(items: T[]) =>
        draw(() => fc.shuffledSubarray(items, { minLength: items.length }));
      const other = dividing(total, shuffled(clusters), {
        ...spec,
        subscribers: shuffled(spec.subscribers),
      });
      expect(other.plan().targets).toEqual(dividing(total, clusters, spec).plan().targets);
    }),
    runs,
  );
});

/** An app that has settled, after which both its total and its clusters change. */
const upheavals = fc.tuple(fc.nat(30), fleets, specs, fc.nat(30), fleets);

type Upheaval = typeof upheavals extends fc.Arbitrary<infer T> ? T : never;

function after([total, clusters, spec, newTotal, changed]: Upheaval) {
  const hub = dividing(total, clusters, spec);
  hub.settle(at(0));
  hub.put(manifest(web(newTotal)), ...changed);
  return hub;
}

test("each replica is placed or reported as unplaced", () => {
  fc.assert(
    fc.property(upheavals, (upheaval) => {
      const plan = after(upheaval).plan(at(1000));
      fc.pre(!plan.held);
      expect(sum([...Object.values(countsOf(plan)), ...plan.unplaced.values()])).toBe(upheaval[3]);
    }),
    runs,
  );
});

test("planning again from the resulting status changes nothing", () => {
  fc.assert(
    fc.property(upheavals, (upheaval) => {
      const hub = after(upheaval);
      const { bindingClusters, replicas, leaving, revision } = hub.settle(at(1000));
      const second = hub.settle(at(2000));
      expect(second).toMatchObject({ bindingClusters, replicas, leaving, revision });
      expect(hub.settle(at(3000))).toEqual(second);
    }),
    runs,
  );
});

const [a, b, c] = [
  cluster("a", { zone: "x" }),
  cluster("b", { zone: "x" }),
  cluster("c", { zone: "y" }),
];

test("a weight counts for each cluster, and no weights mean equal ones", () => {
  const weighted = dividing(10, [a, b, c], { subscribers: [zone("x", 2), zone("y", 1)] });
  expect(countsOf(weighted.plan())).toEqual({ a: 4, b: 4, c: 2 });
  const equal = dividing(4, [a, b, c], { subscribers: [{ clusterAffinity: {} }] });
  expect(countsOf(equal.plan())).toEqual({ a: 2, b: 1, c: 1 });
});

test("a silent cluster keeps its replicas and gains none", () => {
  const hub = dividing(4, [a, b], { subscribers: [zone("x")] });
  hub.settle();
  hub.put(cluster("a", { zone: "x" }, [], "Unknown"), manifest(web(10)));
  expect(countsOf(hub.plan(at(0)))).toEqual({ a: 2, b: 8 });
});

test("a cluster that stops matching keeps its count to the end of the grace period", () => {
  const hub = dividing(4, [a, b], { subscribers: [zone("x")] });
  hub.settle();
  hub.put(cluster("a"));
  hub.settle(at(1000));
  expect(countsOf(hub.plan(at(30_999)))).toEqual({ a: 2, b: 2 });
  expect(countsOf(hub.plan(at(31_000)))).toEqual({ b: 4 });
  expect(hub.plan().excluded).toMatchObject([{ cluster: { name: "a" }, waitsFirst: true }]);
});

test("a Subscription that has lost its status finds its binding in its Descriptions", () => {
  const hub = dividing(4, [a, b], { subscribers: [zone("x")] });
  hub.settle();
  hub.state.subscriptions.put({ ...hub.state.subscriptions.all()[0], status: undefined });
  hub.put(...["a", "b"].map((name) => cluster(name, { zone: "x" }, [], "Unknown")));
  expect(countsOf(hub.plan(at(0)))).toEqual({ a: 2, b: 2 });
});

test.each(["", ".", "..", "a/b"])("a feed named %j is never sent to a cluster", (name) => {
  const feed = configMap("shop", name);
  const hub = new MemoryHub(a, manifest(feed));
  hub.subscribe({ feeds: [feedOf(feed)], subscribers: [zone("x")] });
  expect(hub.plan()).toMatchObject({ held: true, problems: [{ code: "InvalidFeed" }] });
});
