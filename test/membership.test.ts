import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { joining } from "@/lib/contract/membership";
import { storePushAccess } from "@/lib/kube/credentials";
import { tokenKubeconfig } from "@/lib/kube/kubeconfig-text";
import { type PushAccess, pushAccessIn } from "@/lib/kube/push-access";
import { namespaces, pods, secrets } from "@/lib/model/core-resources";
import { PUSH_SECRET } from "@/lib/model/labels";
import { managedClusters, manifestWorks } from "@/lib/model/resources";
import { connect } from "@/lib/sandbox/access";
import { getCluster } from "@/lib/service/clusters";
import { joinCluster, previewJoin } from "@/lib/service/join";
import { leaveCluster, previewLeave, stayCluster } from "@/lib/service/leave";
import { App, holdersOf, live, uidsOf, write } from "./support/app";
import { berth } from "./support/cli";
import { clientOf, clusterOn, MEMBERS, on, rememberCluster, untilHealth } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { createNamespace, fleet, uniqueName } from "./support/fleet";
import { configMap, deployment } from "./support/objects";
import { runAgent } from "./support/pull";
import { failureOf, useService } from "./support/service";

const controllers = useControllers({ heartbeatMs: 1000 });
const { as } = useService(controllers);
const { hub } = fleet;
const at = { namespace: "member-3", name: "member-3" };
const kubeconfig = tokenKubeconfig([fleet.access.members[2]]);
const dir = mkdtempSync(join(tmpdir(), "berth-join-"));

const request = (fields: object) => joining.parse({ name: at.name, kubeconfig, ...fields });
const cli = (...args: string[]) => berth([...args, "--kubeconfig", fleet.kubeconfig]);
const agentWith = (credential: string, member: string) =>
  runAgent([
    "--kubeconfig",
    credential,
    "--member-kubeconfig",
    fleet.kubeconfig,
    "--member-context",
    member,
  ]);
const untilGone = () => expect.poll(() => hub.get(managedClusters, at)).toBeUndefined();
const pushAccess = async () =>
  pushAccessIn((await hub.get(secrets, { ...at, name: PUSH_SECRET })) ?? ({} as never));

async function statusWith(access: PushAccess) {
  const client = connect({ name: "", ca: "", ...access });
  const answer = await client.list(secrets, { namespace: at.namespace }).then(
    () => 200,
    (error) => error.status,
  );
  await client.close();
  return answer;
}

let original: PushAccess;
let restore: () => Promise<void>;
beforeAll(async () => void ([original, restore] = [await pushAccess(), await rememberCluster(3)]));
afterAll(() => rmSync(dir, { recursive: true }));

/** An app on all members, one on member-3 alone, and a ManifestWork there. */
async function settle() {
  const [everywhere, only] = [await App.create(), await App.create()];
  const [shared, web] = [configMap(everywhere.space, "settings"), deployment(only.space, "web", 1)];
  const byWork = configMap("default", uniqueName("work"));
  await everywhere.deliver([shared]);
  await only.deliver([web], { subscribers: [on(3)] });
  const metadata = { namespace: at.namespace, name: byWork.metadata.name };
  await write(manifestWorks, { metadata, spec: { workload: { manifests: [byWork] } } });
  await Promise.all([everywhere.ready({ completedReleases: 3 }), only.ready()]);
  await expect.poll(() => holdersOf(byWork)).toEqual([3]);
  return { everywhere, only, shared, web, byWork, objects: [shared, web, byWork] };
}

test("a join that would mix clusters up, or reach too far, is refused and writes nothing", async () => {
  await expect
    .poll(() => controllers.view.state.inventories.get("member-3/member-3")?.spec.memberUid)
    .toBeDefined();
  const taken = await createNamespace(hub);
  const pull = { mode: "Pull", kubeconfig: undefined };
  const badToken = tokenKubeconfig([{ ...fleet.access.members[2], token: "hunter2" }]);
  const cases = [
    [{ name: "twin" }, "has joined already, as member-3"],
    [{ name: "member-1" }, "has joined already, as member-3"],
    [{ name: "member-1", kubeconfig: tokenKubeconfig([fleet.access.hub]) }, "belongs to another"],
    [{ name: "member-1", ...pull }, "has joined already"],
    [{ name: "kube-system", ...pull }, "system namespace"],
    [{ name: "clusternet-reserved", ...pull }, "system namespace"],
    [{ name: taken, ...pull }, "not a cluster's"],
    [{ name: "../twin" }, "lower-case letters"],
    [{ name: "twin", labels: { "a b": "c" } }, "metadata.labels"],
    [{ name: "twin", kubeconfig: undefined }, "needs a kubeconfig"],
    [{ name: "twin", kubeconfig: kubeconfig.replace("token:", "tokenFile:") }, "may not have"],
    [{ name: "twin", kubeconfig: badToken }, "twin: Unauthorized"],
  ] as const;
  for (const [fields, words] of cases) {
    const { message } = await failureOf(() => joinCluster(as(), request(fields)));
    expect(message).toContain(words);
    expect(message).not.toMatch(new RegExp(`hunter2|${fleet.access.members[2].token}`));
  }
  for (const act of [
    () => joinCluster(as("reviewer"), request({})),
    () => leaveCluster(as("reviewer"), { ...at, workloads: "keep" }),
  ])
    expect(await failureOf(act)).toMatchObject({ code: "Forbidden" });
  const own = join(dir, "config");
  writeFileSync(own, kubeconfig);
  expect((await cli("join", "twin", "--mode", "pull", "--agent-kubeconfig", own)).exitCode).toBe(2);
  expect(readFileSync(own, "utf8")).toBe(kubeconfig);
  const nowhere = join(dir, "no-such-folder", "agent");
  expect(
    (await cli("join", "twin", "--mode", "pull", "--agent-kubeconfig", nowhere)).exitCode,
  ).toBe(2);
  expect(await hub.get(namespaces, { name: "twin" })).toBeUndefined();
  expect((await hub.list(managedClusters)).items).toHaveLength(3);
  expect(await pushAccess()).toEqual(original);
});

test("workloads outlast leaving, joining again and a change of mode, and credentials do not", async () => {
  onTestFinished(restore);
  const { everywhere, only, objects } = await settle();
  const identities = async () => ({
    uids: await Promise.all(objects.map(uidsOf)),
    pods: (await clientOf(3).list(pods, { namespace: only.space })).items.map(
      (pod) => pod.metadata.uid,
    ),
  });
  const before = await identities();

  const left = await cli("leave", "member-3");
  expect(left.stdout).toMatch(/Nothing is deleted on member-3[^]*May remain[^]*Deployment/);
  await everywhere.ready({ desiredReleases: 2 });
  expect(await pushAccess()).toBeUndefined();

  const { impact } = await previewJoin(as(), request({}));
  expect(impact.reach).toMatchObject({ added: 1, removed: 0 });
  const joined = await cli("join", "member-3", "--member-context", "member-3", "--label", "env=x");
  const { uid } = (await clientOf(3).get(namespaces, { name: "kube-system" }))!.metadata;
  expect(joined.stdout).toContain(`Joined member-3 (${uid})`);
  await everywhere.ready({ completedReleases: 3 });
  const access = (await pushAccess())!;
  expect(access.token).not.toBe(fleet.access.members[2].token);
  expect(await statusWith(access)).toBe(200);

  const { metadata } = await clusterOn(3);
  expect(JSON.stringify(await joinCluster(as(), request({})))).not.toContain(access.token);
  expect(await pushAccess()).toEqual(access);
  expect((await clusterOn(3)).metadata).toMatchObject({
    ...metadata,
    resourceVersion: expect.anything(),
    managedFields: expect.anything(),
  });

  const file = join(dir, "agent");
  await cli("join", "member-3", "--mode", "pull", "--again", "--agent-kubeconfig", file);
  expect(statSync(file).mode & 0o077).toBe(0);
  await expect.poll(() => statusWith(access)).toBeOneOf([401, 403]);
  const agent = agentWith(file, "member-3");
  onTestFinished(async () => void (await agent.stop()));
  await expect.poll(async () => (await clusterOn(3)).status?.appPusher).toBe(false);
  await only.ready();

  // As kubectl would.
  await hub.delete(managedClusters, at);
  await everywhere.ready({ desiredReleases: 2 });
  const tokens = { ...at, fieldSelector: "type=kubernetes.io/service-account-token" };
  await expect.poll(async () => (await hub.list(secrets, tokens)).items).toEqual([]);
  expect(await identities()).toEqual(before);
});

test("leaving can remove the workloads, even those with nowhere else to go", async () => {
  onTestFinished(restore);
  const { shared, objects, byWork } = await settle();
  const uids = await uidsOf(shared);
  const { impact, works } = previewLeave(as(), { ...at, workloads: "remove" });
  const changes = impact.subscriptions.items.flatMap((app) => app.changes.items);
  expect(
    changes
      .filter(({ action }) => action === "Delete")
      .map(({ feed }) => feed.name)
      .sort(),
  ).toEqual(["settings", "web"]);
  expect(works.items).toEqual([byWork.metadata.name]);

  expect(await cli("leave", "member-3", "--workloads", "remove")).toMatchObject({ exitCode: 0 });
  await untilGone();
  expect(await Promise.all(objects.map(holdersOf))).toEqual([[1, 2], [], []]);
  expect(await uidsOf(shared)).toEqual([uids[0], uids[1], undefined]);
  expect(await pushAccess()).toBeUndefined();
});

test("a removal says why it waits for a silent cluster, and a detach ends it and touches no other", async () => {
  const { everywhere, shared, web, byWork, objects } = await settle();
  const uids = await Promise.all(objects.map(uidsOf));
  const versions = () =>
    Promise.all(
      MEMBERS.map(async (member) => (await live(member, shared))?.metadata.resourceVersion),
    );
  const untouched = await versions();
  await storePushAccess(hub, at.namespace, { ...original, token: "withdrawn" });
  onTestFinished(restore);
  await untilHealth(3, "False");

  await leaveCluster(as(), { ...at, workloads: "remove" });
  await stayCluster(as(), at);
  expect(getCluster(as(), at).departure).toBeUndefined();
  const waiting = await cli("leave", "member-3", "--workloads", "remove", "--timeout", "0");
  expect(waiting).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("--detach") });
  expect(waiting.stderr).toMatch(/Only its agent can remove[^]*Subscription app-[^]*ManifestWork/);

  const { remaining } = await leaveCluster(as(), { ...at, workloads: "keep" });
  expect(remaining.items.map(({ object }) => object.name)).toEqual(
    expect.arrayContaining([shared, web, byWork].map(({ metadata }) => metadata.name)),
  );
  await untilGone();
  await everywhere.ready({ desiredReleases: 2 });
  await expect.poll(async () => (await hub.list(manifestWorks, at)).items).toEqual([]);
  expect(await Promise.all(objects.map(uidsOf))).toEqual(uids);
  expect(await versions()).toEqual(untouched);
});

test("a member that joined in Pull mode under a second name is given nothing", async () => {
  const name = uniqueName("twin");
  const file = join(dir, name);
  await cli("join", name, "--mode", "pull", "--agent-kubeconfig", file);
  const agent = agentWith(file, "member-2");
  onTestFinished(async () => {
    await agent.stop();
    await hub.delete(managedClusters, { namespace: name, name });
  });
  await expect.poll(() => controllers.view.state.inventories.get(`${name}/${name}`)).toBeDefined();
  const app = await App.create();
  await app.deliver([]);
  await app.ready({ desiredReleases: 3 });
  expect(getCluster(as(), { namespace: name, name })).toMatchObject({
    health: "Failed",
    message: expect.stringContaining("under another name"),
  });
});
