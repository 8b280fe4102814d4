import { beforeEach, describe, expect, test } from "vitest";
import { WORK_FINALIZER } from "@/lib/model/labels";
import { appliedManifestWorks } from "@/lib/model/resources";
import { configMapsOn, live, resourceOf } from "./support/app";
import { clientOf } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { createNamespace } from "./support/fleet";
import { configMap, deployment, secret, widget, widgetDefinition } from "./support/objects";
import { config, field, identifier, meddle, plant, strategy, Work } from "./support/work";

useControllers({ degradedMs: 3000, heartbeatMs: 2000 });

let space: string;
beforeEach(async () => {
  space = await createNamespace(clientOf(1), "work");
});
const map = (name: string, data?: object) => configMap(space, name, data);
const namesOnMember = async () => Object.keys(await configMapsOn(1, space)).sort();

describe("status", () => {
  test("a work reports every condition, for itself and for each manifest, with feedback", async () => {
    const [web, settings] = [deployment(space, "web", 2), map("settings", { "a.b": "c" })];
    const jsonPaths = [
      { name: "available", path: '.status.conditions[?(@.type=="Available")].status' },
      { name: "selector", path: ".spec.selector" },
      { name: "absent", path: ".status.nothing" },
    ];
    const work = await new Work().deliver([web, settings], {
      manifestConfigs: [
        config(web, {
          feedbackRules: [{ type: "WellKnownStatus" }, { type: "JSONPaths", jsonPaths }],
        }),
        config(settings, {
          feedbackRules: [{ type: "JSONPaths", jsonPaths: [{ name: "key", path: ".data.a\\.b" }] }],
        }),
      ],
    });
    const status = await work.settled();
    expect(status).toMatchObject({ Available: "True ResourcesAvailable" });
    expect(status.manifests[0]).toMatchObject({
      resourceMeta: { ordinal: 0, ...identifier(web), version: "v1", kind: "Deployment" },
      Applied: "True AppliedManifestComplete",
      Available: "True ResourceAvailable",
      Progressing: "False Completed",
      Degraded: "False AsExpected",
      StatusFeedbackSynced: "True StatusFeedbackSynced",
    });
    expect(status.manifests.flatMap((each) => each.statusFeedback?.values)).toEqual([
      ...["ReadyReplicas", "Replicas", "AvailableReplicas"].map((name) => ({
        name,
        fieldValue: { type: "Integer", integer: 2 },
      })),
      { name: "available", fieldValue: { type: "String", string: "True" } },
      {
        name: "selector",
        fieldValue: { type: "JsonRaw", jsonRaw: '{"matchLabels":{"app":"web"}}' },
      },
      { name: "key", fieldValue: { type: "String", string: "c" } },
    ]);

    expect((await work.get())!.metadata.finalizers).toEqual([WORK_FINALIZER]);
    const [owner] = (await live(1, web))!.metadata.ownerReferences!;
    expect(owner.name).toMatch(new RegExp(`^[0-9a-f]{64}-${work.at.name}$`));
    expect(await clientOf(1).get(appliedManifestWorks, owner)).toMatchObject({
      spec: { manifestWorkName: work.at.name },
      status: { appliedResources: [identifier(settings), identifier(web)] },
    });
    await work.remove();
    expect(await clientOf(1).get(appliedManifestWorks, owner)).toBeUndefined();
    expect(await live(1, web)).toBeUndefined();
  });

  test("an object that exists and never gets ready is Available, and in time Degraded", async () => {
    const web = deployment(space, "web", 1, { nodeSelector: { nowhere: "true" } });
    const work = await new Work().deliver([web]);
    await work.until({
      Applied: "True AppliedManifestWorkComplete",
      Available: "True ResourcesAvailable",
      Progressing: "True Applying",
      Degraded: "True NotReadyInTime",
      manifests: [
        { message: expect.stringContaining("didn't match Pod's node affinity/selector") },
      ],
    });
    await work.deliver([deployment(space, "web", 1)]);
    await work.settled();
  });

  test("a manifest that fails stops no other, and nothing is pruned until it is mended", async () => {
    const work = await new Work().deliver([map("old")]);
    await work.settled();
    const nameless = { apiVersion: "v1", kind: "ConfigMap", metadata: { namespace: space } };
    await work.deliver([widget(space, "unserved"), nameless, map("new")]);
    await work.until({
      Applied: "False AppliedManifestWorkFailed",
      Available: "Unknown ResourcesStatusUnknown",
      Degraded: "True Failed",
      manifests: [
        { Applied: "False AppliedManifestFailed", Available: "Unknown IncompleteResourceMeta" },
        { Applied: "False AppliedManifestFailed", message: expect.stringContaining("name") },
        { Applied: "True AppliedManifestComplete" },
      ],
    });
    await work.deliver([nameless, map("new"), { ...map("misspelt"), date: {} }]);
    const unknownField = { health: "Failed", message: expect.stringContaining(".date") };
    await work.until({ manifests: [{ health: "Failed" }, { health: "Ready" }, unknownField] });
    expect(await namesOnMember()).toEqual(["new", "old"]);
    await work.deliver([map("new")]);
    await work.settled();
    expect(await namesOnMember()).toEqual(["new"]);
  });

  test("a CRD and its objects arrive together, and a Secret gives no feedback", async () => {
    const token = secret(space, "token", { stringData: { key: "hunter2-work" } });
    const feedbackRules = [{ type: "JSONPaths", jsonPaths: [{ name: "all", path: ".data" }] }];
    const work = await new Work().deliver([widget(space, "one"), token, widgetDefinition(space)], {
      manifestConfigs: [config(token, { feedbackRules })],
    });
    const { manifests } = await work.settled();
    expect(manifests[1]).toMatchObject({ StatusFeedbackSynced: "False StatusFeedbackSyncFailed" });
    expect(JSON.stringify(manifests)).not.toContain(btoa("hunter2-work"));
    expect(await field(token, "data", "key")).toBe(btoa("hunter2-work"));
    expect(await live(1, widget(space, "one"))).toBeDefined();
  });
});

describe("update strategies", () => {
  test("Update takes its own fields by force, drops those it drops, and keeps those of others", async () => {
    await plant(map("settings", { mine: "theirs", theirs: "kept" }));
    const work = await new Work().deliver([map("settings", { mine: "1", dropped: "soon" })]);
    await work.settled();
    await work.deliver([map("settings", { mine: "2" })]);
    await work.until({ manifests: [{ health: "Ready", preexisting: true }] });
    expect(await field(map("settings"), "data")).toEqual({ mine: "2", theirs: "kept" });
    await work.remove();
    expect(await namesOnMember()).toEqual(["settings"]);
  });

  test("CreateOnly creates, also after a deletion, and changes nothing that exists", async () => {
    const [own, theirs] = [map("own", { v: "1" }), map("theirs", { v: "1" })];
    const planted = await plant(map("theirs", { v: "before" }));
    const manifestConfigs = [strategy(map("*"), "CreateOnly")];
    const work = await new Work().deliver([own, theirs], { manifestConfigs });
    await work.settled();
    await meddle(own, { data: { v: "edited" } });
    await work.deliver([map("own", { v: "2" }), theirs]);
    await work.settled();
    expect(await field(own, "data", "v")).toBe("edited");

    await clientOf(1).delete(resourceOf(own), own.metadata);
    await expect.poll(() => field(own, "data", "v")).toBe("2");
    await work.remove();
    expect(await namesOnMember()).toEqual(["theirs"]);
    expect(await field(theirs, "metadata")).toEqual(planted.metadata);
  });

  test("ReadOnly writes nothing, follows the object, and never deletes one that was Berth's", async () => {
    const [watched, former] = [map("watched"), map("former")];
    const work = await new Work().deliver([former]);
    await work.settled();
    const feedbackRules = [{ type: "JSONPaths", jsonPaths: [{ name: "v", path: ".data.v" }] }];
    await work.deliver([former, watched], {
      manifestConfigs: [strategy(map("*"), "ReadOnly"), config(watched, { feedbackRules })],
    });
    await work.until({ Available: "False ResourcesNotAvailable" });

    await plant(map("watched", { v: "1" }));
    await work.settled();
    const edited = await meddle(watched, { data: { v: "2" } });
    await work.until({
      manifests: [{}, { statusFeedback: { values: [{ fieldValue: { string: "2" } }] } }],
    });
    await work.remove();
    expect(await field(watched, "metadata")).toEqual(edited.metadata);
    expect((await live(1, former))!.metadata.ownerReferences).toBeUndefined();
  });

  test("ServerSideApply reports a field that another manager holds, until it may force", async () => {
    const settings = map("settings", { v: "mine" });
    await plant(map("settings", { v: "theirs" }));
    const work = await new Work().deliver([settings], {
      manifestConfigs: [strategy(settings, "ServerSideApply")],
    });
    await work.until({
      manifests: [
        { Applied: "False ApplyConflict", message: expect.stringMatching(/installer.*\.data\.v/s) },
      ],
    });
    expect(await field(settings, "data", "v")).toBe("theirs");

    const options = { force: true, fieldManager: "work-agent-blue" };
    await work.edit({ manifestConfigs: [strategy(settings, "ServerSideApply", options)] });
    await work.settled();
    expect(await live(1, settings)).toMatchObject({
      data: { v: "mine" },
      metadata: {
        managedFields: expect.arrayContaining([
          expect.objectContaining({ manager: "work-agent-blue" }),
        ]),
      },
    });
  });

  test("a change of strategy hands the fields on, so none conflicts or lingers", async () => {
    const work = await new Work().deliver([map("settings", { v: "1", old: "1" })]);
    await work.settled();
    await work.deliver([map("settings", { v: "2" })], {
      manifestConfigs: [strategy(map("settings"), "ServerSideApply")],
    });
    await work.settled();
    expect(await field(map("settings"), "data")).toEqual({ v: "2" });
    await work.remove();
    expect(await namesOnMember()).toEqual([]);
  });

  test("ignored fields are left to others, and the rest is still repaired", async () => {
    const data = (v: string) => ({ once: v, untouched: v, onChange: v, kept: v });
    const settings = map("settings", data("1"));
    const ignoreFields = [
      { condition: "OnSpokePresent", jsonPaths: [".data.once"], jsonPointers: ["/data/untouched"] },
      { condition: "OnSpokeChange", jsonPaths: [".data.onChange"] },
    ];
    const work = await new Work().deliver([settings], {
      manifestConfigs: [strategy(settings, "ServerSideApply", { force: true, ignoreFields })],
    });
    await work.settled();
    await meddle(settings, { data: { once: "x", onChange: "x", kept: "x" } });
    await work.until({ manifests: [{ drift: [{ fields: ["data.kept"], repaired: true }] }] });
    const expected = { once: "x", untouched: "1", onChange: "x", kept: "1" };
    expect(await field(settings, "data")).toEqual(expected);

    await work.deliver([map("settings", { ...data("1"), once: "2" })]);
    await work.settled();
    expect(await field(settings, "data")).toEqual(expected);
    await work.deliver([map("settings", data("3"))]);
    await work.settled();
    expect(await field(settings, "data")).toEqual({ ...expected, onChange: "3", kept: "3" });
  });
});
