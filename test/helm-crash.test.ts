import { existsSync } from "node:fs";
import { readlink } from "node:fs/promises";
import { expect, test, vi } from "vitest";
import { editRevision } from "@/lib/kube/helm/storage";
import { secrets } from "@/lib/model/core-resources";
import {
  appliedManifestWorks,
  descriptions,
  helmCharts,
  helmReleases,
} from "@/lib/model/resources";
import { berth } from "./support/cli";
import { clientOf } from "./support/clusters";
import { fleet } from "./support/fleet";
import { type ChartApp, eventually, helmsOf, resourceFor, useHelm } from "./support/helm";

const bed = useHelm();
const member = clientOf(1);

async function leaveAs(app: ChartApp, status: string, since: string) {
  const secret = await member.get(secrets, {
    namespace: app.space,
    name: "sh.helm.release.v1.shop.v1",
  });
  secret.metadata.labels.modifiedAt = "0";
  await editRevision(member, secret, (revision) => ({
    ...revision,
    info: { ...revision.info, status, last_deployed: since },
  }));
}

test("releases that a killed server left pending recover by themselves, and its helm dies with it", async ({
  onTestFinished,
}) => {
  const [upgrading, uninstalling] = await Promise.all([
    bed.deliver({ wait: true }, { web: 1 }),
    bed.deliver({ wait: true }),
  ]);
  await Promise.all([upgrading.ready(), uninstalling.ready()]);
  const { uid } = (await upgrading.object("Deployment", "web")).metadata;
  const hold = (finalizers) =>
    member.mergePatch(
      resourceFor("ConfigMap"),
      { namespace: uninstalling.space, name: "shop" },
      { metadata: { finalizers } },
    );
  await hold(["test/hold"]);
  await bed.controllers.stop();

  const server = berth(["serve", "--kubeconfig", fleet.kubeconfig, "--port", "0"]);
  onTestFinished(() => void server.kill("SIGKILL"));
  await upgrading.setValues({ web: 2, gated: true });
  const installing = await bed.deliver({ wait: true }, { web: 1, gated: true, hook: true });
  await uninstalling.delete();
  await eventually(() => upgrading.history(), { 2: "pending-upgrade" });
  await eventually(() => installing.history(), { 1: "pending-install" });
  await eventually(() => uninstalling.history(), { 1: "uninstalling" });

  const helms = await helmsOf(server.pid);
  const folders = await Promise.all(helms.map((pid) => readlink(`/proc/${pid}/cwd`)));
  expect(helms).toHaveLength(3);
  server.kill("SIGKILL");
  await server;
  await vi.waitUntil(
    () => ![...folders, ...helms.map((pid) => `/proc/${pid}/cwd`)].some(existsSync),
  );
  expect(await upgrading.history()).toEqual({ 1: "deployed", 2: "pending-upgrade" });

  await hold(null);
  await bed.controllers.start();
  await Promise.all([upgrading.openGates(), installing.openGates()]);
  await Promise.all([upgrading.ready(), installing.ready(), uninstalling.gone()]);
  expect(await upgrading.history()).toEqual({ 1: "superseded", 2: "failed", 3: "deployed" });
  expect((await upgrading.object("Deployment", "web")).metadata.uid).toBe(uid);
  expect(await installing.history()).toEqual({ 1: "failed", 2: "deployed" });
  expect(await uninstalling.history()).toEqual({});
});

test("a restart writes nothing, missing hub objects uninstall nothing, and another's run of helm gets its time", async () => {
  const apps = await Promise.all([
    bed.deliver({ version: "" }),
    bed.deliver(),
    bed.deliver(),
    bed.deliver(),
  ]);
  const [settled, orphaned, abandoned, busy] = apps;
  await Promise.all(apps.map((app) => app.ready()));
  const inventoriesOf = async (...some: ChartApp[]) =>
    (await member.list(appliedManifestWorks)).items.filter((each) =>
      some.some(({ space }) => JSON.stringify(each).includes(space)),
    );
  // A release can be ready just before its helm has ended, which is then noted too.
  await expect
    .poll(async () => JSON.stringify(await inventoriesOf(...apps)))
    .not.toContain('"running":true');
  const versions = async () => {
    const inventories = await inventoriesOf(settled);
    const objects = [
      await fleet.hub.get(helmCharts, settled.chart.metadata),
      await settled.object("ConfigMap", "shop"),
    ];
    return [...objects, ...inventories, ...(await settled.generated(helmReleases))].map(
      ({ metadata }) => metadata.resourceVersion,
    );
  };
  const before = await versions();

  await bed.controllers.stop();
  for (const kind of [descriptions, helmReleases])
    for (const { metadata } of await orphaned.generated(kind))
      await fleet.hub.delete(kind, metadata);
  await leaveAs(abandoned, "pending-rollback", "2020-01-01T00:00:00Z");
  await leaveAs(busy, "pending-upgrade", new Date().toISOString());
  await bed.controllers.start();

  await abandoned.released({ phase: "deployed", version: 2 });
  await orphaned.released({ phase: "deployed", version: 1 });
  await busy.until({ message: expect.stringContaining("Somebody else's run of helm") });
  expect(await busy.history()).toEqual({ 1: "pending-upgrade" });
  await leaveAs(busy, "deployed", new Date().toISOString());
  expect(await versions()).toEqual(before);
  expect(await settled.history()).toEqual({ 1: "deployed" });
});
