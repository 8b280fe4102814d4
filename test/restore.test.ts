import { mkdtemp, readFile, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { listActivity as listContract } from "@/lib/contract/activity";
import { readBackup } from "@/lib/model/backup";
import { dig, keyOf } from "@/lib/model/object";
import {
  activityRecords,
  approvals,
  hubs,
  subscriptionRevisions,
  subscriptions,
} from "@/lib/model/resources";
import { connect } from "@/lib/sandbox/access";
import { startSandbox } from "@/lib/sandbox/sandbox";
import { listActivity } from "@/lib/service/activity";
import { commitChange, previewChange } from "@/lib/service/changes";
import { exportWritten } from "@/lib/service/export";
import { needsRestore, restoreHub } from "@/lib/service/restore";
import { App, fieldOnMembers, replicasOf } from "./support/app";
import { change, overrideOf, subscription } from "./support/changes";
import { berth } from "./support/cli";
import { MEMBERS, proxyMember, setTaints } from "./support/clusters";
import { Controllers, useControllers } from "./support/controllers";
import { fleet, helm, uniqueName } from "./support/fleet";
import { configMap, deployment, namespace, secret } from "./support/objects";
import { startProxy } from "./support/proxy";
import { useService } from "./support/service";

const controllers = useControllers({ activityEntries: 1000 });
const service = useService(controllers);

test("a lost hub is rebuilt from an export, and no workload is written", async () => {
  const dir = await mkdtemp(join(tmpdir(), "berth-restore-"));
  const spare = await startSandbox({ dir, members: 0 });
  const [hub, successor] = [connect(spare.hub), new Controllers({ activityEntries: 1000 })];
  onTestFinished(async () => {
    await Promise.all([successor.stop(), hub.close()]);
    await spare.stop();
    await rm(dir, { recursive: true });
  });
  const proxies = [];
  for (const member of MEMBERS) proxies.push(await proxyMember(member));

  // None of this could be worked out again from what users wrote: the placement, and what is released.
  const app = await App.create();
  const [web, settings] = [deployment(app.space, "web", 4), configMap(app.space, "settings")];
  const feeds = [
    namespace(app.space),
    web,
    settings,
    secret(app.space, "login", { stringData: { password: "hunter2" } }),
  ];
  const dynamic = { schedulingStrategy: "Dividing", dividingScheduling: { type: "Dynamic" } };
  await setTaints(2, { key: "full", effect: "NoSchedule" });
  await service.apply(...feeds, subscription(app.space, "app", feeds, dynamic));
  await app.ready();
  await setTaints(2);
  await app.ready({ desiredReleases: 3 });
  const name = uniqueName();
  const later = (from: string) =>
    overrideOf(name, settings, { data: { from } }, { overridePolicy: "ApplyLater" });
  const values = () => fieldOnMembers(settings, "data", "from");
  await service.apply(later("approved"));
  await expect.poll(() => service.inbox(name)).toHaveLength(1);
  await service.approve(later("approved"));
  await expect.poll(values).toEqual(Array(3).fill("approved"));
  await service.apply(later("waiting"));
  await expect.poll(() => service.inbox(name)).toHaveLength(1);
  const { bindingClusters, replicas, revision } = await app.ready();
  const counts = await replicasOf(web);
  expect(counts[1]).toBe(0);

  const story = async (context) =>
    (await listActivity(context, listContract.input.parse({ q: name }))).items.map(
      ({ user, action, detail }) => [user, action, detail],
    );
  await expect.poll(() => story(service.as())).toHaveLength(3);
  const logged = await story(service.as());

  const written = exportWritten(service.as()).filter((text) => text.includes(app.space));
  expect(written.join("")).not.toContain("hunter2");
  const { hub: writes } = await previewChange(service.as(), change(written));
  expect(writes.items.map(({ action }) => action)).toEqual(Array(6).fill("Unchanged"));

  const file = join(dir, "backup.yaml");
  expect(await berth(["export", "--kubeconfig", fleet.kubeconfig, "--to", file])).toMatchObject({
    exitCode: 0,
  });
  expect((await stat(file)).mode & 0o777).toBe(0o600);
  const text = await readFile(file, "utf8");
  expect(() => readBackup({ name: file, text: text.slice(0, text.lastIndexOf("---")) })).toThrow(
    /not whole/,
  );
  const backup = readBackup({ name: file, text });
  expect(await needsRestore(fleet.hub, backup)).toBe(false);
  await controllers.stop();
  for (const { requests } of proxies) requests.length = 0;

  // The new hub's controllers run all along, and the first try breaks off with half a hub written.
  await successor.start({ hub: spare.hub });
  const flaky = await startProxy(spare.hub);
  const broken = connect(flaky.access);
  flaky.fail(({ method, path }) =>
    method === "PATCH" && path.includes("/overriderevisions/") ? 500 : undefined,
  );
  await expect(restoreHub(broken, backup)).rejects.toThrow(/OverrideRevision.*500/);
  await Promise.all([broken.close(), flaky.close()]);
  expect(successor.view.fresh).toBe(false);
  // As if the controllers had logged something just before they saw that a restore had begun.
  const [{ apiVersion, kind, metadata, spec }] = (await fleet.hub.list(activityRecords)).items;
  const place = { namespace: metadata.namespace, name: metadata.name };
  const stray = { ...spec, entries: [{ ...spec.entries[0], detail: "Not in the backup." }] };
  await hub.delete(activityRecords, place);
  await hub.create(activityRecords, { apiVersion, kind, metadata: place, spec: stray });
  const restored = await berth(["apply", "--kubeconfig", spare.kubeconfig, "-f", file]);
  expect(restored.exitCode, restored.stderr).toBe(0);

  const context = { fleet: successor.view, helm, caller: { name: "admin", hub } };
  await expect.poll(() => successor.view.fresh).toBe(true);
  const canary = configMap("default", uniqueName("canary"));
  const probe = [canary, subscription(app.space, "canary", [canary])];
  await commitChange(context, change(probe));
  const statusOf = async (name: string) =>
    (await hub.get(subscriptions, { namespace: app.space, name }))?.status;
  await expect
    .poll(() => statusOf("canary"))
    .toMatchObject({ health: "Ready", completedReleases: 3 });
  await commitChange(context, change(probe, "delete"));
  await expect.poll(() => statusOf("canary")).toBeUndefined();

  const touched = proxies
    .flatMap(({ requests }) => requests)
    .filter(
      ({ method, path }) =>
        method !== "GET" && path.includes(app.space) && !path.includes("canary"),
    );
  expect(touched).toEqual([]);
  expect(await statusOf("app")).toMatchObject({
    health: "Ready",
    bindingClusters,
    replicas,
    revision,
  });
  expect([await replicasOf(web), await values()]).toEqual([counts, Array(3).fill("approved")]);
  const facts = async (client) => [
    dig(await client.get(hubs, { name: "hub" }), "spec"),
    ...(await Promise.all(
      [approvals, subscriptionRevisions].map(async (kind) =>
        (await client.list(kind)).items.map(({ metadata, spec }) => [keyOf(metadata), spec]),
      ),
    )),
  ];
  expect(await facts(hub)).toEqual(await facts(fleet.hub));
  await expect
    .poll(() => story(context))
    .toEqual([["admin", "Applied", "Restored from a backup."], ...logged]);

  await commitChange(context, change([deployment(app.space, "web", 5)]));
  await expect.poll(async () => (await replicasOf(web)).reduce((a, b) => a + b)).toBe(5);
  await expect(needsRestore(hub, backup)).rejects.toThrow(/has changed since/);
  await successor.stop();
  await controllers.start();
});
