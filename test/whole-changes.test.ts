import { expect, test } from "vitest";
import { Fleet } from "@/lib/fleet/fleet";
import { readPart } from "@/lib/model/description";
import { feedOf } from "@/lib/model/feed";
import { ANNOTATION } from "@/lib/model/labels";
import {
  feedSnapshots,
  managedClusters,
  manifests,
  subscriptionRevisions,
  subscriptions,
} from "@/lib/model/resources";
import { commitChange, previewChange } from "@/lib/service/changes";
import { getOverview } from "@/lib/service/overview";
import { hasProblems, planOnline } from "@/lib/service/plan";
import { getSubscription } from "@/lib/service/subscriptions";
import { App, deliverCanary, fieldOnMembers, holdersOf, manifestOf, store } from "./support/app";
import { change, subscription } from "./support/changes";
import { clusterKey, clusterOn, on } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { fleet } from "./support/fleet";
import { configMap, deployment, namespace, secret } from "./support/objects";

const controllers = useControllers();
const context = (view = controllers.view) => ({
  fleet: view,
  caller: { name: "admin", hub: fleet.hub },
});

test("no mixture of a change's old and new objects is ever delivered", async () => {
  const app = await App.create();
  const version = (number: number) =>
    Array.from({ length: 40 }, (_, index) =>
      configMap(app.space, `part-${index}`, { version: `${number}` }),
    );
  await app.deliver(version(0), { subscribers: [on(1)] });
  await app.ready();
  const delivered = new Set<string>();
  controllers.view.state.descriptions.onChange((description) => {
    const part = description && readPart(description);
    if (part?.subscription !== app.key) return;
    for (const { object } of part.objects)
      if (object.data) delivered.add(`${object.data.version} on ${part.cluster}`);
  });

  for (const member of [2, 3] as const) {
    const feeds = version(member);
    await commitChange(
      context(),
      change([
        ...feeds,
        subscription(app.space, "app", [namespace(app.space), ...feeds], {
          subscribers: [on(member)],
        }),
      ]),
    );
    await app.ready({ bindingClusters: [clusterKey(member)], revision: member });
    await expect.poll(() => holdersOf(feeds[0])).toEqual([member]);
  }
  delivered.delete(`0 on ${clusterKey(1)}`);
  expect([...delivered]).toEqual([`2 on ${clusterKey(2)}`, `3 on ${clusterKey(3)}`]);
  expect(await app.generated(subscriptionRevisions)).toHaveLength(3);
  expect((await app.get()).metadata.annotations).not.toHaveProperty([ANNOTATION.applying]);
});

test("a Subscription is held during a write, and the hold runs out if its writer has died", async () => {
  const app = await App.create();
  const settings = configMap(app.space, "settings");
  await app.deliver([settings]);
  await app.ready();
  const hold = (value: string) =>
    fleet.hub.mergePatch(subscriptions, app.at, {
      metadata: { annotations: { [ANNOTATION.applying]: value } },
    });

  await hold("3600s first");
  await store({ ...settings, data: { from: "update" } });
  await deliverCanary(app.space);
  expect(await fieldOnMembers(settings, "data", "from")).toEqual(Array(3).fill("feed"));

  await hold("1s second");
  await expect
    .poll(() => fieldOnMembers(settings, "data", "from"))
    .toEqual(Array(3).fill("update"));
});

test("a preview names the Subscription that wants the same object with other content", async () => {
  const app = await App.create();
  const web = deployment(app.space, "web", 2);
  await app.deliver([web], { subscribers: [on(1)] });
  await app.ready();

  const rival = (spec: object) =>
    previewChange(
      context(),
      change([subscription(app.space, "rival", [namespace(app.space), web], spec)]),
    );
  expect(hasProblems(await rival({ subscribers: [on(1, 2)] }))).toBe(false);
  const { impact } = await rival({ subscribers: [on(1, 2)], schedulingStrategy: "Dividing" });
  expect(impact.subscriptions.items[0].problems.items).toMatchObject([
    { code: "Conflict", cluster: "member-1", message: expect.stringContaining(app.key) },
  ]);
});

test("a Subscription that is being deleted cannot be applied, since that would be lost", async () => {
  const app = await App.create();
  const settings = configMap(app.space, "settings");
  await app.deliver([settings]);
  await app.ready();
  await controllers.stop();
  await app.delete();

  const view = new Fleet(fleet.hub);
  await view.load();
  const again = change([subscription(app.space, "app", [namespace(app.space), settings])]);
  await expect(commitChange(context(view), again)).rejects.toThrow(/is being deleted/);
});

test("the JSON plan warns of a missing namespace, as the preview does", async () => {
  const settings = configMap("nowhere", "settings");
  await expect
    .poll(
      async () =>
        (
          await planOnline(
            context(),
            change([settings, subscription("default", "lost", [settings])]),
          )
        ).report.subscriptions[0].warnings,
    )
    .toMatchObject([{ code: "MissingNamespace" }]);
});

test("a copy of a Secret in another tool's annotation is neither shown nor stored", async () => {
  const app = await App.create();
  const data = { password: btoa("open-sesame") };
  const annotations = {
    "clusternet.io/last-applied-configuration": JSON.stringify({ data }),
    "example.com/backup": `data:\n  password: ${data.password}\n`,
    "objectset.rio.cattle.io/applied": btoa(JSON.stringify({ data })),
    "example.com/owner": "shop",
  };
  const login = secret(app.space, "login", {
    data,
    metadata: { namespace: app.space, name: "login", annotations },
  });
  const { preview } = await commitChange(context(), change([login]));
  await store(namespace(app.space));
  await app.subscribe([namespace(app.space), login]);
  await app.ready();

  const snapshot = (await fleet.hub.list(feedSnapshots)).items.find(
    ({ spec }) => spec.feed.namespace === app.space && spec.feed.name === "login",
  );
  const { template } = await fleet.hub.get(manifests, manifestOf(login));
  for (const object of [template, snapshot.spec.object]) {
    expect(Object.keys(object.metadata.annotations).sort()).toEqual([
      ANNOTATION.secretRef,
      "example.com/owner",
    ]);
  }
  expect(JSON.stringify(preview)).not.toContain(data.password);
  await commitChange(context(), { ...change([], "delete"), objects: [feedOf(login)] });
});

test("with no controller running, a cluster whose heartbeats have stopped shows as unknown", async () => {
  const app = await App.create();
  await app.deliver([deployment(app.space, "web", 1)], { subscribers: [on(1)] });
  await app.ready();
  await controllers.stop();
  const status = {
    lastObservedTime: new Date(Date.now() - 61_000).toISOString(),
    heartbeatFrequencySeconds: 20,
  };
  await fleet.hub.mergePatch(
    managedClusters,
    (await clusterOn(1)).metadata,
    { status },
    { subresource: "status" },
  );

  const view = new Fleet(fleet.hub);
  await view.load();
  expect(getSubscription(context(view), { ...app.at, page: 1, size: 50 })).toMatchObject({
    health: "Unknown",
    replicas: { ready: undefined },
  });
  expect(
    getOverview(context(view)).attention.find(({ state }) => state === "Unknown").subjects.items[0]
      .subject,
  ).toMatchObject({ name: "member-1" });
});
