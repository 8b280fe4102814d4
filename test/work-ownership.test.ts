import { beforeEach, describe, expect, test } from "vitest";
import { namespaces } from "@/lib/model/core-resources";
import { WORK_FINALIZER } from "@/lib/model/labels";
import { clusterInventories, managedClusters, manifestWorks } from "@/lib/model/resources";
import { App, configMapsOn, write } from "./support/app";
import { clientOf, on, proxyMember } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { createNamespace, fleet } from "./support/fleet";
import { configMap, namespace } from "./support/objects";
import { field, identifier, meddle, plant, strategy, Work } from "./support/work";

useControllers({ degradedMs: 3000, heartbeatMs: 2000 });

let space: string;
beforeEach(async () => {
  space = await createNamespace(clientOf(1), "work");
});
const map = (name: string, data?: object) => configMap(space, name, data);
const namesOnMember = async () => Object.keys(await configMapsOn(1, space)).sort();

describe("delete options", () => {
  test.each([
    ["Foreground", []],
    ["Orphan", ["a", "b", "dropped-a", "dropped-b"]],
    ["SelectivelyOrphan", ["a", "dropped-a"]],
  ])(
    "%s governs dropped manifests and the work's end, and leaves %j",
    async (propagationPolicy, left) => {
      const all = ["a", "b", "dropped-a", "dropped-b"].map((name) => map(name));
      const work = await new Work().deliver(all);
      await work.settled();
      const orphaningRules = [all[0], all[2]].map(identifier);
      await work.deliver(all.slice(0, 2), {
        deleteOption: { propagationPolicy, selectivelyOrphans: { orphaningRules } },
      });
      await work.settled();
      await work.remove();
      expect(await namesOnMember()).toEqual(left);
      for (const name of left)
        expect(await field(map(name), "metadata", "ownerReferences")).toBeUndefined();
    },
  );

  test("Orphan holds even if the member first hears of it with the deletion", async () => {
    const proxy = await proxyMember(1);
    const work = await new Work().deliver([map("a")]);
    await work.settled();
    proxy.fail(({ method }) => (method === "GET" ? undefined : 500));
    await work.edit({ deleteOption: { propagationPolicy: "Orphan" } });
    await work.delete();
    await expect
      .poll(async () => (await work.get())?.status?.conditions)
      .toContainEqual(
        expect.objectContaining({ type: "Deleting", message: expect.stringContaining("500") }),
      );
    proxy.heal();
    await work.remove();
    expect(await field(map("a"), "metadata")).not.toHaveProperty("ownerReferences");
  });

  test("Foreground waits for an object's finalizer, and says so", async () => {
    const work = await new Work().deliver([map("a")]);
    await work.settled();
    await meddle(map("a"), { metadata: { finalizers: ["example.com/hold"] } });
    await work.delete();
    await expect
      .poll(async () => (await work.get())?.status?.conditions)
      .toContainEqual(
        expect.objectContaining({
          type: "Deleting",
          message: expect.stringContaining("waits for the finalizer example.com/hold"),
        }),
      );
    await meddle(map("a"), { metadata: { finalizers: [] } });
    await work.remove();
    expect(await namesOnMember()).toEqual([]);
  });

  test("a work whose finalizer is forced off deletes nothing, and a new one takes its objects up", async () => {
    const proxy = await proxyMember(1);
    const work = await new Work().deliver([map("a")]);
    await work.settled();
    const uids = await configMapsOn(1, space);
    proxy.fail(({ method }) => (method === "GET" ? undefined : 500));
    await work.delete();
    await fleet.hub.mergePatch(manifestWorks, work.at, { metadata: { finalizers: [] } });
    const unmanaged = async () => {
      const at = { namespace: "member-1", name: "member-1" };
      const { spec } = (await fleet.hub.get(clusterInventories, at))!;
      return spec.unmanaged?.filter((each) => each.work === work.at.name) ?? [];
    };
    await expect.poll(unmanaged).toMatchObject([{ objects: 1 }]);
    await work.deliver([map("a")]);
    await work.settled();
    await expect.poll(unmanaged).toEqual([]);
    proxy.heal();
    expect(await configMapsOn(1, space)).toEqual(uids);
    await work.remove();
    expect(await namesOnMember()).toEqual([]);
  });

  test("a work goes without waiting when its cluster, or the cluster's namespace, goes", async () => {
    const at = { namespace: await createNamespace(fleet.hub), name: "stranger" };
    const clusterId = "11111111-2222-4333-8444-555555555555";
    await write(managedClusters, { metadata: at, spec: { clusterId, syncMode: "Push" } });
    await write(manifestWorks, { metadata: at, spec: { workload: { manifests: [map("a")] } } });
    const get = () => fleet.hub.get(manifestWorks, at);
    await expect.poll(get).toMatchObject({ metadata: { finalizers: [WORK_FINALIZER] } });
    await fleet.hub.delete(manifestWorks, at);
    await expect.poll(get).toMatchObject({ status: { conditions: [{ type: "Deleting" }] } });
    await fleet.hub.delete(namespaces, { name: at.namespace });
    await expect.poll(get).toBeUndefined();
  });
});

describe("one object, several claims", () => {
  test("equal content is shared with a Subscription, and stays until the last claim goes", async () => {
    const app = await App.create();
    const shared = configMap(app.space, "shared");
    await app.deliver([shared], { subscribers: [on(1)] });
    await app.ready();
    const uids = await configMapsOn(1, app.space);
    const work = await new Work().deliver([namespace(app.space), shared]);
    await work.settled();
    await app.remove();
    expect(await configMapsOn(1, app.space)).toEqual(uids);
    await work.remove();
    expect(await configMapsOn(1, app.space)).toEqual({});
  });

  test("different content is a conflict that names the holder, who keeps the object", async () => {
    const first = await new Work().deliver([map("shared", { v: "first" })]);
    await first.settled();
    const second = await new Work().deliver([map("shared", { v: "second" })]);
    await second.until({
      manifests: [
        { Applied: "False ApplyConflict", message: expect.stringContaining(first.at.name) },
      ],
    });
    await first.settled();
    expect(await field(map("shared"), "data", "v")).toBe("first");
    const uids = await configMapsOn(1, space);
    await first.remove();
    await second.settled();
    expect(await field(map("shared"), "data", "v")).toBe("second");
    expect(await configMapsOn(1, space)).toEqual(uids);
  });

  test("works that apply as different managers each keep their fields, and do not fight over one", async () => {
    const as = (fieldManager: string) => ({
      manifestConfigs: [strategy(map("shared"), "ServerSideApply", { force: true, fieldManager })],
    });
    const blue = await new Work().deliver([map("shared", { blue: "1" })], as("work-agent-blue"));
    await blue.settled();
    const green = await new Work().deliver([map("shared", { green: "1" })], as("work-agent-green"));
    await green.settled();
    expect(await field(map("shared"), "data")).toEqual({ blue: "1", green: "1" });

    await green.deliver([map("shared", { green: "1", blue: "taken" })]);
    await blue.until({
      manifests: [
        { Applied: "False ApplyConflict", message: expect.stringContaining(green.at.name) },
      ],
    });
    expect(await field(map("shared"), "data", "blue")).toBe("taken");
    await green.remove();
    await blue.settled();
    await blue.remove();
    expect(await namesOnMember()).toEqual([]);
  });

  test("an object that was there before survives two works that come at once", async () => {
    await plant(map("shared"));
    const works = await Promise.all([1, 2, 3].map(() => new Work().deliver([map("shared")])));
    for (const work of works)
      await work.until({ manifests: [{ health: "Ready", preexisting: true }] });
    await Promise.all(works.map((work) => work.remove()));
    expect(await namesOnMember()).toEqual(["shared"]);
  });
});
