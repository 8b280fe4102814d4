import { expect, test } from "vitest";
import { feedOf } from "@/lib/model/feed";
import { getBlame } from "@/lib/service/provenance";
import { App, fieldOnMembers, replicasOf, store } from "./support/app";
import { on, setLabel } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { configMap, deployment } from "./support/objects";
import { NOW, override } from "./support/overrides";
import { deliveryOf, useService } from "./support/service";
import { deliverSettings, from } from "./support/settings";

const controllers = useControllers();
const { as } = useService(controllers);

test.each([
  [0, 1, 2],
  [2, 1, 0],
  [1, 2, 0],
])(
  "priority decides, with Localizations last, when created in the order %i %i %i",
  async (...order) => {
    const { app, settings, values } = await deliverSettings();
    const creations = [
      () => override(settings, from("low"), { ...NOW, priority: 0 }),
      () => override(settings, from("high"), { ...NOW, priority: 900 }),
      () => override(settings, from("local"), { ...NOW, priority: 50, member: 2 }),
    ];
    for (const index of order) await (await creations[index]()).recorded();
    await override(settings, { data: { last: "yes" } }, NOW);

    await expect
      .poll(() => fieldOnMembers(settings, "data", "last"))
      .toEqual(["yes", "yes", "yes"]);
    expect(await values()).toEqual(["high", "local", "high"]);

    const { yaml, spans } = getBlame(as(), deliveryOf(app, settings, 2));
    const span = spans.find(({ path }) => path === "/data/from");
    expect(yaml.split("\n")[span.first - 1]).toBe("  from: local");
    expect(span).toMatchObject({
      source: { override: { kind: "Localization" }, priority: 50 },
      replaced: [
        { source: { priority: 900 }, value: "high" },
        { source: { priority: 0 }, value: "low" },
        { source: { type: "Feed" }, value: "feed" },
      ],
    });
  },
);

test("ApplyNow ships its edits, its new target and its deletion", async () => {
  const { app, settings, values } = await deliverSettings();
  const other = configMap(app.space, "other");
  const otherValues = () => fieldOnMembers(other, "data", "from");
  await app.deliver([settings, other]);

  const patch = await override(settings, from("one"), NOW);
  await expect.poll(values).toEqual(["one", "one", "one"]);
  await patch.edit(from("two"), { feed: feedOf(other) });
  await expect.poll(otherValues).toEqual(["two", "two", "two"]);
  await expect.poll(values).toEqual(["feed", "feed", "feed"]);
  await patch.delete();
  await expect.poll(otherValues).toEqual(["feed", "feed", "feed"]);
  expect((await patch.recorded()).spec).toMatchObject({ sequence: 3, deleted: true });
});

test("a Globalization's affinity follows the clusters' labels", async () => {
  const { settings, values } = await deliverSettings();
  const clusterAffinity = { matchLabels: { env: "prod" } };
  await override(settings, from("prod"), { ...NOW, clusterAffinity });
  await expect.poll(values).toEqual(["prod", "prod", "feed"]);

  await setLabel(1, "env", "staging");
  await setLabel(3, "env", "prod");
  await expect.poll(values).toEqual(["feed", "prod", "prod"]);
});

test("a patch that fails on one cluster holds that one only", async () => {
  const { app, settings, values } = await deliverSettings();
  const missing = [{ op: "replace", path: "/data/absent", value: "x" }];
  const patch = await override(settings, missing, { ...NOW, member: 3 });
  const { message } = await app.until({ reason: "OverrideFailed" });
  expect(message).toMatch(new RegExp(`^member-3: .*${patch.name}.*replace /data/absent`));

  await store(configMap(app.space, "settings", { from: "update" }));
  await app.until({ revision: 3, completedReleases: 2, clusters: { Ready: 2, Failed: 1 } });
  expect(await values()).toEqual(["update", "update", "feed"]);

  await patch.delete();
  await app.ready();
  expect(await values()).toEqual(["update", "update", "update"]);
});

test("a divided count beats an override of it", async () => {
  const app = await App.create();
  const web = deployment(app.space, "web", 2);
  await override(web, { metadata: { labels: { patched: "yes" } }, spec: { replicas: 9 } }, NOW);
  await app.deliver([web], { schedulingStrategy: "Dividing", subscribers: [on(1, 2)] });
  await app.ready();
  expect(await fieldOnMembers(web, "metadata", "labels", "patched")).toEqual([
    "yes",
    "yes",
    undefined,
  ]);
  expect(await replicasOf(web)).toEqual([1, 1, undefined]);
});

test("a Field patch changes a document inside a string", async () => {
  const app = await App.create();
  const settings = configMap(app.space, "settings", { conf: "a: 1\nb: 1\n" });
  await app.deliver([settings]);
  const overrides = [{ type: "FieldMergePatch" as const, fieldPath: "/data/conf", value: "b: 2" }];
  await override(settings, {}, { ...NOW, overrides, member: 2 });
  await expect
    .poll(() => fieldOnMembers(settings, "data", "conf"))
    .toEqual(["a: 1\nb: 1\n", "a: 1\nb: 2\n", "a: 1\nb: 1\n"]);
});
