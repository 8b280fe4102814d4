import { execa } from "execa";
import { expect, test, vi } from "vitest";
import {
  exportActivity as exportContract,
  listActivity as listContract,
} from "@/lib/contract/activity";
import { stamp } from "@/lib/engine/authorship";
import { feedOf } from "@/lib/model/feed";
import { ANNOTATION, RESERVED_NAMESPACE } from "@/lib/model/labels";
import { keyOf } from "@/lib/model/object";
import {
  activityRecords,
  approvals,
  managedClusters,
  manifests,
  subscriptionRevisions,
  subscriptions,
} from "@/lib/model/resources";
import { exportActivity, listActivity } from "@/lib/service/activity";
import { commitChange } from "@/lib/service/changes";
import { decide } from "@/lib/service/decisions";
import { setPolicy } from "@/lib/service/session";
import { App, manifestOf, store } from "./support/app";
import { change, overrideOf, subscription } from "./support/changes";
import { proxyHub } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { fleet, uniqueName } from "./support/fleet";
import { configMap, namespace } from "./support/objects";
import { useService } from "./support/service";

const controllers = useControllers({ activityEntries: 1000 });
const service = useService(controllers);

/** The oldest first. */
async function story(q: string, filters = {}) {
  const { items } = await listActivity(service.as(), listContract.input.parse({ q, ...filters }));
  return items.reverse().map(({ user, action, object }) => `${user} ${action} ${object.kind}`);
}

async function deliver() {
  const space = uniqueName();
  const settings = configMap(space, "settings");
  const written = subscription(space, "app", [namespace(space), settings]);
  await service.apply(namespace(space), settings, written);
  const app = new App(space);
  await app.ready();
  return { space, settings, written, app, subject: feedOf(written) };
}

test("the log says who applied, paused, rolled back, approved, rejected and deleted what", async () => {
  const { space, settings, app, subject } = await deliver();
  await service.apply(configMap(space, "settings", { from: "second" }));
  await app.until({ revision: 2 });
  const { items } = await fleet.hub.list(subscriptionRevisions, { namespace: space });
  const first = feedOf(items.find(({ spec }) => spec.sequence === 1));
  await commitChange(service.as(), { ...change([], "rollback"), objects: [first] });
  await app.until({ revision: 3 });
  await service.act("pause", [subject]);
  // Another tool leaves the last user's name on the object.
  const annotations = { [ANNOTATION.paused]: null };
  await fleet.hub.mergePatch(subscriptions, app.at, { metadata: { annotations } });
  await service.act("delete", [subject]);
  await expect
    .poll(() => story(`Subscription ${space}`))
    .toEqual([
      "admin Applied Subscription",
      "admin RolledBack Subscription",
      "admin Paused Subscription",
      "undefined Resumed Subscription",
      "admin Deleted Subscription",
    ]);

  const [good, bad] = ["good", "bad"].map((name) => overrideOf(`${space}-${name}`, settings, {}));
  await service.apply(good, bad);
  await vi.waitFor(() => [good, bad].map(service.latest));
  await service.approve(good);
  const reason = "=1+1, not <b>now</b>";
  const revisions = [service.latest(bad).revision];
  await decide(service.as("reviewer"), { revisions, decision: "Rejected", reason });
  await expect
    .poll(() => story(space, { user: "reviewer" }))
    .toEqual(["reviewer Approved Globalization", "reviewer Rejected Globalization"]);
  expect(await story(space, { to: "2000-01-01" })).toEqual([]);

  const filters = exportContract.input.parse({ q: space, action: "Rejected" });
  expect((await exportActivity(service.as(), filters)).text.split("\n")).toEqual([
    "time,user,action,kind,namespace,name,detail",
    expect.stringContaining(
      `Z,reviewer,Rejected,Globalization,,${space}-bad,"Revision 1. ${reason}"`,
    ),
    "",
  ]);
});

test("what happens while Berth is away is logged when it returns, and nothing twice", async () => {
  const { space, app, settings } = await deliver();
  await expect.poll(() => story(space)).toHaveLength(3);
  await controllers.stop();
  await fleet.hub.mergePatch(subscriptions, app.at, { spec: { priority: 1 } });
  await fleet.hub.delete(manifests, manifestOf(settings));
  await controllers.start();
  await expect
    .poll(async () => (await story(space)).slice(3).sort())
    .toEqual(["undefined Applied Subscription", `undefined Deleted ${settings.kind}`]);

  await controllers.start();
  await service.apply(settings);
  await expect.poll(async () => (await story(space)).slice(5)).toEqual(["admin Applied ConfigMap"]);
});

test("while the hub refuses the log, only so many changes wait, and the last one is never lost", async () => {
  const proxy = await proxyHub();
  await controllers.start({ hub: proxy.access, activityBacklog: 20_000 });
  const space = uniqueName();
  const versions = Array.from({ length: 8 }, (_, n) =>
    configMap(space, "large", { text: `${n}`.repeat(5000) }),
  );
  await store(versions[0]);
  await expect.poll(() => story(space)).toHaveLength(1);

  proxy.fail(({ method, path }) =>
    method === "POST" && path.endsWith("/activityrecords") ? 500 : undefined,
  );
  for (const version of versions.slice(1)) await store(version);
  await fleet.hub.delete(manifests, manifestOf(versions[0]));
  await expect
    .poll(() => controllers.view.state.manifests.get(keyOf(manifestOf(versions[0]))))
    .toBeUndefined();
  proxy.heal();

  // Three of the seven edits had room.
  await expect
    .poll(() => story(`${space}/large`))
    .toEqual([...Array(4).fill("undefined Applied ConfigMap"), "undefined Deleted ConfigMap"]);
});

test("an edit by another tool is not put down to the last user of Berth", async () => {
  const { space, app, written } = await deliver();
  const edit = (patch) => fleet.hub.mergePatch(subscriptions, app.at, patch);
  // As when somebody picks the policy that is in force: only the stamp changes.
  await edit({ metadata: { annotations: stamp("admin", Date.now()) } });
  await edit({ metadata: { annotations: { [ANNOTATION.paused]: "true" } }, spec: { priority: 1 } });
  const subject = `Subscription ${space}`;
  await expect
    .poll(() => story(`${subject} Also paused`))
    .toEqual(["undefined Applied Subscription"]);

  await controllers.stop();
  const { metadata } = await edit({
    ...written,
    metadata: { annotations: stamp("admin", Date.now()) },
  });
  const last = Math.max(...metadata.managedFields.map(({ time }) => Date.parse(time)));
  // The hub notes the time of a write to the second.
  await vi.waitUntil(() => Date.now() >= last + 1000);
  const flags = ["--kubeconfig", fleet.kubeconfig, "--context", "hub", "-n", space];
  await execa(fleet.programs.kubectl, [
    ...flags,
    "annotate",
    "subscription",
    "app",
    `${ANNOTATION.paused}-`,
    "by=hand",
  ]);
  await controllers.start();
  await expect
    .poll(async () => (await story(subject)).slice(2))
    .toEqual(["undefined Resumed Subscription"]);
});

test("a change of policy, and each step of a cluster's maintenance, names its user", async () => {
  const cluster = feedOf({
    ...managedClusters,
    metadata: { namespace: "member-3", name: "member-3" },
  });
  for (const action of ["cordon", "drain", "uncordon"] as const)
    await commitChange(service.as(), { ...change([], action), objects: [cluster] });
  await expect
    .poll(async () => (await story("ManagedCluster member-3")).slice(-3))
    .toEqual(
      ["Cordoned", "Drained", "Uncordoned"].map((action) => `admin ${action} ManagedCluster`),
    );
  for (const policy of ["Required", "OnUpdate"] as const) await setPolicy(service.as(), { policy });
  await expect
    .poll(async () => (await story("approval policy is")).slice(-2))
    .toEqual(Array(2).fill("admin Applied Hub"));
});

test("a burst of long reasons does not outgrow what the hub stores", async () => {
  const name = uniqueName();
  await controllers.stop();
  const spec = {
    revision: name,
    decision: "Rejected",
    approver: "admin",
    reason: "<".repeat(2000),
  };
  const places = Array.from({ length: 150 }, (_, n) => ({
    namespace: RESERVED_NAMESPACE,
    name: `${name}-${n}`,
  }));
  const { apiVersion, kind } = approvals;
  await Promise.all(
    places.map((metadata) => fleet.hub.create(approvals, { apiVersion, kind, metadata, spec })),
  );
  await controllers.start();
  await expect.poll(() => story(name, { size: 200 })).toHaveLength(150);
  await Promise.all(places.map((at) => fleet.hub.delete(approvals, at)));
});

test("the log is bounded, and does not take an old object for a new one", async () => {
  await controllers.start({ activityEntries: 1 });
  const { space } = await deliver();
  const later = uniqueName();
  let count = 0;
  await vi.waitFor(async () => {
    await service.apply(configMap(later, "later", { count: String(count++) }));
    expect(await story(later)).not.toEqual([]);
    expect(await story(space)).toEqual([]);
  });
  await controllers.start({ activityEntries: 1000 });
  await service.apply(configMap(later, "last"));
  await expect.poll(() => story(`${later}/last`)).toHaveLength(1);
  expect(await story(space)).toEqual([]);
});

test("nobody writes in another's name, or rewrites the log", async () => {
  const { app, space } = await deliver();
  const annotations = { [ANNOTATION.changedBy]: "2030-01-01T00:00:00.000Z reviewer" };
  await expect(
    fleet.hub.mergePatch(subscriptions, app.at, { metadata: { annotations } }),
  ).rejects.toThrow("must name the requesting user");

  await expect.poll(() => story(space)).toHaveLength(3);
  const { metadata } = (await fleet.hub.list(activityRecords)).items.at(-1);
  await expect(
    fleet.hub.mergePatch(activityRecords, metadata, { spec: { entries: [] } }),
  ).rejects.toThrow("never changes");
});
