import { expect, test } from "vitest";
import { readPart } from "@/lib/model/description";
import { sha256 } from "@/lib/model/digest";
import { feedKey, feedOf } from "@/lib/model/feed";
import { ANNOTATION, FINALIZER, LABEL, RESERVED_NAMESPACE } from "@/lib/model/labels";
import type { AnyObject } from "@/lib/model/object";
import * as kinds from "@/lib/model/resources";
import { App, fieldOnMembers, holdersOf, live, replicasOf, store } from "./support/app";
import { clientOf, clusterKey, clusterOn, MEMBERS, nameOf, on } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { fleet } from "./support/fleet";
import { configMap, deployment, namespace } from "./support/objects";

useControllers();

test("Replication gives every cluster a whole copy, and sums their statuses", async () => {
  const app = await App.create();
  const web = deployment(app.space, "web", 2);
  const settings = configMap(app.space, "web");
  await app.deliver([web, settings]);

  const status = await app.ready({ desiredReleases: 3, completedReleases: 3 });
  expect(await fieldOnMembers(web, "status", "readyReplicas")).toEqual([2, 2, 2]);
  expect(await holdersOf(settings)).toEqual(MEMBERS);
  expect(status.bindingClusters).toEqual(MEMBERS.map(clusterKey));
  expect(status.replicas).toBeUndefined();
  expect(await app.generated(kinds.feedInventories)).toEqual([]);

  const [, ofWeb, ofSettings] = status.aggregatedStatuses!;
  expect(ofWeb).toMatchObject({
    ...feedOf(web),
    feedStatusSummary: {
      available: true,
      replicaStatus: { observedGeneration: 1, replicas: 6, readyReplicas: 6 },
    },
    feedStatusDetails: MEMBERS.map((member) => ({
      clusterName: nameOf(member),
      replicaStatus: { readyReplicas: 2 },
    })),
  });
  expect(ofSettings.feedStatusSummary).toEqual({ available: true });
});

test("Static dividing splits six replicas at 1:2 into two and four, and follows the total", async () => {
  const app = await App.create();
  const web = deployment(app.space, "web", 6);
  const subscribers = [
    { ...on(1), weight: 1 },
    { ...on(2), weight: 2 },
  ];
  await app.deliver([web], { schedulingStrategy: "Dividing", subscribers });

  const status = await app.ready();
  expect(await replicasOf(web)).toEqual([2, 4, undefined]);
  expect(status.replicas).toEqual({
    [`v1/Namespace/${app.space}`]: [],
    [feedKey(feedOf(web))]: [2, 4],
  });
  const [inventory] = await app.generated(kinds.feedInventories);
  expect(inventory.metadata).toMatchObject({
    ...app.at,
    ownerReferences: [{ kind: "Subscription" }],
  });
  expect(inventory.spec.feeds).toEqual([
    feedOf(namespace(app.space)),
    {
      ...feedOf(web),
      desiredReplicas: 6,
      replicaJsonPath: "/spec/replicas",
      replicaRequirements: { resources: { requests: { cpu: "10m" } } },
    },
  ]);

  await store(deployment(app.space, "web", 2));
  await app.ready({ revision: 2 });
  expect(await replicasOf(web)).toEqual([1, 1, undefined]);

  await app.edit({ schedulingStrategy: "Replication" });
  await app.ready();
  expect(await replicasOf(web)).toEqual([2, 2, undefined]);
  expect(await app.generated(kinds.feedInventories)).toEqual([]);
});

test("a delivery is recorded from the Subscription down to the member's inventory", async () => {
  const app = await App.create();
  const settings = configMap(app.space, "settings");
  const feeds = [namespace(app.space), settings].map(feedOf);
  await app.deliver([settings], { subscribers: [on(1)] });
  await app.ready();

  const { uid, finalizers } = (await app.get())!.metadata;
  const labels = {
    [LABEL.subscriptionUid]: uid,
    [LABEL.clusterName]: "member-1",
    [LABEL.clusterId]: (await clusterOn(1)).spec.clusterId,
  };
  expect(finalizers).toEqual([FINALIZER]);
  const bases = await app.generated(kinds.bases);
  expect(bases).toMatchObject([
    {
      metadata: {
        namespace: "member-1",
        labels: { ...labels, [LABEL.configKind]: "Subscription", [LABEL.configUid]: uid },
      },
      spec: { feeds },
    },
  ]);

  const base = bases[0].metadata;
  const [description] = await app.generated(kinds.descriptions);
  expect(description).toMatchObject({
    metadata: {
      name: `${base.name}-generic`,
      labels: { ...labels, [LABEL.configKind]: "Base", [LABEL.configName]: base.name },
      ownerReferences: [{ kind: "Base", uid: base.uid }],
    },
    spec: { deployer: "Generic" },
    status: { phase: "Success", manifestStatuses: feeds },
  });
  expect(JSON.parse(atob(description.spec.raw![1]))).toEqual(settings);

  const [revision] = await app.generated(kinds.subscriptionRevisions);
  const { snapshot } = readPart(description)!.objects[1];
  expect(revision).toMatchObject({
    metadata: { ownerReferences: [{ uid }] },
    spec: { sequence: 1, cause: "Created", feeds: [feeds[0], { ...feeds[1], snapshot }] },
  });
  const stored = await fleet.hub.get(kinds.feedSnapshots, {
    namespace: RESERVED_NAMESPACE,
    name: snapshot,
  });
  expect(stored?.spec).toEqual({ feed: feeds[1], object: settings });

  const hubHash = sha256((await fleet.hub.get(kinds.hubs, { name: kinds.HUB_NAME }))!.spec.id);
  const workName = { name: `${hubHash}-${description.metadata.name}` };
  const work = await clientOf(1).get(kinds.appliedManifestWorks, workName);
  const { metadata } = (await live(1, settings))!;
  expect(work?.status?.appliedResources).toMatchObject([
    { resource: "configmaps", name: "settings", uid: metadata.uid },
    { resource: "namespaces", name: app.space },
  ]);
  expect(metadata).toMatchObject({
    annotations: { [ANNOTATION.ownedByDescription]: `member-1.${description.metadata.name}` },
    ownerReferences: [{ uid: work?.metadata.uid }],
  });

  await app.remove();
  expect(await holdersOf(settings)).toEqual([]);
  expect(await clientOf(1).get(kinds.appliedManifestWorks, workName)).toBeUndefined();
  expect(await app.generated(kinds.descriptions)).toEqual([]);
  expect(await app.generated(kinds.bases)).toEqual([]);
  expect(await app.generated(kinds.subscriptionRevisions)).toEqual([]);
});

test("a member's refusal shows in the status, and clears with the feed's next update", async () => {
  const app = await App.create();
  const good = configMap(app.space, "good");
  await app.deliver([configMap(app.space, "bad", { "no spaces": "x" }), good]);

  const { message } = await app.until({ clusters: { Failed: 3 }, completedReleases: 0 });
  expect(message).toMatch(/^member-1: ConfigMap .*\/bad: .*no spaces/);
  const [description] = await app.generated(kinds.descriptions, 1);
  expect(description.status).toMatchObject({
    phase: "Failure",
    reason: expect.stringContaining("no spaces"),
  });
  expect(await holdersOf(good)).toEqual(MEMBERS);

  await store(configMap(app.space, "bad"));
  await app.ready({ completedReleases: 3 });
});

test("a crashing pod fails its workload with its reason, and is forgotten with its template", async () => {
  const app = await App.create();
  const web = (image: string) =>
    deployment(app.space, "web", 1, { containers: [{ name: "web", image }] });
  await app.deliver([web("web:1-arm64")], { subscribers: [on(1)] });
  await app.until({
    health: "Failed",
    message: expect.stringMatching(
      /Pod web-\S+: container web is in CrashLoopBackOff: it last exited with 255/,
    ),
  });
  // The crashing pod stays while its successor cannot be scheduled.
  await store(deployment(app.space, "web", 1, { nodeSelector: { nowhere: "true" } }));
  await app.until({
    revision: 2,
    health: "Progressing",
    message: expect.stringContaining("nodes are available"),
  });
});

test("a workload that cannot make its pods shows the event that says why", async () => {
  const app = await App.create();
  const { spec, metadata } = deployment(app.space, "db", 1, { serviceAccountName: "missing" });
  await app.deliver([{ apiVersion: "apps/v1", kind: "StatefulSet", metadata, spec } as AnyObject], {
    subscribers: [on(1)],
  });
  await app.until({
    message: expect.stringMatching(/Last warning: FailedCreate: .*"missing" not found/),
  });
});
