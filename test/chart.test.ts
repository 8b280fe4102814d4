import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { LEADER, leases } from "@/lib/kube/lease";
import { dig } from "@/lib/model/object";
import { rolloutPolicies } from "@/lib/model/resources";
import { App, fieldOnMembers, resourceOf, store, uidsOf, write } from "./support/app";
import { CHART, installChart } from "./support/chart";
import { clientOf, on } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { fleet, uniqueName } from "./support/fleet";
import { configMap, deployment, podRule, secret } from "./support/objects";
import { inventoryOn } from "./support/pod-rules";
import { switchToPull } from "./support/pull";
import { Work } from "./support/work";

const controllers = useControllers();

test("with only the chart's accounts, two servers and an agent see a rollout through the leader's death", async () => {
  const member = fleet.access.members[2];
  const pull = await switchToPull({ hub: fleet.access.hub, member });
  let closing;
  const endPull = () => (closing ??= pull.close());
  onTestFinished(endPull);
  const [server, agent] = await Promise.all([
    installChart(fleet.access.hub, "server", []),
    installChart(member, "agent", [
      "server.enabled=false",
      "agent.enabled=true",
      "agent.deliveryRole=edit",
    ]),
  ]);
  await controllers.stop();
  await fleet.hub.delete(leases, LEADER);
  const replica = (name: string) =>
    server.start(["--kubeconfig", server.kubeconfig, "--port=0", "--lease-seconds=4"], {
      BERTH_REPLICA: name,
    });
  const first = await replica("first");
  await first.output.until(/This process runs the controllers/);
  const [second, puller] = await Promise.all([
    replica("second"),
    agent.start([
      "--kubeconfig",
      pull.files.hub,
      "--member-kubeconfig",
      agent.kubeconfig,
      "--heartbeat=2",
    ]),
  ]);
  for (const each of [first, second, puller]) await expect.poll(each.probes).toEqual([200, 200]);
  await pull.untilServedBy("Pull");
  expect(await first.metrics()).toContain("berth_leader 1");
  expect(await second.metrics()).toContain("berth_leader 0");

  for (const each of [first, second]) {
    const [url] = await each.output.until(/http:\/\/127\.0\.0\.1:\d+/);
    const as = (token: string) =>
      fetch(`${url}/api/clusters`, { headers: { authorization: `Bearer ${token}` } });
    expect(await (await as(fleet.access.users.reviewer.token)).json()).toMatchObject({ total: 3 });
    expect((await as("nobody")).status).toBe(401);
  }

  // The role edit makes no namespaces.
  const app = await App.create();
  const name = uniqueName("web");
  const web = (image: string) =>
    deployment("default", name, 1, { containers: [{ name: "web", image }] });
  const feeds = [web("web:1"), secret("default", name, { stringData: { password: "hunter2" } })];
  const images = async () =>
    (await fieldOnMembers(web(""), "spec", "template", "spec", "containers")).map(
      (all) => all?.[0].image,
    );
  await store(...feeds);
  await app.subscribe(feeds);
  await app.ready({ completedReleases: 3 });
  const uids = await uidsOf(web(""));
  const stages = [
    { name: "canary", ...on(1), soak: "1h" },
    { name: "rest", clusterAffinity: {} },
  ];
  const policy = () =>
    write(rolloutPolicies, { metadata: app.at, spec: { subscription: app.at.name, stages } });
  const rollout = async () => dig(await fleet.hub.get(rolloutPolicies, app.at), "status");
  await policy();
  await expect.poll(rollout).toMatchObject({ phase: "Completed", revision: 1 });
  await store(web("web:2"));
  await expect.poll(rollout).toMatchObject({ phase: "Soaking" });
  const { stages: progress } = await rollout();

  first.child.kill("SIGKILL");
  await expect
    .poll(second.metrics)
    .toMatch(/berth_reconcile_seconds_count\{controller="subscriptions",result="done"/);
  expect(await rollout()).toMatchObject({ phase: "Soaking", stages: progress });
  expect(await images()).toEqual(["web:2", "web:1", "web:1"]);
  stages[0].soak = "1s";
  await policy();
  await expect.poll(rollout).toMatchObject({ phase: "Completed", revision: 2 });
  expect(await images()).toEqual(["web:2", "web:2", "web:2"]);

  const work = await new Work(3).deliver([configMap("default", name)]);
  await work.settled();
  const rule = podRule({ name }, { ruled: name }, { nodeSelector: { pool: name } });
  await clientOf(3).create(resourceOf(rule), rule);
  await expect.poll(() => inventoryOn(3)).toMatchObject({ webhook: { reachable: true } });
  await Promise.all([work.remove(), clientOf(3).delete(resourceOf(rule), rule.metadata)]);
  await expect.poll(async () => (await inventoryOn(3))?.webhook).toBeUndefined();

  for (const { child } of [second, puller]) child.kill("SIGTERM");
  for (const { child } of [second, puller]) expect((await child).exitCode).toBe(0);
  expect(await fleet.hub.get(leases, LEADER)).toBeUndefined();
  for (const { output } of [first, second, puller])
    expect(output.text()).not.toMatch(/forbidden|hunter2/i);
  await Promise.all([server.uninstall(), agent.uninstall()]);
  expect(await uidsOf(web(""))).toEqual(uids);
  await endPull();
});

test("the chart's options make objects that a server takes, and an unprotected address is refused", async () => {
  const values = [
    "server.publicUrl=https://berth.example.com",
    "server.ingress.enabled=true",
    "server.tlsSecret=tls",
    "server.oidc.issuer=https://id.example.com,server.oidc.clientId=1234,server.oidc.secret=oidc",
    "server.webhook.url=https://hooks.example.com",
    "agent.enabled=true",
  ];
  const render = (some: string[]) =>
    execa(fleet.programs.helm, [
      "template",
      "berth",
      CHART,
      ...some.flatMap((value) => ["--set", value]),
    ]);
  const flags = [
    "--kubeconfig",
    fleet.kubeconfig,
    "--dry-run=server",
    "--validate=strict",
    "-f",
    "-",
  ];
  const { stdout } = await execa(fleet.programs.kubectl, ["create", ...flags], {
    input: (await render(values)).stdout,
  });
  expect(stdout).toContain("ingress.networking.k8s.io/berth-server");
  await expect(render(values.slice(0, 1))).rejects.toThrow(/needs server.tlsSecret/);
});
