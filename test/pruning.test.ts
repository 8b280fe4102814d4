import { expect, test } from "vitest";
import { ANNOTATION, LABEL } from "@/lib/model/labels";
import type { KubeObject } from "@/lib/model/object";
import { previewChange } from "@/lib/service/changes";
import { App, holdersOf, live, resourceOf, store } from "./support/app";
import { change, changesIn, subscription } from "./support/changes";
import { clientOf, on, proxyMember } from "./support/clusters";
import { useControllers } from "./support/controllers";
import * as objects from "./support/objects";
import { configMap, namespace, volumeClaim, widget, widgetDefinition } from "./support/objects";
import { useService } from "./support/service";
import { identifier, plant, strategy, Work } from "./support/work";
import { workOf } from "./support/work-documents";

const { as } = useService(useControllers());

const here = { subscribers: [on(1)] };
const prune = { [ANNOTATION.prune]: "true" };
const uidOf = async (object: KubeObject) => (await live(1, object))?.metadata.uid;
const exists = async (object: KubeObject) => {
  const found = await live(1, object);
  return found !== undefined && !found.metadata.deletionTimestamp;
};

test("objects are applied in the order of their needs, and removed in reverse", async () => {
  const proxy = await proxyMember(1);
  const app = await App.create();
  const feeds = [
    widget(app.space, "one"),
    objects.deployment(app.space, "web", 0),
    configMap(app.space, "settings"),
    widgetDefinition(app.space, prune),
    namespace(app.space, prune),
  ];
  const kindsIn = (verb: string) => {
    const paths = proxy.requests.filter(({ method }) => method === verb).map(({ path }) => path);
    const own = paths.filter((path) => path.includes(app.space));
    return [...new Set(own.map((path) => path.split("/").at(-2)))];
  };
  await store(...feeds);
  await app.subscribe(feeds, here);
  await app.ready();
  expect(kindsIn("PATCH").slice(2)).toEqual(["configmaps", "deployments", "widgets"]);

  await app.remove();
  expect(kindsIn("DELETE").slice(0, 3)).toEqual(["widgets", "deployments", "configmaps"]);
  for (const feed of feeds) expect(await holdersOf(feed)).toEqual([]);
});

test("dropping a feed removes its object and no other", async () => {
  const app = await App.create();
  const [kept, dropped] = ["kept", "dropped"].map((name) => configMap(app.space, name));
  await app.deliver([kept, dropped]);
  await app.ready();
  const uid = await uidOf(kept);

  await app.deliver([kept]);
  await app.ready();
  expect(await holdersOf(dropped)).toEqual([]);
  expect(await uidOf(kept)).toBe(uid);
});

test("a dropped object stays for as long as the member refuses its successor", async () => {
  const app = await App.create();
  const old = configMap(app.space, "old");
  await app.deliver([old], here);
  await app.ready();

  await app.deliver([configMap(app.space, "new", { "no spaces": "x" })]);
  await app.until({ reason: "DeliveryFailed" });
  expect(await exists(old)).toBe(true);
  await store(configMap(app.space, "new"));
  await app.ready();
  expect(await exists(old)).toBe(false);
});

test("Namespaces, CRDs and volume claims are left behind unless they ask to be pruned", async () => {
  const app = await App.create();
  const left = [widgetDefinition(app.space), volumeClaim(app.space, "data")];
  const pruned = [
    volumeClaim(app.space, "cache", { [ANNOTATION.prune]: "true" }),
    widget(app.space, "one"),
  ];
  await app.deliver([...left, ...pruned], here);
  await app.until({ completedReleases: 1 });

  await app.remove();
  for (const object of pruned) expect(await live(1, object)).toBeUndefined();
  for (const object of [namespace(app.space), ...left]) {
    const { metadata } = (await live(1, object))!;
    expect(metadata.deletionTimestamp).toBeUndefined();
    expect(metadata.ownerReferences).toBeUndefined();
    expect(metadata.labels?.[LABEL.delivered]).toBeUndefined();
  }
  await clientOf(1).delete(resourceOf(left[0]), left[0].metadata);
});

const previewDeletion = (object: object) => previewChange(as(), change([object], "delete"));
const fatesIn = (changes) => changes.map(({ action, feed }) => `${action} ${feed.kind}`).sort();

test("a Namespace that asks to be pruned stays with a claim that is left in it, now or earlier", async () => {
  const check = async (dropsClaimFirst: boolean) => {
    const app = await App.create();
    const [space, claim] = [namespace(app.space, prune), volumeClaim(app.space, "data")];
    await store(space, claim);
    await app.subscribe([space, claim], here);
    await app.until({ completedReleases: 1 });
    const changes = changesIn(await previewDeletion(subscription(app.space, "app", [space])));
    if (dropsClaimFirst) {
      await app.subscribe([space]);
      await app.ready();
    }
    await app.remove();
    expect([await exists(space), await exists(claim)]).toEqual([true, true]);
    expect(changes).toMatchObject([
      { action: "Leave", note: expect.stringContaining(`${app.space}/data stays`) },
      { action: "Leave", feed: { name: "data" } },
    ]);
  };
  await Promise.all([false, true].map(check));
});

test("a Namespace and a CRD stay with an object from before Berth, though a finalizer splits the deletion", async () => {
  const app = await App.create();
  const holders = [namespace(app.space, prune), widgetDefinition(app.space, prune)];
  const [earlier, slow] = [widget(app.space, "earlier"), configMap(app.space, "slow")];
  const setFinalizers = (...finalizers: string[]) =>
    clientOf(1).mergePatch(resourceOf(slow), slow.metadata, { metadata: { finalizers } });
  await store(...holders, earlier, slow);
  await app.subscribe([...holders, slow], here);
  await app.ready();
  // Berth sets no field of it, so nothing on it tells later that it was delivered.
  await plant(earlier);
  await app.subscribe([...holders, slow, earlier]);
  await app.ready();
  const changes = changesIn(await previewDeletion(subscription(app.space, "app", holders)));

  await setFinalizers("example.com/hold");
  await app.delete();
  await app
    .until({ message: expect.stringContaining("slow: It is being deleted") })
    .finally(() => setFinalizers());
  await app.gone();
  expect(await Promise.all([...holders, earlier].map(exists))).toEqual([true, true, true]);
  expect(fatesIn(changes)).toEqual([
    "Delete ConfigMap",
    "Leave CustomResourceDefinition",
    "Leave Namespace",
    "Leave Widget",
  ]);
  await clientOf(1).delete(resourceOf(holders[1]), holders[1].metadata);
});

test("a work's Namespace stays with an object that the work orphans or only reads", async () => {
  const work = new Work();
  const names = ["orphan", "read"].map((name) => `${work.at.name}-${name}`);
  const spaces = names.map((name) => namespace(name, prune));
  const [orphan, read] = names.map((name) => configMap(name, "settings"));
  await work.deliver([...spaces, orphan, read], {
    manifestConfigs: [strategy(read, "ReadOnly")],
    deleteOption: {
      propagationPolicy: "SelectivelyOrphan",
      selectivelyOrphans: { orphaningRules: [identifier(orphan)] },
    },
  });
  await expect.poll(() => exists(spaces[1])).toBe(true);
  await plant(read);
  await work.settled();
  const fatesUnder = async (action: "apply" | "delete") => {
    const edit = workOf(work.at.name, [configMap("default", work.at.name)]);
    const { impact } = await previewChange(as(), change([edit], action));
    return impact.works.items[0].changes.items
      .filter(({ feed }) => names.includes(feed.namespace ?? feed.name))
      .map(({ action, feed }) => `${action} ${feed.namespace ?? feed.name}`);
  };
  const [ofDeletion, ofEdit] = [await fatesUnder("delete"), await fatesUnder("apply")];

  await work.remove();
  expect(await Promise.all([...spaces, orphan, read].map(exists))).not.toContain(false);
  expect(ofDeletion).toEqual([...names, ...names].map((name) => `Leave ${name}`));
  // An edit that drops the ReadOnly rule too leaves the agent nothing to go by.
  expect(ofEdit.filter((fate) => fate.startsWith("Delete"))).toEqual(
    Array(2).fill(`Delete ${names[1]}`),
  );
});

test("an object that was there before is updated, and never deleted", async () => {
  const app = await App.create();
  const space = namespace(app.space, { [ANNOTATION.prune]: "true" });
  const settings = configMap(app.space, "settings", { from: "feed" });
  for (const object of [namespace(app.space), configMap(app.space, "settings", { own: "x" })])
    await clientOf(1).create(resourceOf(object), object);
  const uid = await uidOf(settings);

  await store(space, settings);
  await app.subscribe([space, settings], here);
  await app.ready();
  const second = new App(app.space, "second");
  await second.subscribe([space, settings], here);
  await second.ready();
  await app.remove();
  await second.remove();

  expect(await live(1, settings)).toMatchObject({
    metadata: { uid },
    data: { own: "x", from: "feed" },
  });
  expect(await exists(space)).toBe(true);
});

test("a deleted object comes back", async () => {
  const app = await App.create();
  const settings = configMap(app.space, "settings");
  await app.deliver([settings], here);
  await app.ready();
  const uid = await uidOf(settings);

  await clientOf(1).delete(resourceOf(settings), settings.metadata);
  await expect.poll(() => uidOf(settings)).toBeDefined();
  expect(await uidOf(settings)).not.toBe(uid);
  await app.remove();
  expect(await exists(settings)).toBe(false);
});

test("a deletion waits for an object's finalizer, and says so", async () => {
  const app = await App.create();
  const settings = configMap(app.space, "settings");
  const setFinalizers = (...finalizers: string[]) =>
    clientOf(1).mergePatch(resourceOf(settings), settings.metadata, { metadata: { finalizers } });
  await app.deliver([settings], here);
  await app.ready();

  await setFinalizers("example.com/hold");
  await app.delete();
  await app
    .until({ message: expect.stringContaining("settings: It is being deleted") })
    .finally(() => setFinalizers());
  await app.gone();
});
