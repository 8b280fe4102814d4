import { expect, test } from "vitest";
import { feedOf } from "@/lib/model/feed";
import type { SubscriptionSpec } from "@/lib/model/resources";
import { cluster, manifest, MemoryHub } from "@/test/support/memory-hub";
import { deployment } from "@/test/support/objects";
import { keepingReplicas, planHandover } from "./handover";

const web = (replicas: number, pod?: object) => deployment("shop", "web", replicas, pod);
const only = (...names: string[]) => ({
  subscribers: names.map((name) => ({ clusterAffinity: { matchLabels: { name } } })),
});
const NOTHING_WAITS = { arriving: [], giving: new Set() };
const A_WAITS_FOR_B = { arriving: ["b/b"], giving: new Set(["a/a"]) };

function runningOnA(schedulingStrategy: SubscriptionSpec["schedulingStrategy"] = "Dividing") {
  const hub = new MemoryHub(
    manifest(web(10)),
    ...["a", "b"].map((name) => cluster(name, { name })),
  );
  hub.subscribe({ feeds: [feedOf(web(10))], schedulingStrategy, ...only("a") });
  hub.settle();
  return hub;
}

test.each([[["b"]], [["a", "b"]]])(
  "replicas that move to %j wait until they are ready there",
  (names) => {
    const hub = runningOnA();
    hub.subscribe(only(...names));
    expect(planHandover(hub.plan())).toEqual(A_WAITS_FOR_B);

    hub.record(hub.plan());
    hub.deliver(hub.plan(), "b", { ready: false });
    expect(planHandover(hub.plan())).toEqual(A_WAITS_FOR_B);

    hub.deliver(hub.plan(), "b");
    expect(planHandover(hub.plan())).toEqual(NOTHING_WAITS);
  },
);

test("a cluster's readiness at its old count is not enough", () => {
  const hub = runningOnA();
  hub.subscribe(only("a", "b"));
  hub.settle();
  hub.subscribe(only("b"));
  hub.record(hub.plan());
  expect(planHandover(hub.plan())).toEqual(A_WAITS_FOR_B);
});

test("what a silent cluster last said releases nothing", () => {
  const hub = runningOnA();
  hub.subscribe(only("b"));
  hub.record(hub.plan());
  hub.deliver(hub.plan(), "b");
  hub.put(cluster("b", { name: "b" }, [], "Unknown"));
  expect(planHandover(hub.plan())).toEqual(A_WAITS_FOR_B);
});

test("the last cluster that serves never goes first, even in a later edit", () => {
  const hub = runningOnA("Replication");
  hub.subscribe(only("a", "b"));
  hub.record(hub.plan());
  hub.deliver(hub.plan(), "b", { ready: false });
  hub.subscribe(only("b"));
  expect(planHandover(hub.plan())).toEqual(A_WAITS_FOR_B);
});

test("a plain scale-down waits for nothing", () => {
  const hub = runningOnA();
  hub.put(manifest(web(3)));
  expect(planHandover(hub.plan())).toEqual(NOTHING_WAITS);
});

test("replicas that are not ready are not worth keeping", () => {
  const hub = runningOnA();
  hub.deliver(hub.plan(), "a", { ready: false });
  hub.subscribe(only("b"));
  expect(planHandover(hub.plan())).toEqual(NOTHING_WAITS);
});

test("a cluster that keeps its replicas still gets the new content", () => {
  const hub = runningOnA();
  hub.subscribe(only("a", "b"));
  hub.put(manifest(web(10, { hostname: "new" })));
  const { targets, deliveries } = hub.plan();
  const [kept] = keepingReplicas(targets[0].objects!, targets[0], deliveries.get("a/a"));
  expect(kept.object).toEqual(web(10, { hostname: "new" }));
});

test("a chart leaves its cluster only once it is ready in the new one", () => {
  const chart = {
    apiVersion: "apps.clusternet.io/v1alpha1",
    kind: "HelmChart",
    metadata: { namespace: "default", name: "cache" },
    spec: { repo: "https://charts.example", chart: "cache", targetNamespace: "shop" },
  };
  const hub = new MemoryHub(chart, ...["a", "b"].map((name) => cluster(name, { name })));
  hub.subscribe({ feeds: [feedOf(chart)], ...only("a") });
  hub.settle();
  hub.subscribe(only("b"));
  hub.deliver(hub.plan(), "b", { ready: false });
  expect(planHandover(hub.plan())).toEqual(A_WAITS_FOR_B);

  hub.deliver(hub.plan(), "b");
  expect(planHandover(hub.plan())).toEqual(NOTHING_WAITS);
});
