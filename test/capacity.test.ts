import { afterEach, expect, test } from "vitest";
import { nodes, pods } from "@/lib/model/core-resources";
import { feedKey, feedOf } from "@/lib/model/feed";
import { clusterInventories, subscriptions } from "@/lib/model/resources";
import { commitChange, previewChange } from "@/lib/service/changes";
import { explainPlacement } from "@/lib/service/placement";
import { whatIf } from "@/lib/service/what-if";
import { App, replicasOf, store } from "./support/app";
import { change, subscription } from "./support/changes";
import { clientOf, clusterKey, type Member, nameOf, on } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { fleet } from "./support/fleet";
import { deployment, namespace } from "./support/objects";
import { dynamic, spread } from "./support/placing";

const controllers = useControllers();

const explain = (app: App) =>
  explainPlacement(controllers.asAdmin(), { ...app.at, page: 1, size: 50, q: "" });

const added: [Member, string][] = [];
afterEach(() =>
  Promise.all(added.splice(0).map(([member, name]) => clientOf(member).delete(nodes, { name }))),
);

/** Adds a node to the pool of one test, and waits until the hub knows it as ready. */
async function addNode(member: Member, pool: string, cpu: string, spec: object = {}) {
  const name = `${pool}-${added.length}`;
  added.push([member, name]);
  const metadata = { name, labels: { pool, "kubernetes.io/hostname": name } };
  await clientOf(member).create(nodes, {
    apiVersion: "v1",
    kind: "Node",
    metadata,
    spec,
    status: { capacity: { cpu } },
  });
  const reported = () =>
    controllers.view.state.inventories
      .get(clusterKey(member))
      ?.spec.nodes.find((node) => node.name === name);
  await expect
    .poll(reported)
    .toSatisfy(
      (node) =>
        node?.ready === "True" && !node.taints?.some(({ key }) => key.endsWith("not-ready")),
    );
  return name;
}

function pooled(pool: string, name: string, replicas: number, cpu: string, pod: object = {}) {
  const containers = [{ name, image: "web:1", resources: { requests: { cpu } } }];
  return deployment(pool, name, replicas, { nodeSelector: { pool }, containers, ...pod });
}

/** Creates a pod, and resolves to the real scheduler's verdict on it. */
async function schedules(member: Member, { metadata, spec }, fields: object = {}, labels?: object) {
  const at = {
    namespace: metadata.namespace,
    name: `probe-${Math.random().toString(36).slice(2)}`,
  };
  await clientOf(member).create(pods, {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { ...at, labels },
    spec: { ...spec.template.spec, ...fields },
  });
  const verdict = async () =>
    (await clientOf(member).get(pods, at)).status.conditions?.find(
      ({ type }) => type === "PodScheduled",
    )?.status;
  await expect.poll(verdict).toBeDefined();
  return { bound: (await verdict()) === "True", remove: () => clientOf(member).delete(pods, at) };
}

test("what Berth says fits is what the scheduler binds, on fragmented, tainted and cordoned nodes", async () => {
  const app = await App.create();
  const pool = app.space;
  const busy = await addNode(1, pool, "4");
  await Promise.all([
    addNode(1, pool, "1400m"),
    addNode(1, pool, "1400m"),
    addNode(1, pool, "8", { taints: [{ key: "reserved", effect: "NoSchedule" }] }),
    addNode(1, pool, "8", { unschedulable: true }),
    addNode(2, pool, "3", { taints: [{ key: "spot", effect: "NoSchedule" }] }),
    addNode(2, pool, "2900m"),
  ]);
  const stranger = pooled(pool, "stranger", 1, "2");
  const neighbour = await schedules(
    1,
    { ...stranger, metadata: { namespace: "default" } },
    { nodeName: busy },
  );
  const requested = async () =>
    (
      await fleet.hub.get(clusterInventories, { namespace: nameOf(1), name: nameOf(1) })
    ).spec.nodes.find(({ name }) => name === busy).requested.cpu;
  await expect.poll(requested).toBe("2");

  const initContainers = [
    { name: "init", image: "init:1", resources: { requests: { cpu: "1500m" } } },
  ];
  const web = pooled(pool, "web", 9, "1", {
    initContainers,
    tolerations: [{ key: "spot", operator: "Exists" }],
  });
  await app.deliver([web], dynamic());
  const key = feedKey(feedOf(web));
  await app.until({
    reason: "Unplaced",
    unplaced: { [key]: 5 },
    replicas: { [key]: [1, 3, 0] },
    clusters: { Ready: 3 },
  });

  // Every replica that was placed is ready, and the scheduler has room for no more.
  for (const member of [1, 2, 3] as const) {
    const probe = await schedules(member, web);
    expect(probe.bound).toBe(false);
    await probe.remove();
  }
  expect(
    explain(app).verdicts.items.find(({ name }) => name === "member-1").workloads[0].message,
  ).toMatch(/No node fits another replica, by cpu: one needs 1500m, .* is 1400m\. .*1 is cordoned/);

  await neighbour.remove();
  await app.until({ unplaced: { [key]: 4 } });
  await addNode(3, pool, "6");
  await app.ready({ replicas: { [key]: [2, 3, 4] } });
  expect(await replicasOf(web)).toEqual([2, 3, 4]);
});

test("Subscriptions that are applied together get the room that their preview showed, and no room twice", async () => {
  const low = await App.create();
  const pool = low.space;
  const high = new App(pool, "high");
  await Promise.all([addNode(1, pool, "4"), addNode(2, pool, "2")]);
  const [api, web] = ["api", "web"].map((name) => pooled(pool, name, 4, "1"));
  const apps = [
    subscription(pool, "app", [namespace(pool), api], dynamic()),
    subscription(pool, "high", [namespace(pool), web], { ...dynamic(), priority: 1 }),
  ];

  const { preview } = await commitChange(
    controllers.asAdmin(),
    change([namespace(pool), api, web, ...apps]),
  );
  await Promise.all([high.ready(), low.until({ reason: "Unplaced", clusters: { Ready: 3 } })]);
  const shown = (name) =>
    preview.impact.subscriptions.items
      .find((each) => each.name === name)
      .clusters.items.map(({ replicas }) => replicas[0].after);
  expect([shown("high"), shown("app")]).toEqual([
    [3, 1, 0],
    [1, 1, 0],
  ]);
  expect([await replicasOf(web), await replicasOf(api)]).toEqual([shown("high"), shown("app")]);

  await high.remove();
  await low.ready();
  await commitChange(controllers.asAdmin(), change([namespace(pool), api, web, ...apps], "delete"));
  await low.gone();
});

test("new room takes replicas only in a rebalance, which does what its preview showed", async () => {
  const app = await App.create();
  const web = pooled(app.space, "web", 4, "1");
  await addNode(1, app.space, "4");
  await app.deliver([web], dynamic());
  await app.ready();
  await addNode(2, app.space, "12");
  await store({ ...web, metadata: { ...web.metadata, labels: { edited: "yes" } } });
  await app.ready({ revision: 2 });
  expect(await replicasOf(web)).toEqual([4, 0, 0]);
  expect(explain(app).verdicts.items.find(({ name }) => name === "member-2")).toMatchObject({
    outcome: "Idle",
    summary: expect.stringMatching(/room for 12.*rebalance/),
  });

  const rebalance = { ...change([], "rebalance"), objects: [feedOf(await app.get())] };
  const { id, impact } = await previewChange(controllers.asAdmin(), rebalance);
  expect(impact.subscriptions.items[0].clusters.items).toMatchObject([
    { replicas: [{ before: 4, after: 1 }] },
    { replicas: [{ before: 0, after: 3 }] },
    { change: "Unchanged" },
  ]);
  await commitChange(controllers.asAdmin(), { ...rebalance, previewId: id });
  await app.ready({ rebalanced: 1 });
  expect(await replicasOf(web)).toEqual([1, 3, 0]);
});

test("what-if shows what would move and what would not fit, and writes nothing", async () => {
  const app = await App.create();
  const web = pooled(app.space, "web", 6, "1");
  await Promise.all([addNode(1, app.space, "4"), addNode(2, app.space, "4")]);
  await app.deliver([web], {
    ...dynamic({ topologySpreadConstraints: [spread("topology.kubernetes.io/region")] }),
    subscribers: [{ clusterAffinity: { matchLabels: { env: "prod" } } }],
  });
  await app.ready();
  const before = await app.get();
  const suppose = (...suppositions) => {
    const { impact, shortfalls } = whatIf(controllers.asAdmin(), { suppositions });
    const clusters =
      impact.subscriptions.items.find(({ namespace }) => namespace === app.space)?.clusters.items ??
      [];
    return [
      Object.fromEntries(clusters.map(({ name, replicas }) => [name, replicas[0].after])),
      ...shortfalls.items.map(({ problem }) => problem.message),
    ];
  };
  const short = (count: number) => expect.stringMatching(`^${count} of the .* cpu ran out`);
  const twin = { type: "add", like: "member-1", name: "twin" };

  expect(suppose({ type: "remove", clusters: "topology.kubernetes.io/region=eu-west" })).toEqual([
    { "member-1": undefined, "member-2": 4 },
    short(2),
  ]);
  expect(
    suppose(
      { type: "taint", clusters: "member-2", taint: { key: "drain", effect: "NoExecute" } },
      twin,
    ),
  ).toEqual([{ "member-1": 4, "member-2": undefined, twin: 2 }]);
  expect(suppose({ type: "label", clusters: "member-1", key: "env", value: "old" })).toEqual([
    { "member-1": undefined, "member-2": 4 },
    short(2),
  ]);
  expect(suppose(twin)).toEqual([{ "member-1": 3, "member-2": 3, twin: 0 }]);
  expect(suppose(twin, { type: "rebalance" })).toEqual([{ "member-1": 2, "member-2": 3, twin: 1 }]);
  expect(suppose({ type: "scale", feed: feedOf(web), replicas: 11 })).toEqual([
    { "member-1": 4, "member-2": 4 },
    short(3),
  ]);
  expect(suppose({ type: "label", clusters: "member-1", key: "colour", value: "red" })).toEqual([
    {},
  ]);
  expect(() => suppose({ type: "remove", clusters: "nope" })).toThrow("No cluster is named nope.");
  expect((await app.get()).metadata.resourceVersion).toBe(before.metadata.resourceVersion);
  expect(explain(app)).toMatchObject({
    funnel: [
      { remaining: 3 },
      { step: "Match a subscriber", dropped: 1 },
      {},
      {},
      { remaining: 2 },
    ],
    splits: [
      {
        skew: 0,
        constraint: { met: true },
        domains: {
          items: [
            { value: "eu-west", replicas: 3 },
            { value: "us-east", replicas: 3 },
          ],
        },
      },
    ],
  });
});

test("a Subscription that names another scheduler is delivered from the binding that it writes", async () => {
  const app = await App.create();
  const web = deployment(app.space, "web", 5);
  await app.deliver([web], {
    schedulerName: "mine",
    schedulingStrategy: "Dividing",
    subscribers: [on(1)],
  });
  expect((await app.until({ reason: "AwaitingScheduler" })).bindingClusters).toBeUndefined();

  const bind = async (members: Member[], counts: number[]) => {
    const status = {
      bindingClusters: members.map(clusterKey),
      replicas: { [feedKey(feedOf(web))]: counts },
    };
    await fleet.hub.mergePatch(subscriptions, app.at, { status }, { subresource: "status" });
    return status;
  };
  await app.ready({ ...(await bind([3, 2], [4, 1])), completedReleases: 2 });
  expect(await replicasOf(web)).toEqual([undefined, 1, 4]);
  await bind([1], [5]);
  await expect.poll(() => replicasOf(web)).toEqual([5, undefined, undefined]);
});

test("replicas that keep apart get one node each, also when they are scaled up", async () => {
  const app = await App.create();
  await Promise.all(["2", "2", "8"].map((cpu) => addNode(1, app.space, cpu)));
  const term = {
    topologyKey: "kubernetes.io/hostname",
    labelSelector: { matchLabels: { app: "web" } },
  };
  const affinity = { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } };
  const web = (replicas: number) => pooled(app.space, "web", replicas, "1500m", { affinity });
  await app.deliver([web(2)], { ...dynamic(), subscribers: [on(1)] });
  await app.ready();
  const occupied = () =>
    controllers.view.state.inventories.get(clusterKey(1)).spec.nodes.filter(({ apart }) => apart);
  await expect.poll(occupied).toHaveLength(2);

  await store(web(5));
  await app.until({ unplaced: { [feedKey(feedOf(web(5)))]: 2 }, clusters: { Ready: 1 } });
  expect((await schedules(1, web(5), {}, { app: "web" })).bound).toBe(false);
});
