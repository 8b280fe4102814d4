import { expect, test } from "vitest";
import { whatIf } from "@/lib/engine/intent/what-if";
import { planSubscription } from "@/lib/engine/plan";
import { planHandover } from "@/lib/engine/rollout/handover";
import { standingOf } from "@/lib/engine/standing";
import { statusOf } from "@/lib/engine/status";
import { sum } from "@/lib/model/collections";
import { feedOf } from "@/lib/model/feed";
import { cluster, countsOf, manifest, MemoryHub } from "@/test/support/memory-hub";
import {
  dynamic,
  DynamicApp,
  inventory,
  needing,
  node,
  sized,
  spread,
} from "@/test/support/placing";

const SOFT = { whenUnsatisfiable: "ScheduleAnyway" };
const EVICT = { key: "drain", effect: "NoExecute" } as const;
const nodes = (count: number, cpu: string, fields?: object) =>
  Array.from({ length: count }, (_, index) => node(`n${index}`, { cpu }, fields));

function hubWith(workloads: object[], fleet: object[], spec: object = dynamic()) {
  const hub = new MemoryHub(...fleet, ...workloads.map(manifest));
  hub.subscribe({ feeds: workloads.map(feedOf), subscribers: [{ clusterAffinity: {} }], ...spec });
  return hub;
}

test("under maxClusters, neither a constraint that cannot be met nor a rebalance stops a replica", () => {
  const fleet = ["ap", "eu", "eu2", "us"].map((name) =>
    sized(name, 50, { region: name.slice(0, 2) }),
  );
  const app = new DynamicApp(fleet, 20, { maxClusters: 2 });
  app.place();
  expect(
    app.edit({ maxClusters: 2, topologySpreadConstraints: [spread("region")] }).place(),
  ).toEqual({ ap: 10, eu: 10 });
  expect(app.rebalance().place()).toEqual({ ap: 10, eu: 10 });
  expect(app.plan().warnings).toMatchObject([{ code: "Unbalanced" }]);
});

test("under maxClusters, ScheduleAnyway outranks room", () => {
  const fleet = [
    sized("eu-1", 100, { region: "eu" }),
    sized("eu-2", 90, { region: "eu" }),
    sized("us-1", 80, { region: "us" }),
  ];
  const app = new DynamicApp(fleet, 10, {
    maxClusters: 2,
    topologySpreadConstraints: [spread("region", 1, SOFT)],
  });
  expect([app.place(), app.place()]).toEqual(Array(2).fill({ "eu-1": 5, "us-1": 5 }));
});

test.each([{}, SOFT])("a thousand domains are filled evenly: %j", (rest) => {
  const fleet = Array.from({ length: 1000 }, (_, index) =>
    sized(`c${index}`, 20 + (index % 50), { site: `${index}` }),
  );
  const counts = new DynamicApp(fleet, 5000, {
    topologySpreadConstraints: [spread("site", 1, rest)],
  }).place();
  expect(new Set(Object.values(counts))).toEqual(new Set([5]));
});

test("many replicas under crossing constraints and a bound are still settled exactly", () => {
  const fleet = Array.from({ length: 12 }, (_, index) =>
    sized(`c${index}`, 3000, { region: `r${index % 4}`, cloud: `x${index % 3}` }),
  );
  const plan = new DynamicApp(fleet, 50_000, {
    maxClusters: 6,
    topologySpreadConstraints: [spread("region"), spread("cloud")],
  }).plan();
  expect([sum(Object.values(countsOf(plan))), plan.problems]).toMatchObject([
    12_002,
    [{ code: "Unplaced" }],
  ]);
});

test.each(["aa", "zz"])("promises add up whatever the workloads are called: %s", (name) => {
  const workloads = [
    needing(name, 1, { cpu: 4 }),
    needing("api", 4, { cpu: 1 }),
    needing("web", 4, { cpu: 1 }),
  ];
  const [{ replicas }] = hubWith(workloads, [cluster("a"), inventory("a", nodes(2, "4"))]).plan()
    .targets;
  expect([...replicas.values()]).toEqual([1, 4, 0]);
});

test("a replica that keeps apart closes its own node, and no other", () => {
  const term = {
    topologyKey: "kubernetes.io/hostname",
    labelSelector: { matchLabels: { app: "web" } },
  };
  const web = (replicas: number) =>
    needing(
      "web",
      replicas,
      { cpu: 3 },
      { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } } },
    );
  const hub = hubWith([web(2)], [cluster("a"), inventory("a", nodes(4, "4"))]);
  hub.settle();
  const occupied = { requested: { cpu: "3" }, apart: ["apps/Deployment/shop/web"] };
  const now = [
    node("full", { cpu: "4" }, occupied),
    node("roomy", { cpu: "8" }, occupied),
    node("empty", { cpu: "4" }),
  ];
  hub.put(manifest(web(9)), inventory("a", now, { "apps/Deployment/shop/web": 2 }));
  expect(countsOf(hub.plan())).toEqual({ a: 3 });
});

test("a workload that never had a place does not keep an evicted cluster", () => {
  const hub = hubWith(
    [needing("web", 4, { cpu: 1 }), needing("train", 1, { "example.com/gpu": 1 })],
    sized("a", 9),
  );
  hub.settle();
  hub.put(...sized("b", 9), cluster("a", {}, [EVICT]));
  hub.settle();
  expect([...planHandover(hub.plan()).giving]).toEqual([]);
});

const group = (region: string) => ({
  clusterAffinity: { matchLabels: { region } },
  subGroupStrategy: { minClusters: 1 },
});
const regions = () =>
  ["eu-1", "eu-2", "us-1", "us-2"].map((name) => cluster(name, { region: name.slice(0, 2) }));
const at = (now: number) => ({ now, graceMs: 1000 });

test("a tolerated eviction in one subgroup does not hold up another's", () => {
  const clusterTolerations = [{ key: "soon", operator: "Exists", tolerationSeconds: 3600 }];
  const hub = hubWith([needing("web", 1, {})], regions(), {
    schedulingBySubGroup: true,
    subscribers: [group("eu"), group("us")],
    clusterTolerations,
  });
  hub.settle(at(0));
  hub.put(
    cluster("eu-1", { region: "eu" }, [{ ...EVICT, key: "soon" }]),
    cluster("us-1", { region: "us" }, [EVICT]),
  );
  expect(hub.settle(at(0)).bindingClusters).toEqual(["eu-1/eu-1", "us-2/us-2"]);
});

test("a lone subgroup moves on once its cluster's label has stayed away", () => {
  const hub = hubWith([needing("web", 1, {})], regions(), {
    schedulingBySubGroup: true,
    subscribers: [group("eu")],
  });
  hub.settle(at(0));
  hub.put(cluster("eu-1"));
  expect([0, 999, 1000].map((now) => hub.settle(at(now)).bindingClusters)).toEqual([
    ["eu-1/eu-1"],
    ["eu-1/eu-1"],
    ["eu-2/eu-2"],
  ]);
});

test("Static dividing gives a cluster that is not ready nothing of a new feed", () => {
  const [web, api] = [needing("web", 4, {}), needing("api", 10, {})];
  const hub = hubWith([web], [cluster("a"), cluster("b")], { schedulingStrategy: "Dividing" });
  hub.settle();
  hub.put(cluster("b", {}, [], "Unknown"), manifest(api));
  hub.subscribe({ feeds: [web, api].map(feedOf) });
  expect(hub.plan().targets.map(({ replicas }) => [...replicas.values()])).toEqual([
    [2, 10],
    [2, 0],
  ]);
});

test("what-if lists a Subscription that moves into room that another gives up", () => {
  const [web, api] = [needing("web", 10, { cpu: 1 }), needing("api", 4, { cpu: 1 })];
  const hub = hubWith([web], [cluster("a"), inventory("a", nodes(1, "10"))]);
  hub.settle();
  hub.put(
    manifest(api),
    inventory("a", nodes(1, "10", { requested: { cpu: "10", pods: "10" } }), {
      "apps/Deployment/shop/web": 10,
    }),
  );
  const [first] = hub.state.subscriptions.all();
  const other = {
    ...first,
    metadata: { namespace: "default", name: "other" },
    spec: { ...first.spec, feeds: [feedOf(api)] },
    status: undefined,
  };
  const plan = planSubscription(hub.state, other);
  hub.put({ ...other, status: statusOf(plan, standingOf(hub.state, plan), 0) });

  const { after } = whatIf(hub.state, [{ type: "scale", feed: feedOf(web), replicas: 7 }]);
  expect(after.subscriptions.map(({ plan }) => [plan.key, countsOf(plan).a])).toEqual([
    ["default/app", 7],
    ["default/other", 3],
  ]);
});
