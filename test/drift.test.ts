import { expect, test, vi } from "vitest";
import { ANNOTATION } from "@/lib/model/labels";
import type { KubeObject } from "@/lib/model/object";
import {
  appliedManifestWorks,
  descriptions,
  managedClusters,
  manifestWorks,
} from "@/lib/model/resources";
import { getSubscription } from "@/lib/service/subscriptions";
import { App, deliverCanary, live, resourceOf, store } from "./support/app";
import { clientOf, on, proxyMember } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { createNamespace, fleet } from "./support/fleet";
import { autoscaler, configMap, deployment, secret } from "./support/objects";
import { field, meddle, plant, Work } from "./support/work";

const controllers = useControllers();
const member = clientOf(1);

async function delivered(...build: ((space: string) => KubeObject)[]) {
  const app = await App.create();
  const objects = build.map((each) => each(app.space));
  await app.deliver(objects, { subscribers: [on(1)] });
  await app.ready();
  return { app, objects };
}

async function reportOn(app: App, { kind, metadata }: KubeObject) {
  const [description] = await app.generated(descriptions, 1);
  return description.status?.manifestStatuses?.find(
    (each) => each.kind === kind && each.name === metadata.name,
  );
}

const driftOf = async (app: App, object: KubeObject) => (await reportOn(app, object))?.drift;
const withImage = (image: string) => ({ containers: [{ name: "web", image }] });
const remove = (object: KubeObject) => member.delete(resourceOf(object), object.metadata);

test("an edit, a removed field and a deletion are repaired, and recorded with field and manager", async () => {
  const { app, objects } = await delivered(
    (space) => deployment(space, "web", 1),
    (space) => configMap(space, "settings", { a: "1", b: "2" }),
    (space) => secret(space, "token", { stringData: { key: "right-value" } }),
  );
  const [web, settings, token] = objects;
  const current = (await live(1, web)) as ReturnType<typeof deployment>;
  current.spec.template.spec.containers[0].image = "web:hotfix";
  await meddle(web, { spec: { template: current.spec.template } }, "kubectl-set");
  await meddle(settings, { data: { a: null, added: "by others" } });
  await meddle(token, { stringData: { key: "wrong-value" } });

  await expect
    .poll(() => driftOf(app, web))
    .toMatchObject([
      {
        fields: ["spec.template.spec.containers[name=web].image"],
        manager: "kubectl-set",
        repaired: true,
      },
    ]);
  await expect
    .poll(() => driftOf(app, settings))
    .toEqual([{ fields: ["data.a"], repaired: true, time: expect.any(String) }]);
  await expect
    .poll(() => driftOf(app, token))
    .toMatchObject([{ fields: ["data.key"], repaired: true }]);
  expect(await field(web, "spec", "template", "spec", "containers")).toMatchObject([
    { image: "web:1" },
  ]);
  expect(await field(settings, "data")).toEqual({ a: "1", b: "2", added: "by others" });
  expect(await field(token, "data", "key")).toBe(btoa("right-value"));

  await remove(settings);
  await expect
    .poll(() => driftOf(app, settings))
    .toMatchObject([{ deleted: true, repaired: true }, { fields: ["data.a"] }]);
  await app.ready();
});

test("an object that is replaced wholesale gets its marks back, and still goes with its app", async () => {
  const {
    app,
    objects: [settings],
  } = await delivered((space) => configMap(space, "settings"));
  await member.replace(resourceOf(settings), configMap(app.space, "settings", { from: "file" }), {
    manager: "kubectl-replace",
  });
  await expect
    .poll(() => driftOf(app, settings))
    .toMatchObject([{ fields: ["data.from"], manager: "kubectl-replace", repaired: true }]);
  await app.remove();
  expect(await live(1, settings)).toBeUndefined();
});

test("what a server normalises, and what others add, is no drift", async () => {
  const resources = { requests: { cpu: 0.01, memory: "1024Ki" }, limits: {} };
  const {
    app,
    objects: [web],
  } = await delivered((space) =>
    deployment(space, "web", 1, {
      containers: [{ name: "web", image: "web:1", env: [], resources }],
    }),
  );
  await meddle(web, { spec: { template: { metadata: { annotations: { restartedAt: "now" } } } } });
  await meddle(web, { spec: { replicas: 3 } }, "kubectl-scale");
  await expect
    .poll(() => driftOf(app, web))
    .toMatchObject([{ fields: ["spec.replicas"], repaired: true }]);
  expect(await field(web, "spec", "template", "metadata", "annotations")).toEqual({
    restartedAt: "now",
  });
});

test("an edit that is made while Berth is down is repaired when it is back", async () => {
  const {
    app,
    objects: [settings],
  } = await delivered((space) => configMap(space, "settings"));
  await controllers.stop();
  await meddle(settings, { data: { from: "the night shift" } });
  await controllers.start();
  await expect
    .poll(() => driftOf(app, settings))
    .toMatchObject([{ manager: "kubectl-edit", repaired: true }]);
});

test("an inventory without fingerprints, as the first release wrote it, costs no write and misses no drift", async () => {
  const { app, objects } = await delivered(
    (space) => deployment(space, "web", 1),
    (space) => configMap(space, "settings"),
  );
  const [web, settings] = objects;
  await controllers.stop();
  const [owner] = (await live(1, web))!.metadata.ownerReferences!;
  const inventory = (await member.get(appliedManifestWorks, owner))!;
  const appliedResources = inventory.status!.appliedResources!.map(
    ({ hash, fields, ...old }) => old,
  );
  await member.replace(
    appliedManifestWorks,
    { ...inventory, status: { appliedResources } },
    { subresource: "status" },
  );
  await meddle(settings, { data: { from: "before the upgrade" } });
  const version = await field(web, "metadata", "resourceVersion");

  await controllers.start();
  await expect.poll(() => driftOf(app, settings)).toMatchObject([{ repaired: true }]);
  expect(await driftOf(app, web)).toBeUndefined();
  expect(await field(web, "metadata", "resourceVersion")).toBe(version);
});

test("a writer that always puts its value back is repaired ever more slowly", async () => {
  const {
    app,
    objects: [settings],
  } = await delivered((space) => configMap(space, "settings"));
  for (let round = 1; round <= 5; round++) {
    await meddle(settings, { data: { from: "operator" } }, "operator");
    await expect.poll(() => field(settings, "data", "from")).toBe("feed");
  }
  await meddle(settings, { data: { from: "operator" } }, "operator");
  await expect.poll(() => driftOf(app, settings)).toMatchObject([{ count: 6, repaired: true }]);
  const [{ time }] = (await driftOf(app, settings))!;
  const managers = (await live(1, settings))!.metadata.managedFields as { time: string }[];
  expect(Date.parse(managers[0].time)).toBeGreaterThan(Date.parse(time));
});

function scalerIn(space: string, minReplicas: number) {
  const scaler = autoscaler(deployment(space, "web", 0), minReplicas, 10);
  return { ...scaler, metadata: { namespace: space, name: "scaler" } };
}

test("replicas that an autoscaler owns survive restarts and updates, and return when it goes", async () => {
  const {
    app,
    objects: [web],
  } = await delivered((space) => deployment(space, "web", 2));
  const replicas = () => field(web, "spec", "replicas");
  await plant(scalerIn(app.space, 6));
  await expect
    .poll(() => reportOn(app, web))
    .toMatchObject({
      autoscaler: "scaler",
      health: "Ready",
      observedStatus: { readyReplicas: 6 },
    });
  await expect
    .poll(() => getSubscription({ fleet: controllers.view }, { ...app.at, page: 1, size: 1 }))
    .toMatchObject({ health: "Ready", replicas: { ready: 6, wanted: 6, autoscaled: true } });
  const generation = Number(await field(web, "metadata", "generation"));

  await controllers.start();
  await store(deployment(app.space, "web", 2, withImage("web:2")));
  await app.ready({ revision: 2 });
  expect(await replicas()).toBe(6);
  // One write for the image: the count did not bounce on the way.
  expect(await field(web, "metadata", "generation")).toBeLessThanOrEqual(generation + 2);
  expect(await driftOf(app, web)).toBeUndefined();

  await remove(scalerIn(app.space, 6));
  await expect.poll(replicas).toBe(2);
});

test("a count that an autoscaler has not touched yet is kept, and 0 still stops the app", async () => {
  const app = await App.create();
  const web = (replicas: number, image = "web:1") =>
    deployment(app.space, "web", replicas, withImage(image));
  await app.deliver([web(3), scalerIn(app.space, 1)], { subscribers: [on(1)] });
  await expect
    .poll(() => reportOn(app, web(3)).catch(() => undefined))
    .toMatchObject({ autoscaler: "scaler" });
  for (const [feed, expected] of [
    [web(2, "web:2"), 3],
    [web(0), 0],
    [web(2), 2],
  ] as const) {
    await store(feed);
    await expect
      .poll(() => field(feed, "spec"))
      .toMatchObject({ ...feed.spec, replicas: expected });
  }
});

test("an agent that may not list autoscalers still leaves their count alone", async () => {
  const proxy = await proxyMember(1);
  proxy.fail(({ path }) => (path.endsWith("/horizontalpodautoscalers") ? 403 : undefined));
  const {
    app,
    objects: [web],
  } = await delivered((space) => deployment(space, "web", 1));
  await plant(scalerIn(app.space, 3));
  await expect
    .poll(() => reportOn(app, web))
    .toMatchObject({ observedStatus: { readyReplicas: 3 } });
  expect(await driftOf(app, web)).toBeUndefined();
});

test.each(["work", "cluster"])(
  "while the %s is paused, drift is reported and nothing is written",
  async (which) => {
    const space = await createNamespace(member, "paused");
    const [edited, deleted, dropped, changed] = ["edited", "deleted", "dropped", "changed"].map(
      (name) => configMap(space, name),
    );
    const work = await new Work().deliver([edited, deleted, changed, dropped]);
    await work.settled();
    const pause = async (value: string | null) => {
      const patch = { metadata: { annotations: { [ANNOTATION.paused]: value } } };
      await controllers.untilSeen(
        await (which === "work"
          ? fleet.hub.mergePatch(manifestWorks, work.at, patch)
          : fleet.hub.mergePatch(
              managedClusters,
              { namespace: "member-1", name: "member-1" },
              patch,
            )),
      );
    };
    await pause("true");
    try {
      await meddle(edited, { data: { from: "hotfix" } });
      await remove(deleted);
      await work.deliver([edited, deleted, configMap(space, "changed", { from: "update" })]);
      await work.until({
        Degraded: "True Drifted",
        manifests: [
          { drift: [{ fields: ["data.from"], manager: "kubectl-edit", repaired: false }] },
          { Available: "False ResourceNotAvailable", drift: [{ deleted: true, repaired: false }] },
          { message: "Delivery is paused." },
        ],
      });
      const values = () =>
        Promise.all([edited, deleted, changed, dropped].map((each) => field(each, "data", "from")));
      expect(await values()).toEqual(["hotfix", undefined, "feed", "feed"]);
      await pause(null);
      await work.settled();
      expect(await values()).toEqual(["feed", "feed", "update", undefined]);
    } finally {
      await pause(null);
    }
  },
);

test("after a restart, and while nothing changes, no workload is written or read", async () => {
  const proxy = await proxyMember(1);
  const { app, objects } = await delivered((space) => deployment(space, "web", 1));
  const work = await new Work().deliver([configMap(app.space, "settings")]);
  await work.settled();
  await controllers.stop();
  proxy.requests.length = 0;
  await controllers.start();
  await deliverCanary(app.space, on(1));
  await vi.waitFor(() =>
    expect(proxy.requests.some(({ path }) => path.endsWith("/deployments"))).toBe(true),
  );
  expect(proxy.requests.filter(({ path }) => path.includes(app.space))).toEqual([]);
  expect(await driftOf(app, objects[0])).toBeUndefined();
});
