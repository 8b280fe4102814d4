import { expect, test } from "vitest";
import { descriptions, manifests, subscriptions } from "@/lib/model/resources";
import { App, holdersOf, manifestOf, replicasOf, store, uidsOf } from "./support/app";
import { clusterKey, clusterOn, type Member, on, setLabel, setTaints } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { fleet } from "./support/fleet";
import { configMap, deployment, namespace } from "./support/objects";

const controllers = useControllers({ graceMs: 3_600_000 });

const prod = { clusterAffinity: { matchLabels: { env: "prod" } } };
const bound = (...members: Member[]) => ({ bindingClusters: members.map(clusterKey) });

async function deliverSettings(spec: Parameters<App["edit"]>[0] = {}) {
  const app = await App.create();
  const settings = configMap(app.space, "settings");
  await app.deliver([settings], spec);
  await app.ready();
  return { app, settings, uids: await uidsOf(settings) };
}

test("an app follows its selector to a cluster that comes to match", async () => {
  const { app, settings } = await deliverSettings({ subscribers: [prod] });
  expect(await holdersOf(settings)).toEqual([1, 2]);

  await setLabel(3, "env", "prod");
  await app.ready(bound(1, 2, 3));
  expect(await holdersOf(settings)).toEqual([1, 2, 3]);
});

test("an edit of the app removes it from a cluster without a grace period", async () => {
  const { app, settings } = await deliverSettings();
  await app.edit({ subscribers: [prod] });
  await app.ready(bound(1, 2));
  expect(await holdersOf(settings)).toEqual([1, 2]);
});

test("a label that disappears briefly removes nothing, and a lasting change does", async () => {
  const { app, settings, uids } = await deliverSettings({ subscribers: [prod] });
  const pending = { leaving: [{ cluster: clusterKey(2) }], ...bound(1, 2) };

  await setLabel(2, "env", null);
  expect((await app.until(pending)).message).toContain("Removal is pending");
  await setLabel(2, "env", "prod");
  expect((await app.ready()).leaving).toBeUndefined();
  expect(await uidsOf(settings)).toEqual(uids);

  await controllers.start({ graceMs: 1000 });
  await setLabel(2, "env", "retired");
  await app.ready(bound(1));
  expect(await uidsOf(settings)).toEqual([uids[0], undefined, undefined]);
});

test("NoSchedule bars new apps, unless tolerated, and goes on updating those it has", async () => {
  const { app, settings, uids } = await deliverSettings();
  await setTaints(1, { key: "full", effect: "NoSchedule" });
  await controllers.untilSeen(await clusterOn(1));

  const newcomer = await deliverSettings();
  expect(await holdersOf(newcomer.settings)).toEqual([2, 3]);
  await newcomer.app.edit({ clusterTolerations: [{ key: "full", operator: "Exists" }] });
  await newcomer.app.ready(bound(1, 2, 3));

  await store(configMap(app.space, "settings", { from: "update" }));
  await app.ready({ revision: 2, completedReleases: 3 });
  expect(await uidsOf(settings)).toEqual(uids);
});

test("NoExecute evicts at once, after tolerationSeconds, or never", async () => {
  const tolerating = (tolerationSeconds?: number) =>
    deliverSettings({ clusterTolerations: [{ key: "drain", value: "yes", tolerationSeconds }] });
  const [none, brief, long, forever] = await Promise.all([
    deliverSettings(),
    tolerating(1),
    tolerating(3600),
    tolerating(),
  ]);
  await setTaints(1, { key: "drain", value: "yes", effect: "NoExecute" });

  for (const { app, settings } of [none, brief]) {
    await app.ready(bound(2, 3));
    expect(await holdersOf(settings)).toEqual([2, 3]);
  }
  await long.app.until({ leaving: [{ cluster: clusterKey(1) }] });
  for (const { settings, uids } of [long, forever]) expect(await uidsOf(settings)).toEqual(uids);
});

test("with no feasible cluster, an app stays where it is and says why", async () => {
  const { app, settings, uids } = await deliverSettings({ subscribers: [prod] });
  await app.edit({ subscribers: [{ clusterAffinity: { matchLabels: { env: "nowhere" } } }] });
  await app.until({ reason: "NoFeasibleCluster", ...bound(1, 2) });

  await app.edit({ subscribers: [prod] });
  await app.ready();
  expect(await uidsOf(settings)).toEqual(uids);
});

test("a missing feed holds what was delivered", async () => {
  const { app, settings, uids } = await deliverSettings();
  await fleet.hub.delete(manifests, manifestOf(settings));
  expect((await app.until({ reason: "MissingFeed" })).message).toContain("settings");
  await app.edit({ subscribers: [on(1)] });
  await app.until({ reason: "MissingFeed", ...bound(1, 2, 3) });

  await app.edit({ subscribers: [on(1, 2, 3)] });
  await app.until({ reason: "MissingFeed" });
  await store(settings);
  await app.ready();
  expect(await uidsOf(settings)).toEqual(uids);
});

test("a Subscription that comes before its feeds waits for all of them", async () => {
  const app = await App.create();
  const feeds = [namespace(app.space), configMap(app.space, "settings")];
  await store(feeds[0]);
  await app.subscribe(feeds);
  await app.until({ reason: "MissingFeed" });
  expect(await app.generated(descriptions)).toEqual([]);

  await store(feeds[1]);
  await app.ready({ completedReleases: 3 });
});

test("a cluster that has the app keeps it under NoSchedule, even if the status missed it", async () => {
  const { app, settings, uids } = await deliverSettings();
  await controllers.stop();
  // As after a crash between the writes of the last Description and of the status.
  const stale = { status: bound(1, 2) };
  await fleet.hub.mergePatch(subscriptions, app.at, stale, { subresource: "status" });
  await setTaints(3, { key: "full", effect: "NoSchedule" });
  await store(configMap(app.space, "settings", { from: "update" }));
  await controllers.start();

  await app.ready({ revision: 2 });
  expect(await uidsOf(settings)).toEqual(uids);
});

/** Its pods cannot be scheduled on member-3, whose nodes are all arm64. */
async function deliverAmd64Only() {
  const app = await App.create();
  const web = deployment(app.space, "web", 4, { nodeSelector: { "kubernetes.io/arch": "amd64" } });
  await app.deliver([web], { schedulingStrategy: "Dividing", subscribers: [on(1)] });
  await app.ready();
  return { app, web };
}

test("an app leaves its cluster only once it is ready in the new one", async () => {
  const { app, web } = await deliverAmd64Only();
  await app.edit({ subscribers: [on(3)] });
  const waiting = { arriving: [clusterKey(3)], completedReleases: 1, ...bound(3) };
  await app.until(waiting);

  await controllers.start();
  await app.edit({ priority: 1 });
  await app.until(waiting);
  expect(await replicasOf(web)).toEqual([4, undefined, 4]);

  await store(deployment(app.space, "web", 4));
  await app.ready();
  expect(await replicasOf(web)).toEqual([undefined, undefined, 4]);
});

test("a cluster gives up replicas only once they are ready elsewhere", async () => {
  const { app, web } = await deliverAmd64Only();
  await app.edit({ subscribers: [on(1, 3)] });
  await app.until({ arriving: [clusterKey(3)], completedReleases: 1 });
  expect(await replicasOf(web)).toEqual([4, undefined, 2]);

  await app.edit({ subscribers: [on(1, 2)] });
  await app.ready();
  expect(await replicasOf(web)).toEqual([2, 2, undefined]);
});
