import { expect, test } from "vitest";
import { feedOf } from "@/lib/model/feed";
import { cluster, manifest, MemoryHub } from "@/test/support/memory-hub";
import { configMap } from "@/test/support/objects";

const settings = configMap("shop", "settings");
const grant = {
  apiVersion: "berth.dev/v1alpha1",
  kind: "Grant",
  metadata: { namespace: "default", name: "default" },
  spec: { clusters: { matchLabels: { env: "dev" } }, targetNamespaces: ["shop"] },
};

function hubWith(spec = {}) {
  const clusters = [cluster("a", { env: "dev" }), cluster("b", { env: "dev" }), cluster("c")];
  const hub = new MemoryHub(...clusters, manifest(settings), grant);
  hub.subscribe({ subscribers: [{ clusterAffinity: {} }], feeds: [feedOf(settings)], ...spec });
  return hub;
}

const namesIn = (entries) => entries.map(({ cluster }) => cluster.name);

test("a cluster that drops out of the Grant keeps the app for the grace period", () => {
  const hub = hubWith();
  const at = (now) => ({ now, graceMs: 30_000 });
  hub.settle(at(0));
  expect(hub.plan().excluded).toMatchObject([
    { cluster: { name: "c" }, reason: { code: "NotGranted" } },
  ]);
  hub.put(cluster("b"));
  hub.settle(at(1000));
  expect(namesIn(hub.plan(at(30_000)).targets)).toEqual(["a", "b"]);
  expect(namesIn(hub.plan(at(31_000)).targets)).toEqual(["a"]);
});

test("another scheduler cannot bind a cluster outside the Grant", () => {
  const hub = hubWith({ schedulerName: "other" });
  hub.put({ ...hub.state.subscriptions.all()[0], status: { bindingClusters: ["a/a", "c/c"] } });
  const { targets, problems } = hub.plan();
  expect([namesIn(targets), problems[0].message]).toEqual([
    ["a"],
    "The scheduler other has bound c/c, which its Grant does not have.",
  ]);
});

test("another team's feed is refused in the same words, whether or not it exists", () => {
  const foreign = configMap("bank", "settings");
  const hub = hubWith({ feeds: [feedOf(foreign)] });
  const { problems } = hub.plan();
  hub.put(manifest(foreign));
  expect(hub.plan()).toMatchObject({ held: true, problems });
  expect(problems).toMatchObject([{ code: "NotGranted" }]);
});
