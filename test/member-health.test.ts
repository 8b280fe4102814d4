import { expect, test } from "vitest";
import { clusterInventories, descriptions, managedClusters } from "@/lib/model/resources";
import { App, fieldOnMembers, holdersOf, store, uidsOf, write } from "./support/app";
import {
  clusterKey,
  clusterOn,
  MEMBERS,
  on,
  proxyMember,
  readinessOf,
  untilHealth,
} from "./support/clusters";
import { useControllers } from "./support/controllers";
import { createNamespace, fleet } from "./support/fleet";
import { configMap, deployment } from "./support/objects";

useControllers({ heartbeatMs: 2000 });

const EVERYWHERE = { completedReleases: 3 };

test("heartbeats go on, and carry the cluster's size", async () => {
  const first = (await clusterOn(2)).status!.lastObservedTime;
  await expect.poll(async () => (await clusterOn(2)).status!.lastObservedTime).not.toBe(first);
  expect((await clusterOn(2)).status).toMatchObject({
    livez: true,
    readyz: true,
    k8sVersion: expect.stringMatching(/^v1\./),
    heartbeatFrequencySeconds: 2,
    capacity: { cpu: "96" },
    nodeStatistics: { readyNodes: 6, notReadyNodes: 0 },
  });
});

test("the inventory follows the cluster's namespaces and what its pods request", async () => {
  const inventory = async () =>
    (await fleet.hub.get(clusterInventories, { namespace: "member-3", name: "member-3" }))?.spec;
  const app = await App.create();
  const resources = { requests: { "ephemeral-storage": "3Mi" } };
  const containers = [{ name: "web", image: "web:1", resources }];
  await app.deliver([deployment(app.space, "web", 2, { containers })], { subscribers: [on(3)] });

  await expect.poll(inventory).toMatchObject({
    namespaces: expect.arrayContaining([app.space]),
    requested: { "ephemeral-storage": "6Mi" },
    nodes: Array(3).fill({ ready: "True", labels: { "kubernetes.io/arch": "arm64" } }),
  });
  await app.remove();
  await expect
    .poll(async () => (await inventory())?.requested)
    .not.toHaveProperty("ephemeral-storage");
});

test.each([
  ["unreachable", "drop"],
  ["silent", "hang"],
] as const)(
  "a member that is %s is unknown, loses nothing, delays no other and catches up",
  async (_, fault) => {
    const proxy = await proxyMember(3);
    const app = await App.create();
    const [settings, dropped] = ["settings", "dropped"].map((name) => configMap(app.space, name));
    const values = () => fieldOnMembers(settings, "data", "from");
    await app.deliver([settings, dropped]);
    await app.ready(EVERYWHERE);
    const uids = await uidsOf(settings);

    proxy.fail(() => fault);
    await app.deliver([configMap(app.space, "settings", { from: "update" })]);
    await untilHealth(3, "Unknown");
    const status = await app.until({ health: "Unknown", clusters: { Ready: 2, Unknown: 1 } });
    expect(status.bindingClusters).toEqual(MEMBERS.map(clusterKey));
    expect(status.aggregatedStatuses![1].feedStatusSummary?.available).toBe(false);
    expect((await clusterOn(3)).status?.lastObservedTime).toBeDefined();
    await expect.poll(values).toEqual(["update", "update", "feed"]);
    await expect.poll(() => holdersOf(dropped)).toEqual([3]);

    proxy.heal();
    await app.ready(EVERYWHERE);
    expect(await values()).toEqual(["update", "update", "update"]);
    expect(await uidsOf(settings)).toEqual(uids);
    expect(await holdersOf(dropped)).toEqual([]);
  },
);

test("a deletion waits for a member that is away, and a new app goes there when it is back", async () => {
  const proxy = await proxyMember(3);
  const [old, fresh] = [await App.create(), await App.create()];
  const [before, after] = [old, fresh].map(({ space }) => configMap(space, "settings"));
  await old.deliver([before]);
  await old.ready(EVERYWHERE);

  proxy.fail(() => "drop");
  await old.until({ health: "Unknown" });
  await old.delete();
  await fresh.deliver([after]);
  await fresh.ready({ desiredReleases: 2 });
  await expect.poll(() => old.generated(descriptions)).toHaveLength(1);
  await old.until({ health: "Unknown", message: expect.stringContaining("member-3") });
  expect(await holdersOf(before)).toEqual([3]);

  proxy.heal();
  await old.gone();
  await fresh.ready(EVERYWHERE);
  expect(await Promise.all([before, after].map(holdersOf))).toEqual([[], MEMBERS]);
});

test("a member that refuses Berth's token is not ready, and says why", async () => {
  const proxy = await proxyMember(3);
  const app = await App.create();
  const settings = configMap(app.space, "settings");
  await app.deliver([settings]);
  await app.ready(EVERYWHERE);
  const uids = await uidsOf(settings);

  proxy.fail(() => 401);
  await expect.poll(() => readinessOf(3)).toMatchObject({ status: "False", reason: "Refused" });
  await app.until({ health: "Unknown", message: expect.stringContaining("401") });
  proxy.heal();
  await store(configMap(app.space, "settings", { from: "update" }));
  await app.ready({ revision: 2 });
  expect(await uidsOf(settings)).toEqual(uids);
});

test.each([
  [{ syncMode: "Push" }, "NoCredentials"],
  [{ syncMode: "Push", clusterInitBaseName: "first" }, "Unsupported"],
])(
  "a new cluster with %j, which cannot be served, says so, and is given nothing",
  async (spec, reason) => {
    const at = { namespace: await createNamespace(fleet.hub), name: "stranger" };
    const clusterId = "11111111-2222-4333-8444-555555555555";
    await write(managedClusters, { metadata: at, spec: { clusterId, ...spec } });
    await expect
      .poll(() => fleet.hub.get(managedClusters, at))
      .toMatchObject({
        metadata: { labels: { "clusters.clusternet.io/cluster-id": clusterId } },
        status: { conditions: [{ type: "Ready", reason }] },
      });

    const app = await App.create();
    await app.deliver([]);
    await app.ready({ bindingClusters: MEMBERS.map(clusterKey) });
  },
);
