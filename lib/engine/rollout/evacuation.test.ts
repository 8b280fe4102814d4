import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { sum } from "@/lib/model/collections";
import { feedOf } from "@/lib/model/feed";
import { ANNOTATION, TAINT } from "@/lib/model/labels";
import { UNREACHABLE } from "@/lib/model/maintenance";
import { timestamp } from "@/lib/model/time";
import { MemoryFleet } from "@/test/support/memory-fleet";
import { cluster, manifest } from "@/test/support/memory-hub";
import { autoscaler, configMap, deployment } from "@/test/support/objects";

const NAMES = ["a", "b", "c"];
const web = (replicas = 12) => deployment("shop", "web", replicas);
const db = { ...deployment("shop", "db", 3), kind: "StatefulSet" };

function member(name, { taints = [], ready = "True", maintenance = "", pods = "100" } = {}) {
  const plain = cluster(name, { name }, taints, ready);
  return {
    ...plain,
    metadata: { ...plain.metadata, annotations: { [ANNOTATION.maintenance]: maintenance } },
    status: { ...plain.status, allocatable: { cpu: "100", pods } },
  };
}
const draining = (name) => member(name, { maintenance: "draining" });
const lost = (name, timeAdded?) =>
  member(name, { ready: "Unknown", taints: [{ ...UNREACHABLE, timeAdded }] });

const weighted = (weights: Record<string, number>) => ({
  subscribers: Object.entries(weights).map(([name, weight]) => ({
    weight,
    clusterAffinity: { matchLabels: { name } },
  })),
});
const dynamic = (rules = {}) => ({
  dividingScheduling: { type: "Dynamic", dynamicDividing: rules },
});
const ONE_OF_ALL = {
  schedulingBySubGroup: true,
  subscribers: [{ clusterAffinity: {}, subGroupStrategy: { minClusters: 1 } }],
};

function running(spec = {}, objects: object[] = [web()]) {
  const fleet = new MemoryFleet(...objects.map(manifest), ...NAMES.map((name) => member(name)));
  const subscribers = [{ clusterAffinity: {} }];
  fleet.subscribe({
    feeds: objects.map(feedOf),
    schedulingStrategy: "Dividing",
    subscribers,
    ...spec,
  });
  fleet.converge();
  return fleet;
}

describe("a drain", () => {
  test.each([
    ["Static", {}, { a: 0, b: 6, c: 6 }],
    ["Spread", dynamic(), { a: 0, b: 6, c: 6 }],
    ["Binpack", dynamic({ strategy: "Binpack" }), { b: 12 }],
    ["maxClusters", dynamic({ maxClusters: 1 }), { b: 12 }],
    ["a subgroup", ONE_OF_ALL, { b: 12 }],
    ["a standby of weight 0", weighted({ a: 1, b: 0 }), { a: 0, b: 12 }],
  ])("under %s stops replicas only once others are ready", (_, spec, after) => {
    const fleet = running(spec);
    const { a } = fleet.counts();
    fleet.put(draining("a"));
    fleet.reconcile();
    fleet.reconcile();
    expect(fleet.counts()).toEqual({ ...after, a });
    expect(fleet.progress("a")).toMatchObject({ state: "Moving", replicas: a });

    expect(fleet.converge().health).toBe("Ready");
    expect(fleet.counts()).toEqual(after);
    expect(fleet.progress("a")?.state).toBe("a" in after ? "Moved" : undefined);
  });

  test("deletes nothing, and leaves a replicated app whole", () => {
    const divided = running({}, [web(), configMap("shop", "settings")]);
    const replicated = running({ schedulingStrategy: "Replication" });
    for (const fleet of [divided, replicated]) {
      fleet.put(draining("a"));
      fleet.converge();
    }
    expect(divided.delivered("a", "ConfigMap")).toBeDefined();
    expect(replicated.counts()).toEqual({ a: 12, b: 12, c: 12 });
    expect(replicated.progress("a")?.state).toBe("Stays");
  });

  test("leaves what fits nowhere running, and moves it when room appears", () => {
    const fleet = running({ ...dynamic(), ...weighted({ a: 1, b: 1 }) });
    fleet.put(draining("a"), member("b", { pods: "8" }));
    expect(fleet.converge().conditions![0].reason).toBe("Unplaced");
    expect(fleet.counts()).toEqual({ a: 4, b: 8 });
    expect(fleet.progress("a")).toMatchObject({
      state: "Blocked",
      message: expect.stringContaining("a will keep 4"),
    });

    fleet.put(member("b"));
    fleet.converge();
    expect(fleet.counts()).toEqual({ a: 0, b: 12 });
  });

  test("moves a StatefulSet only if the Subscription opts in", () => {
    const fleet = running({}, [web(), db]);
    fleet.put(draining("a"));
    fleet.converge();
    expect([fleet.counts(), fleet.counts("db")]).toEqual([
      { a: 0, b: 6, c: 6 },
      { a: 1, b: 1, c: 1 },
    ]);
    expect(fleet.progress("a")).toMatchObject({ state: "Stays", replicas: 1 });

    const [app] = fleet.state.subscriptions.all();
    fleet.put({
      ...app,
      metadata: { ...app.metadata, annotations: { [ANNOTATION.moveStateful]: "true" } },
    });
    fleet.converge();
    expect(fleet.counts("db")).toEqual({ a: 0, b: 2, c: 1 });
  });

  test("keeps an app whole where its StatefulSet would go with the cluster's place", () => {
    const fleet = running(ONE_OF_ALL, [web(), db]);
    fleet.put(draining("a"));
    fleet.converge();
    expect([fleet.counts(), fleet.counts("db")]).toEqual([{ a: 12 }, { a: 3 }]);
  });

  test("is not begun by a cordon, which only keeps replicas away", () => {
    const fleet = running();
    fleet.put(member("a", { maintenance: "cordoned" }), manifest(web(18)));
    fleet.converge();
    expect(fleet.counts()).toEqual({ a: 4, b: 7, c: 7 });
  });
});

describe("a failover", () => {
  test.each([
    ["Static", {}, { a: 4, b: 6, c: 6 }, { a: 4, b: 4, c: 4 }],
    ["Spread", dynamic(), { a: 4, b: 6, c: 6 }, { a: 0, b: 6, c: 6 }],
    ["Binpack", dynamic({ strategy: "Binpack" }), { a: 12, b: 12 }, { b: 12 }],
  ])("under %s adds replicas, and cuts none until the return", (_, spec, during, after) => {
    const fleet = running(spec);
    fleet.put(lost("a"));
    fleet.converge();
    expect(fleet.counts()).toEqual(during);
    expect(fleet.progress("a")?.state).toBe("Moved");

    fleet.put(member("a", { taints: [UNREACHABLE] }));
    fleet.converge();
    expect(fleet.counts()).toEqual(during);

    fleet.put(member("a"));
    fleet.converge();
    expect(fleet.counts()).toEqual(after);
  });

  test("waits out tolerationSeconds from the taint's time, and for ever without them", () => {
    const tolerating = (tolerationSeconds?) =>
      running({
        clusterTolerations: [{ key: TAINT.unreachable, operator: "Exists", tolerationSeconds }],
      });
    const fleets = [tolerating(60), tolerating()];
    const after = (seconds) =>
      fleets.map((fleet) => {
        fleet.put(lost("a", timestamp(fleet.now - seconds * 1000)));
        fleet.converge();
        return fleet.counts().b;
      });
    expect(after(59)).toEqual([4, 4]);
    expect(fleets[0].plan(fleets[0].timing).targets[0].evacuation?.at).toBe(fleets[0].now + 1000);
    expect(after(60)).toEqual([6, 4]);
  });
});

describe("an autoscaled workload", () => {
  function drainedAutoscaled(maxReplicas: number) {
    const fleet = running(weighted({ a: 1, b: 1 }), [web(4), autoscaler(web(), 1, maxReplicas)]);
    fleet.autoscaled.set("a web", 7).set("b web", 5);
    fleet.converge();
    fleet.put(draining("a"));
    fleet.converge();
    return fleet;
  }
  const minimumOn = (fleet, name) =>
    fleet.delivered(name, "HorizontalPodAutoscaler").spec.minReplicas;

  test("takes over all the pods that will stop, and keeps that floor for a while", () => {
    const fleet = drainedAutoscaled(20);
    expect(minimumOn(fleet, "b")).toBe(12);
    expect(fleet.counts()).toEqual({ a: 7, b: 5 });

    fleet.autoscaled.set("b web", 12);
    expect(fleet.converge().health).toBe("Ready");
    expect([fleet.counts(), minimumOn(fleet, "b")]).toEqual([{ a: 0, b: 12 }, 12]);

    fleet.now = fleet.plan(fleet.timing).targets[1].floorsEnd!;
    fleet.converge();
    expect(minimumOn(fleet, "b")).toBe(1);
    expect(fleet.delivered("b", "Deployment")).toEqual(web(4));
  });

  test("takes over at its floor while a rollout holds its cluster back", () => {
    const fleet = running(weighted({ a: 1, b: 1 }), [web(4), autoscaler(web(), 1, 20)]);
    fleet.autoscaled.set("a web", 7).set("b web", 5);
    const stages = [{ name: "all", clusterAffinity: {}, requireApproval: true }];
    const spec = { subscription: "app", onFailure: "Halt", progressDeadline: "10m", stages };
    const metadata = { namespace: "default", name: "app" };
    fleet.put({ apiVersion: "berth.dev/v1alpha1", kind: "RolloutPolicy", metadata, spec });
    fleet.converge();
    fleet.put(manifest(deployment("shop", "web", 4, { hostname: "new" })));
    fleet.converge();
    fleet.put(draining("a"));
    fleet.converge();
    expect([fleet.counts(), minimumOn(fleet, "b")]).toEqual([{ a: 7, b: 5 }, 12]);

    fleet.autoscaled.set("b web", 12);
    fleet.converge();
    expect(fleet.counts()).toEqual({ a: 0, b: 12 });
    expect(fleet.delivered("b", "Deployment").spec.template.spec.hostname).toBeUndefined();
  });

  test("releases nothing while maxReplicas is too low, and says so", () => {
    const fleet = drainedAutoscaled(8);
    fleet.autoscaled.set("b web", 8);
    fleet.converge();
    expect([fleet.counts(), minimumOn(fleet, "b")]).toEqual([{ a: 7, b: 8 }, 8]);
    expect(fleet.progress("a")?.message).toContain("needs 12 ready replicas");
  });
});

test("whatever moves replicas, in whatever order, the ready ones never fall short", () => {
  const name = fc.constantFrom(...NAMES);
  const marks = fc.constantFrom(
    {},
    { maintenance: "draining" },
    { maintenance: "cordoned" },
    { taints: [{ key: "evict", effect: "NoExecute" }] },
    { taints: [UNREACHABLE], ready: "Unknown" },
    { ready: "Unknown" },
    { pods: "5" },
  );
  const strategies = fc.constantFrom(
    { dividingScheduling: undefined },
    dynamic(),
    dynamic({ strategy: "Binpack" }),
    dynamic({ maxClusters: 2 }),
    dynamic({ minClusters: 2 }),
  );
  const step = fc.oneof(
    fc.record({ cluster: fc.tuple(name, marks) }),
    fc.record({ edit: fc.dictionary(name, fc.nat(3), { minKeys: 1 }).map(weighted) }),
    fc.record({ edit: strategies }),
    fc.record({ start: name }),
  );
  const property = fc.property(
    strategies,
    fc.array(step, { maxLength: 14, size: "max" }),
    (strategy, steps) => {
      const fleet = running(strategy);
      for (const { cluster, edit, start } of steps) {
        if (cluster) fleet.put(member(...cluster));
        if (edit) fleet.subscribe(edit);
        if (start) fleet.start(start);
        fleet.reconcile();
        fleet.reconcile();
        expect(fleet.readyInAll()).toBeGreaterThanOrEqual(12);
      }
      fleet.put(...NAMES.map((each) => member(each)));
      fleet.subscribe(weighted({ a: 1, b: 1, c: 1 }));
      fleet.converge();
      expect(sum(Object.values(fleet.counts()))).toBe(12);
    },
  );
  const backToDrained = [
    { cluster: ["a", { maintenance: "draining" }] },
    { edit: weighted({ a: 1 }) },
  ];
  fc.assert(property, { seed: 7, numRuns: 60, examples: [[{}, backToDrained]] });
});
