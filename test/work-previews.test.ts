import { expect, test } from "vitest";
import { listQuery } from "@/lib/contract/common";
import { configMaps, secrets } from "@/lib/model/core-resources";
import { feedKey, feedOf } from "@/lib/model/feed";
import { withoutServerFields } from "@/lib/model/input-strip";
import { ANNOTATION } from "@/lib/model/labels";
import { keyOf } from "@/lib/model/object";
import { manifestWorks } from "@/lib/model/resources";
import { secretRefOf } from "@/lib/model/sealed";
import { previewChange } from "@/lib/service/changes";
import { getEditorSchema } from "@/lib/service/editor-schema";
import { getSource } from "@/lib/service/feeds";
import { getOverview } from "@/lib/service/overview";
import { getManifest, getWork, listWorks } from "@/lib/service/works";
import { App, live, resourceOf, uidsOf, write } from "./support/app";
import { change, subscription } from "./support/changes";
import { berth } from "./support/cli";
import { clientOf, on } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { createNamespace, fleet, uniqueName } from "./support/fleet";
import { configMap, deployment, namespace, secret, widgetDefinition } from "./support/objects";
import { useService } from "./support/service";
import { plant, Work } from "./support/work";
import { strategy, identifier, workOf } from "./support/work-documents";

const controllers = useControllers();
const { as, apply, act } = useService(controllers);

const detail = ({ metadata }) => getWork(as(), { ...metadata, page: 1, size: 50 });
const ready = (work) => expect.poll(() => detail(work)).toMatchObject({ health: "Ready" });
const gone = (work) =>
  expect.poll(() => fleet.hub.get(manifestWorks, work.metadata)).toBeUndefined();
const preview = (objects, action?) => previewChange(as(), change(objects, action));
const told = ({ changes }) =>
  changes.items.map(({ action, feed, note }) => [action, feed.name, note]);
const cli = (args, ...objects) =>
  berth(args, { env: { KUBECONFIG: fleet.kubeconfig }, input: change(objects).files[0].text });

test("a deletion's preview says what stays and why, and is right", async () => {
  const app = await App.create();
  const { space } = app;
  const names = ["own", "orphan", "earlier", "read", "shared", "subscribed"];
  const maps = names.map((name) => configMap(space, name));
  const [, orphan, earlier, read, shared, subscribed] = maps;
  await app.deliver([subscribed], { subscribers: [on(1)] });
  await app.ready();
  for (const map of [earlier, read]) await plant(map);
  const other = workOf(`${space}-other`, [shared]);
  const work = workOf(space, maps, {
    manifestConfigs: [strategy(read, "ReadOnly")],
    deleteOption: {
      propagationPolicy: "SelectivelyOrphan",
      selectivelyOrphans: { orphaningRules: [identifier(orphan)] },
    },
  });
  await apply(work, other);
  await Promise.all([ready(work), ready(other)]);

  const [ofApp] = (
    await previewChange(as(), { ...change([], "delete"), objects: [feedOf(await app.get())] })
  ).impact.subscriptions.items;
  expect(told(ofApp)).toContainEqual([
    "Leave",
    "subscribed",
    `ManifestWork member-1/${space} still delivers it.`,
  ]);

  const { impact } = await act("delete", [feedOf(work)]);
  expect(told(impact.works.items[0])).toEqual([
    ["Delete", "own", undefined],
    ["Leave", "orphan", expect.stringContaining("orphans it")],
    ["Leave", "earlier", expect.stringContaining("before Berth")],
    ["Leave", "read", expect.stringContaining("ReadOnly")],
    ["Leave", "shared", `ManifestWork member-1/${space}-other still delivers it.`],
    ["Leave", "subscribed", `Subscription ${app.key} still delivers it.`],
  ]);
  await gone(work);
  const left = await Promise.all(maps.map(async (map) => (await live(1, map))?.metadata.name));
  expect(left).toEqual([undefined, ...names.slice(1)]);
});

test("a conflict is named from both sides, and a member's refusal is foretold", async () => {
  const app = await App.create();
  const [map, mine] = [configMap(app.space, "a"), configMap(app.space, "b")];
  await app.deliver([map], { subscribers: [on(1)] });
  await app.ready();
  const changed = (object) => ({ ...object, data: { from: "elsewhere" } });

  const rival = await preview([
    workOf(app.space, [changed(map), deployment(app.space, "web", -1)]),
  ]);
  expect(rival.impact.works.items[0].problems.items).toMatchObject([
    {
      code: "Conflict",
      message: expect.stringContaining(`Subscription ${app.key}`),
      source: { file: "app.yaml", line: 9 },
    },
  ]);
  expect(rival.warnings).toMatchObject([{ code: "WouldBeRefused", cluster: "member-1" }]);

  await apply(workOf(app.space, [map, mine]));
  const { impact } = await preview([changed(map)]);
  expect(impact.subscriptions.items[0].problems.items).toMatchObject([
    { code: "Conflict", message: expect.stringContaining(`ManifestWork member-1/${app.space}`) },
  ]);
});

test("a dry run goes by the update strategy, and so foretells a field conflict", async () => {
  const space = await createNamespace(clientOf(1), "strategy");
  const map = configMap(space, "held");
  await plant({ ...map, data: { from: "installer" } });
  const warningsUnder = async (type, options?) => {
    const spec = { manifestConfigs: [strategy(map, type, options)] };
    return (await preview([workOf(space, [map], spec)])).warnings;
  };
  expect(await warningsUnder("ServerSideApply")).toMatchObject([
    { code: "WouldBeRefused", message: expect.stringContaining('conflict with "installer"') },
  ]);
  const ignoreFields = [{ condition: "OnSpokePresent", jsonPaths: [".data.from"] }];
  expect(await warningsUnder("ServerSideApply", { ignoreFields })).toEqual([]);
  expect(await warningsUnder("ServerSideApply", { force: true })).toEqual([]);
  await clientOf(1).mergePatch(resourceOf(map), map.metadata, { immutable: true });
  expect(await warningsUnder("CreateOnly")).toEqual([]);
  expect(await warningsUnder("Update")).toMatchObject([{ code: "WouldBeRefused" }]);
});

test("an object keeps its UID as single changes move it between works and a Subscription", async () => {
  const space = await createNamespace(clientOf(1), "moving");
  const [map, own, other] = ["moving", "own", "other"].map((name) => configMap(space, name));
  const first = (...more) => workOf(`${space}-1`, [own, ...more]);
  const second = (...more) => workOf(`${space}-2`, [other, ...more]);
  const app = new App(space);
  const appWith = (...more) =>
    subscription(space, "app", [other, ...more], { subscribers: [on(1)] });
  await apply(first(map));
  await ready(first());
  const { uid } = (await live(1, map))!.metadata;

  for (const step of [
    [first(), map, other, appWith(map)],
    [appWith(), first(map)],
    [first(), second(map)],
  ]) {
    const { works, subscriptions } = (await apply(...step)).impact;
    const actions = [...works.items, ...subscriptions.items].flatMap(told).map(([each]) => each);
    expect(actions).toContain("Leave");
    expect(actions).not.toContain("Delete");
    await Promise.all([ready(first()), app.ready()]);
    expect((await live(1, map))?.metadata.uid).toBe(uid);
  }
});

test("a work keeps what a paused Subscription is to take over, and says so", async () => {
  const app = await App.create();
  const [dropped, left, own] = ["dropped", "left", "own"].map((name) => configMap(app.space, name));
  await app.deliver([], { subscribers: [on(1)] });
  await app.ready();
  const [edited, deleted] = [workOf(app.space, [own, dropped]), workOf(`${app.space}-2`, [left])];
  await apply(edited, deleted);
  await Promise.all([ready(edited), ready(deleted)]);
  const uids = () => Promise.all([dropped, left].map(uidsOf));
  const before = await uids();

  await act("pause", [feedOf(await app.get())]);
  await app.deliver([dropped, left]);
  await apply(workOf(app.space, [own]));
  await act("delete", [feedOf(deleted)]);
  const message = expect.stringContaining(`Waiting for Subscription ${app.key} to take ConfigMap`);
  for (const work of [edited, deleted])
    await expect.poll(() => detail(work)).toMatchObject({ message });

  await act("resume", [feedOf(await app.get())]);
  await Promise.all([ready(edited), gone(deleted), app.ready()]);
  expect(await uids()).toEqual(before);
});

test("a cluster-scoped object is one object, whatever namespace kubectl stored it with", async () => {
  const space = uniqueName("scoped");
  const written = (name, from, metadata = {}) => {
    const object = {
      ...namespace(space),
      metadata: { name: space, labels: { from }, ...metadata },
    };
    return workOf(`${space}-${name}`, [object]);
  };
  const [stray, rival] = [written("stray", "a", { namespace: "x" }), written("rival", "b")];
  await write(manifestWorks, stray);
  await expect
    .poll(() => detail(stray))
    .toMatchObject({ objects: { items: [{ health: "Ready" }] } });
  await write(manifestWorks, rival);
  await expect
    .poll(() => detail(rival))
    .toMatchObject({ health: "Failed", message: expect.stringContaining(`${space}-stray`) });
});

test("a CRD of 600 KiB is previewed as it is created and as it is updated", async () => {
  const space = uniqueName("large");
  const definition = (last: string) => {
    const crd = widgetDefinition(space, { [ANNOTATION.prune]: "true" });
    const field = (text) => ({ type: "string", description: text.repeat(3100) });
    const fields = Array.from({ length: 200 }, (_, n) => [`f${n}`, field(n < 199 ? "a" : last)]);
    Object.assign(crd.spec.versions[0].schema.openAPIV3Schema, {
      properties: Object.fromEntries(fields),
    });
    return crd;
  };
  const app = subscription(space, "app", [definition("a")], { subscribers: [on(1)] });
  for (const [last, action] of [
    ["b", "Create"],
    ["c", "Update"],
  ]) {
    const { impact, warnings } = await preview([definition(last), app]);
    const [shown] = impact.subscriptions.items[0].changes.items;
    expect([shown.action, warnings]).toEqual([action, []]);
    expect(shown.variants.items[0].after).toContain(last.repeat(3100));
    await apply(definition(last), app);
    await new App(space).ready();
  }
});

test("a Secret is sealed, masked, and kept by its mask", async () => {
  const space = uniqueName("sealed");
  const of = (stringData) => workOf(space, [namespace(space), secret(space, "db", { stringData })]);
  const onMember = async () => (await live(1, secret(space, "db", {})))?.data;
  const first = await apply(of({ user: "app-user", password: "hunter2" }));
  await expect.poll(onMember).toEqual({ user: btoa("app-user"), password: btoa("hunter2") });

  const { yaml } = getSource(as(), feedOf(of({})));
  const second = await apply(yaml.replace(/user: .*/, "user: next-user"));
  expect(second.impact.works.items[0].changes.items[0].variants.items[0].after).toMatch(
    /password: "?\(hidden\)"?\n\s+user: "?\(hidden, changed\)/,
  );
  await expect.poll(onMember).toEqual({ user: btoa("next-user"), password: btoa("hunter2") });

  const stored = await fleet.hub.get(manifestWorks, of({}).metadata);
  const everything = JSON.stringify([first, second, yaml, stored, detail(stored)]);
  for (const value of ["hunter2", "app-user", "next-user"])
    expect(everything).not.toMatch(new RegExp(`${value}|${btoa(value)}`));
  await expect(preview([of({ novel: "(hidden)" })])).rejects.toThrow(
    /app.yaml:\d+:\d+: .*stringData.novel is \(hidden\), but no value is stored/,
  );
});

test("a sealed Secret that is missing fails its own manifest, removes nothing, and stops no repair", async () => {
  const space = await createNamespace(clientOf(1));
  const [login, map] = [secret(space, "db", { stringData: { a: "b" } }), configMap(space, "map")];
  const document = workOf(space, [login, map]);
  await apply(document);
  const work = Object.assign(new Work(), { at: document.metadata });
  await work.settled();
  const name = secretRefOf((await work.get()).spec.workload.manifests[0]);
  const sealed = await fleet.hub.get(secrets, { namespace: document.metadata.namespace, name });
  await fleet.hub.delete(secrets, sealed.metadata);
  await expect
    .poll(() => controllers.view.state.secrets.get(keyOf(sealed.metadata)))
    .toBeUndefined();

  await clientOf(1).delete(configMaps, map.metadata);
  await work.until({
    Degraded: "True Failed",
    manifests: [
      { health: "Failed", message: expect.stringContaining(`${name}, which holds its data`) },
      { health: "Ready", drift: [{ deleted: true, repaired: true }] },
    ],
  });
  expect((await work.get()).status.waitingRemovals).toBeUndefined();
  expect(await live(1, login)).toBeDefined();

  await fleet.hub.create(secrets, withoutServerFields(sealed));
  await work.settled();
});

test("Secret data that kubectl put into a work is masked and flagged, until Berth seals it", async () => {
  const space = await createNamespace(clientOf(1));
  const plain = secret(space, "db", { stringData: { password: "hunter2" } });
  const slips = [
    { ...plain, metadata: {} },
    { ...plain, kind: "secret" },
    { apiVersion: "v1", kind: "List", items: [plain] },
  ];
  const work = workOf(space, [plain, ...slips]);
  const annotations = { [ANNOTATION.lastApplied]: JSON.stringify(work) };
  await controllers.untilSeen(
    await write(manifestWorks, { ...work, metadata: { ...work.metadata, annotations } }),
  );

  const answers = [
    detail(work),
    getSource(as(), feedOf(work)),
    getManifest(as(), { ...work.metadata, feed: feedKey(feedOf(plain)) }),
    getManifest(as(), { ...work.metadata, feed: feedKey(feedOf(slips[1])) }),
    getOverview(as()),
    await preview([workOf(space, [plain])], "delete"),
  ];
  expect(detail(work)).toMatchObject({ health: "Failed", problems: { length: 3 } });
  expect(detail(work).warnings[0].code).toBe("ExposedSecret");

  answers.push(await apply(workOf(space, [{ ...plain, stringData: { password: "(hidden)" } }])));
  await expect
    .poll(async () => (await live(1, plain))?.data)
    .toEqual({ password: btoa("hunter2") });
  answers.push(await fleet.hub.get(manifestWorks, work.metadata));
  expect(JSON.stringify(answers)).not.toMatch(new RegExp(`hunter2|${btoa("hunter2")}`));
  expect(detail(work).warnings).toEqual([]);
});

test("a work without a cluster is a problem in its preview, its list and the overview", async () => {
  const space = uniqueName("nowhere");
  const work = {
    ...workOf("lost", [secret("default", "a", {})]),
    metadata: { namespace: space, name: "lost" },
  };
  const { impact } = await apply(work);
  expect(impact.works.items[0].problems.items).toMatchObject([{ code: "NoCluster" }]);
  const query = { ...listQuery.parse({ q: space }), sort: "name" };
  expect(listWorks(as(), { ...query, health: "Failed" }).items).toMatchObject([{ name: "lost" }]);
  expect(listWorks(as(), { ...query, health: "Ready" }).total).toBe(0);
  expect(getOverview(as()).attention).toContainEqual(
    expect.objectContaining({ state: "Failed", cause: "A ManifestWork has no cluster" }),
  );
});

test("conditions that are not well formed count as not reported, and the agent replaces them", async () => {
  const maps = ["a", "b"].map((name) => configMap("default", uniqueName(name)));
  const served = workOf(uniqueName("served"), maps);
  const lost = { ...served, metadata: { namespace: uniqueName("nowhere"), name: "lost" } };
  await apply(served, lost);
  await ready(served);
  const { status } = (await fleet.hub.get(manifestWorks, served.metadata))!;
  const manifests = [5, [null, { type: {} }]].map((conditions, ordinal) => ({
    ...status!.resourceStatus!.manifests![ordinal],
    conditions,
  }));
  for (const { metadata } of [served, lost]) {
    const patch = { status: { ...status, resourceStatus: { manifests } } };
    await fleet.hub.mergePatch(manifestWorks, metadata, patch, { subresource: "status" });
  }

  await as().fleet.state.works.catchUp();
  expect(detail(lost).objects.items.map(({ conditions }) => conditions)).toEqual([[], []]);
  await expect
    .poll(() => detail(served).objects.items.map(({ conditions }) => conditions.length))
    .toEqual([5, 5]);
});

const config = (more) => ({
  manifestConfigs: [{ resourceIdentifier: { resource: "pods", name: "a" }, ...more }],
});
test.each([
  ["executor", { executor: { subject: { type: "ServiceAccount" } } }],
  ["ttlSecondsAfterFinished", { deleteOption: { ttlSecondsAfterFinished: 0 } }],
  ["conditionRules", config({ conditionRules: [{ condition: "Complete" }] })],
  [
    "jqPathExpressions",
    config({
      updateStrategy: { serverSideApply: { ignoreFields: [{ jqPathExpressions: [".spec"] }] } },
    }),
  ],
])("the hub refuses %s by name", async (field, spec) => {
  const work = workOf("refused", [configMap("default", "a")], spec);
  await expect(fleet.hub.create(manifestWorks, work, { dryRun: true })).rejects.toThrow(
    `${field} is not supported by Berth`,
  );
});

test("the editor suggests no field that is refused", async () => {
  const { allOf } = await getEditorSchema(as());
  const { then } = allOf.find((each) => each.if.properties.kind.const === "ManifestWork");
  const { executor, workload } = then.properties.spec.properties;
  expect([executor.doNotSuggest, workload.doNotSuggest]).toEqual([true, undefined]);
});

test("the command line plans, applies, shows, pauses, resumes and deletes a work", async () => {
  const space = uniqueName("cli");
  const map = (value) => configMap(space, "a", { value });
  const work = (value) =>
    workOf(space, [namespace(space), map(value), configMap(space, `only-in-${value}`)]);
  const name = `work/member-1/${space}`;
  const value = async () => (await live(1, map("")))?.data.value;

  const offline = await cli(
    ["plan", "--offline", "-f", "examples/offline/clusters.yaml", "-f", "-", "-o", "json"],
    work("1"),
  );
  expect(JSON.parse(offline.stdout)).toMatchObject({
    subscriptions: [],
    works: [
      {
        name: space,
        cluster: "member-1",
        change: "Added",
        objects: [{ kind: "Namespace" }, map("1"), { kind: "ConfigMap" }],
      },
    ],
  });
  expect((await cli(["apply", "-f", "-"], work("1"))).stdout).toContain(
    `Create ConfigMap ${space}/a on member-1`,
  );
  await ready(work("1"));

  expect((await cli(["pause", name])).stdout).toContain(`ManifestWork member-1/${space} paused`);
  expect((await cli(["apply", "-f", "-"], work("2"))).stdout).toContain("is paused, so this waits");
  await expect.poll(() => detail(work("2")).message).toContain("Delivery is paused");
  expect((await cli(["status", name])).stdout).toMatch(/Progressing.*Paused/);
  expect(await value()).toBe("1");
  const resumed = (await cli(["resume", name, "--summary"])).stdout;
  expect(resumed).toMatch(
    /Delete ConfigMap \S+only-in-1.*\n.*Create \S+ \S+only-in-2.*\n.*Update \S+ \S+\/a /,
  );
  await expect.poll(value).toBe("2");

  expect((await cli(["delete", name])).stdout).toMatch(/Delete ConfigMap.*\n\s+Leave Namespace/);
  await gone(work("2"));
  expect(await value()).toBeUndefined();
});
