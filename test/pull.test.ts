import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { KubeClient } from "@/lib/kube/client";
import { inClusterConnection } from "@/lib/kube/connection";
import { issueAgentToken } from "@/lib/kube/credentials";
import { tokenKubeconfig } from "@/lib/kube/kubeconfig-text";
import { revokeAgentToken } from "@/lib/kube/revocation";
import { configMaps, namespaces, secrets } from "@/lib/model/core-resources";
import { ANNOTATION, RESERVED_NAMESPACE } from "@/lib/model/labels";
import * as kinds from "@/lib/model/resources";
import { connect } from "@/lib/sandbox/access";
import { getCluster } from "@/lib/service/clusters";
import { listLiveKinds } from "@/lib/service/live";
import { getOverview } from "@/lib/service/overview";
import { getSubscription } from "@/lib/service/subscriptions";
import { App, clearApps, fieldOnMembers, live, store, uidsOf } from "./support/app";
import { serveCharts } from "./support/chart-server";
import { clientOf, clusterOn, on, readinessOf, untilHealth } from "./support/clusters";
import { Controllers } from "./support/controllers";
import { fleet } from "./support/fleet";
import { APP_FILES, ChartApp, helmsOf } from "./support/helm";
import { configMap, deployment, secret } from "./support/objects";
import { listing, type Proxy, startProxy } from "./support/proxy";
import { runAgent, switchToPull } from "./support/pull";
import { useService } from "./support/service";

/* The tests tell one story, in order, of member-3 and one app. */

const controllers = new Controllers({ heartbeatMs: 1000 });
const { as } = useService(controllers);
const at = { namespace: "member-3", name: "member-3" };
let toHub: Proxy;
let toMember: Proxy;
let pull: Awaited<ReturnType<typeof switchToPull>>;
let agent: ReturnType<typeof runAgent>;
let app: App;
let feeds;
let uids;

const allUids = () => Promise.all(feeds.map(uidsOf));
const memberWrites = () => toMember.requests.filter(({ method }) => method !== "GET");

let updates = 0;
/** Proves that the agent at work has got past all that came before. */
async function deliverUpdate() {
  const from = `update-${++updates}`;
  await store(configMap(app.space, "settings", { from }));
  await expect.poll(() => fieldOnMembers(feeds[0], "data", "from")).toContain(from);
  await app.ready();
}

beforeAll(async () => {
  await controllers.start();
  app = await App.create();
  feeds = [
    configMap(app.space, "settings"),
    secret(app.space, "login", { stringData: { password: "hunter2" } }),
    deployment(app.space, "web", 1),
  ];
  await app.deliver(feeds, { subscribers: [on(3)] });
  await app.ready();
  uids = await allUids();

  [toHub, toMember] = await Promise.all(
    [fleet.access.hub, fleet.access.members[2]].map(startProxy),
  );
  pull = await switchToPull({ hub: fleet.access.hub, member: toMember.access, via: toHub.access });
});

afterEach(async ({ task }) => {
  if (task.result?.state === "fail") console.error(agent?.log(), controllers.log.join(""));
  expect(await allUids()).toEqual(uids);
});

afterAll(async () => {
  await pull.close();
  await Promise.all([controllers.stop(), toHub.close(), toMember.close()]);
});

test("an agent starts while the hub is away, and then takes over without writing a workload", async () => {
  toHub.fail(() => "drop");
  agent = await pull.start();
  await expect.poll(agent.log).toContain("Waiting for the hub");
  toHub.heal();
  await pull.untilServedBy("Pull");
  await deliverUpdate();
  const written = memberWrites().filter(({ path }) => !path.includes("appliedmanifestworks"));
  expect(new Set(written.map(({ path }) => path.split("/").at(-1)))).toEqual(new Set(["settings"]));
  expect(await listLiveKinds(as(), at)).toEqual({ outOfReach: expect.stringContaining("Pull") });
});

test("its credential reaches one namespace, and writes only statuses and the inventory", async () => {
  const hub = connect({ ...fleet.access.hub, token: pull.token });
  const [description] = await app.generated(kinds.descriptions, 3);
  const other = { namespace: "member-1", name: "member-1" };
  const status = { subresource: "status", dryRun: true };
  const label = { metadata: { labels: { env: "prod" } } };
  const refused = [
    hub.list(kinds.descriptions),
    hub.list(kinds.descriptions, other),
    hub.list(secrets, other),
    hub.list(secrets, { namespace: RESERVED_NAMESPACE }),
    hub.list(kinds.subscriptions, { namespace: app.space }),
    hub.get(kinds.hubs, { name: "hub" }),
    hub.list(namespaces),
    hub.mergePatch(kinds.managedClusters, at, label),
    hub.mergePatch(kinds.managedClusters, other, { status: {} }, status),
    hub.mergePatch(kinds.clusterInventories, other, label),
    hub.mergePatch(kinds.descriptions, description.metadata, { metadata: { finalizers: ["a/b"] } }),
    hub.delete(kinds.descriptions, description.metadata),
    hub.delete(kinds.managedClusters, at),
    ...[secrets, configMaps, kinds.manifestWorks, kinds.helmReleases, kinds.localizations].map(
      (resource) =>
        hub.create(resource, {
          apiVersion: resource.apiVersion,
          kind: resource.kind,
          metadata: at,
        }),
    ),
  ];
  const answers = await Promise.all(refused.map((call) => call.catch((error) => error.status)));
  expect(answers).toEqual(refused.map(() => 403));

  const forgery = { metadata: { annotations: { [ANNOTATION.hubId]: "other" } } };
  const { metadata } = await hub.mergePatch(kinds.managedClusters, at, forgery, status);
  const { spec } = (await fleet.hub.get(kinds.hubs, { name: "hub" }))!;
  expect(metadata.annotations![ANNOTATION.hubId]).toBe(spec.id);
  await hub.close();
});

test("in a pod, the member is reached with the pod's own account", async () => {
  const { server, token, ca } = fleet.access.members[2];
  const account = dirname(pull.files.member);
  writeFileSync(join(account, "token"), `${token}\n`);
  writeFileSync(join(account, "ca.crt"), ca);
  const { hostname, port } = new URL(server);
  const env = { KUBERNETES_SERVICE_HOST: hostname, KUBERNETES_SERVICE_PORT: port };
  const member = new KubeClient(inClusterConnection(env, account)!);
  expect(await member.whoAmI().finally(() => member.close())).toBe("admin");
});

test("an agent that stops leaves its cluster, apps and totals unknown, with its last word", async () => {
  await pull.stop();
  await untilHealth(3, "Unknown");
  await app.until({ health: "Unknown", clusters: { Unknown: 1 } });
  await controllers.untilSeen(await clusterOn(3));
  await controllers.untilSeen((await app.get())!);
  expect(getCluster(as(), at)).toMatchObject({
    health: "Unknown",
    lastContact: (await clusterOn(3)).status!.lastObservedTime,
  });
  const { matrix } = getSubscription(as(), { ...app.at, page: 1, size: 50 });
  expect(matrix.columns.items).toMatchObject([
    { health: "Unknown", lastContact: expect.any(String) },
  ]);
  expect(getOverview(as(), {})).toMatchObject({
    clusters: { Unknown: 1 },
    subscriptions: { Unknown: 1 },
  });
});

test("an agent that is pointed at another member delivers nothing there", async () => {
  const stray = runAgent([
    ...["--kubeconfig", pull.files.hub, "--member-kubeconfig", fleet.kubeconfig],
    ...["--member-context", "member-2"],
  ]);
  await expect
    .poll(() => readinessOf(3))
    .toMatchObject({ status: "False", message: expect.stringContaining("another cluster") });
  await stray.stop();
  expect(await clientOf(2).get(namespaces, { name: app.space })).toBeUndefined();
});

test("an agent that restarts while the hub fails in any way deletes nothing", async () => {
  toHub.fail(() => "drop");
  agent = await pull.start();
  await expect.poll(agent.log).toContain("did not answer");
  for (const fault of [403, 500]) {
    toHub.fail(listing("descriptions", fault));
    await expect.poll(agent.log).toContain(`answers ${fault}`);
  }
  toHub.heal();
  await deliverUpdate();
  expect(memberWrites().filter(({ method }) => method === "DELETE")).toEqual([]);
});

test("a hub that has lost its Descriptions, or has another ID, deletes nothing", async () => {
  await controllers.stop();
  for (const { metadata } of await app.generated(kinds.descriptions, 3))
    await fleet.hub.delete(kinds.descriptions, metadata);
  // No ID comes last, or the agent could get the new Descriptions while it still has the wrong one.
  for (const id of ["another hub", null]) {
    const patch = { metadata: { annotations: { [ANNOTATION.hubId]: id } } };
    const { status } = await fleet.hub.mergePatch(kinds.managedClusters, at, patch);
    await expect
      .poll(async () => (await clusterOn(3)).status!.lastObservedTime)
      .not.toBe(status!.lastObservedTime);
  }
  await controllers.start();
  await deliverUpdate();
  expect(memberWrites().filter(({ method }) => method === "DELETE")).toEqual([]);
});

test("in Dual mode the agent keeps its turn, and the hub takes over once it is cut off", async () => {
  await pull.setMode("Dual");
  const before = memberWrites().length;
  await deliverUpdate();
  expect(memberWrites().length).toBeGreaterThan(before);
  expect((await clusterOn(3)).status!.appPusher).toBe(false);

  toHub.fail(() => "hang");
  await pull.untilServedBy("Push");
  const cutOff = memberWrites().length;
  await deliverUpdate();
  toHub.heal();
  await expect.poll(agent.log).toContain("Standing by");
  await deliverUpdate();
  expect(memberWrites()).toHaveLength(cutOff);

  await pull.setMode("Pull");
  await pull.untilServedBy("Pull");
});

test("an agent installs a chart with its Secrets, and its helm ends with its turn", async ({
  onTestFinished,
}) => {
  // Helm sends no credential to the proxy, which has no TLS.
  writeFileSync(pull.files.member, tokenKubeconfig([fleet.access.members[2]]));
  agent = await pull.start();
  await deliverUpdate();
  await pull.setMode("Dual");
  const login = { username: "robot", password: "tangerine-Quokka-71" };
  const charts = await serveCharts(login);
  onTestFinished(() => charts.close());
  charts.publish("app", "1.0.0", APP_FILES);
  const release = await ChartApp.create();
  await release.setSecret("pull", login);
  await release.setSecret("values", { "values.yaml": "{ web: 1, gated: true, message: sealed }" });
  await release.setChart(
    { ...charts.http, chart: "app", wait: true, chartPullSecret: { name: "pull" } },
    { "berth.dev/values-from": "values" },
  );
  await release.subscribe([release.chart], { subscribers: [on(3)] });
  await expect.poll(() => release.settings(3)).toMatchObject({ message: "sealed" });
  await expect.poll(() => release.object("Deployment", "web", 3)).toBeDefined();
  expect(await helmsOf(agent.pid)).toHaveLength(1);

  toHub.fail(() => "hang");
  await pull.untilServedBy("Push");
  await expect.poll(() => helmsOf(agent.pid)).toEqual([]);
  await release.openGates(3);
  await release.ready();
  await release.remove();

  toHub.heal();
  await pull.setMode("Pull");
  await pull.untilServedBy("Pull");
});

test("an agent whose credential is revoked says so, and leaves all as it is", async () => {
  await revokeAgentToken(fleet.hub, at.namespace);
  await untilHealth(3, "Unknown");
  agent = await pull.start();
  await expect.poll(agent.log).toMatch(/refuses the credential|is forbidden/);
  expect((await issueAgentToken(fleet.hub, await clusterOn(3))).token).not.toBe(pull.token);
  expect(await live(3, feeds[1])).toMatchObject({ data: { password: btoa("hunter2") } });
  expect((await agent.stop("SIGTERM")).exitCode).toBe(0);
  expect(agent.log()).not.toContain(pull.token);
});

test("back in Push mode, the hub takes over from an agent that has gone", async () => {
  await pull.setMode("Push");
  await pull.untilServedBy("Push");
  await deliverUpdate();
  expect(await allUids()).toEqual(uids);
  await clearApps();
  uids = feeds.map(() => [undefined, undefined, undefined]);
});
