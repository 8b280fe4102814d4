import { describe, expect, test } from "vitest";
import { customResourceDefinitions, namespaces } from "@/lib/model/core-resources";
import { descriptions } from "@/lib/model/resources";
import { clientOf } from "./support/clusters";
import { uniqueName } from "./support/fleet";
import { ChartApp, eventually, resourceFor, useHelm } from "./support/helm";
import { widgetDefinition } from "./support/objects";

const bed = useHelm();
const member = clientOf(1);

async function helmPhase(app: ChartApp) {
  return (await app.generated(descriptions)).find(({ spec }) => spec.deployer === "Helm")?.status
    ?.phase;
}

describe.concurrent("each option has its effect on a member", () => {
  test("without createNamespace the install fails, and is tried again until the namespace is there", async () => {
    const app = await bed.deliver({ createNamespace: false });
    await app.released({ phase: "failed", notes: expect.stringContaining("not found") });
    await eventually(() => helmPhase(app), "Failure");
    expect(await member.get(namespaces, { name: app.space })).toBeUndefined();

    await member.create(namespaces, {
      apiVersion: "v1",
      kind: "Namespace",
      metadata: { name: app.space },
    });
    await app.ready();
  });

  test("wait keeps an install pending until its objects are ready, and an uninstall until they are gone", async () => {
    const app = await bed.deliver({ wait: true }, { web: 1, gated: true });
    await eventually(() => app.object("Deployment", "web"), expect.anything());
    await app.released({ phase: "pending-install", version: 1 });
    await eventually(() => helmPhase(app), "Installing");
    // Meanwhile, another release on the same member goes ahead.
    await (await bed.deliver()).ready();
    expect(await app.history()).toEqual({ 1: "pending-install" });
    await app.openGates();
    await app.ready();

    const hold = (finalizers) =>
      member.mergePatch(
        resourceFor("ConfigMap"),
        { namespace: app.space, name: "shop" },
        { metadata: { finalizers } },
      );
    await hold(["test/hold"]);
    await app.delete();
    await eventually(() => app.object("ConfigMap", "shop"), {
      metadata: { deletionTimestamp: expect.any(String) },
    });
    await app.until({ message: expect.stringContaining("uninstalling") });
    await hold(null);
    await app.gone();
  });

  test("without wait a release is deployed at once, but is not Ready before its objects are", async () => {
    const app = await bed.deliver({}, { web: 1, gated: true });
    await app.until({
      health: "Progressing",
      completedReleases: 1,
      message: expect.stringContaining("Deployment"),
    });
    await app.openGates();
    await app.ready();
  });

  test("waitForJob waits for a Job to finish, which wait alone does not", async () => {
    const [patient, hasty] = await Promise.all(
      [true, false].map((waitForJob) => bed.deliver({ wait: true, waitForJob }, { job: true })),
    );
    await eventually(() => patient.object("Job", "job"), { status: { active: 1 } });
    await hasty.released({ phase: "deployed" });
    expect(await patient.history()).toEqual({ 1: "pending-install" });
    await patient.openGates();
    await patient.ready();
  });

  test("timeoutSeconds ends a wait, and the failed install keeps its objects until it is mended", async () => {
    const values = { web: 1, gated: true, extra: true, hook: true };
    const app = await bed.deliver({ wait: true, timeoutSeconds: 1 }, values);
    await app.until({ health: "Failed", message: expect.stringContaining("deadline exceeded") });
    const { metadata } = (await app.object("Deployment", "web"))!;

    await app.setChart({ wait: false });
    await app.setValues({ web: 1 });
    await app.ready();
    expect((await app.object("Deployment", "web"))?.metadata.uid).toBe(metadata.uid);
    await eventually(() => app.object("ConfigMap", "extra"), undefined);
  });

  test("atomic uninstalls a failed install, but not its claim", async () => {
    const app = await bed.deliver({ atomic: true }, { refused: true, claim: true });
    await app.until({ health: "Failed", message: expect.stringContaining("It was uninstalled") });
    await eventually(
      async () => [await app.settings(), Object.keys(await app.history())],
      [undefined, []],
    );
    expect((await app.object("PersistentVolumeClaim", "claim"))?.metadata).not.toHaveProperty(
      "deletionTimestamp",
    );
  });

  test("atomic never uninstalls after a failed upgrade, which is tried again and leaves five revisions", async () => {
    const app = await bed.deliver({ atomic: true });
    await app.ready();
    const { metadata } = (await app.object("ConfigMap", "shop"))!;
    for (const message of ["a", "b", "c"]) {
      await app.setValues({ refused: true, message });
      await eventually(() => app.settings(), { message });
    }
    await eventually(() => app.history(), { 1: "deployed", 6: "failed" });
    await app.setValues({});
    await app.ready();
    expect(Object.keys(await app.history())).toHaveLength(5);
    expect(await app.object("ConfigMap", "shop")).toMatchObject({
      metadata: { uid: metadata.uid },
      data: { message: "hello" },
    });
  });

  test("upgradeAtomic rolls a failed upgrade back, and says that it failed", async () => {
    const app = await bed.deliver({ upgradeAtomic: true }, { message: "old" });
    await app.ready();
    await app.setValues({ message: "new", refused: true, claim: true });
    await app.released({
      phase: "failed",
      notes: expect.stringContaining("rolled back to revision 1"),
    });
    await eventually(() => app.settings(), { message: "old" });
    expect((await app.object("PersistentVolumeClaim", "claim"))?.metadata).not.toHaveProperty(
      "deletionTimestamp",
    );
    await app.remove();
    expect(await app.settings()).toBeUndefined();
  });

  test("replace installs over a deleted release that is still in the history", async () => {
    const release = await ChartApp.create();
    await release.helm(["install", "shop", "CHART", "--create-namespace"]);
    await release.helm(["uninstall", "shop", "--keep-history"]);
    const app = await bed.deliver({}, {}, { release });
    await app.until({ health: "Failed", message: expect.stringContaining("Set replace") });
    await app.setChart({ replace: true });
    await app.released({ phase: "deployed", version: 2 });
    expect(await app.settings()).toMatchObject({ version: "1.0.0" });
  });

  test("force replaces objects, and so drops what others added", async () => {
    const app = await bed.deliver();
    await app.ready();
    await member.mergePatch(
      resourceFor("ConfigMap"),
      { namespace: app.space, name: "shop" },
      { data: { added: "x" } },
    );
    await app.setChart({ version: "2.0.0" });
    await app.released({ phase: "deployed", version: 2 });
    expect(await app.settings()).toEqual({ version: "2.0.0", message: "hello", added: "x" });
    await app.setChart({ version: "1.0.0", force: true });
    await app.released({ phase: "deployed", version: 3 });
    expect(await app.settings()).toEqual({ version: "1.0.0", message: "hello" });
  });

  test("disableHooks runs no hooks", async () => {
    const app = await bed.deliver({}, { hook: true });
    await app.ready();
    expect(await app.object("ConfigMap", "hook-1")).toBeDefined();
    await app.setChart({ version: "2.0.0", disableHooks: true });
    await app.released({ phase: "deployed", version: 2 });
    await app.remove();
    expect(await app.object("ConfigMap", "hook-2")).toBeUndefined();
  });

  test("skipCRDs installs no CRDs, and only replaceCRDs changes one that exists", async () => {
    const [chart, crd] = [uniqueName("widgets"), widgetDefinition(uniqueName("helm"))];
    for (const version of ["1.0.0", "2.0.0"]) {
      const text = JSON.stringify({ ...crd, metadata: { ...crd.metadata, labels: { version } } });
      bed.charts.publish(chart, version, {
        "charts/inner/Chart.yaml": "{ apiVersion: v2, name: inner, version: 1.0.0 }",
        "charts/inner/crds/widgets.yaml": text,
      });
    }
    const installed = async () =>
      (await member.get(customResourceDefinitions, crd.metadata))?.metadata.labels?.version;

    await (await bed.deliver({ chart, skipCRDs: true, replaceCRDs: true })).ready();
    expect(await installed()).toBeUndefined();
    const first = await bed.deliver({ chart });
    await first.ready();
    expect(await installed()).toBe("1.0.0");
    await (await bed.deliver({ chart, version: "2.0.0" })).ready();
    expect(await installed()).toBe("1.0.0");

    await first.setChart({ version: "2.0.0", replaceCRDs: true });
    await first.released({ phase: "deployed", version: 2 });
    expect(await installed()).toBe("2.0.0");
    await member.delete(customResourceDefinitions, crd.metadata);
  });
});
