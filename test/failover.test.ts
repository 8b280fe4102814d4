import { expect, onTestFinished, test } from "vitest";
import { Informer } from "@/lib/kube/informer";
import { sum } from "@/lib/model/collections";
import { readPart } from "@/lib/model/description";
import { feedOf } from "@/lib/model/feed";
import { ANNOTATION, TAINT } from "@/lib/model/labels";
import { CONDITION } from "@/lib/model/maintenance";
import { dig, keyOf } from "@/lib/model/object";
import { descriptions, managedClusters } from "@/lib/model/resources";
import { replicasIn } from "@/lib/model/workload";
import { commitChange } from "@/lib/service/changes";
import { getEvacuation } from "@/lib/service/evacuation";
import { rehearse } from "@/lib/service/maintenance";
import { getOverview } from "@/lib/service/overview";
import { App, deliverCanary, live, replicasOf, resourceOf } from "./support/app";
import { change } from "./support/changes";
import { berth } from "./support/cli";
import {
  clientOf,
  clusterKey,
  clusterOn,
  type Member,
  MEMBERS,
  nameOf,
  on,
  proxyMember,
  untilHealth,
} from "./support/clusters";
import { useControllers } from "./support/controllers";
import { fleet } from "./support/fleet";
import { autoscaler, deployment } from "./support/objects";
import { failureOf, useService } from "./support/service";

const controllers = useControllers({ failoverMs: 500, graceMs: 500, floorMs: 2000 });
const { as } = useService(controllers);

const at = (member: Member) => ({ namespace: nameOf(member), name: nameOf(member) });
const divided = { schedulingStrategy: "Dividing" as const };

async function act(action, member: Member) {
  const objects = [feedOf(await clusterOn(member))];
  return commitChange(as(), { ...change([], action), objects });
}

function endAfterwards(member: Member, annotation: string) {
  const patch = { metadata: { annotations: { [annotation]: null } } };
  onTestFinished(async () => void (await fleet.hub.mergePatch(managedClusters, at(member), patch)));
}

async function progressOf(app: App, member: Member) {
  const { apps } = getEvacuation(as(), { ...at(member), page: 1, size: 50, ifDrained: "no" });
  return apps.items.find((row) => keyOf(row) === app.key);
}

async function failoverOf(member: Member) {
  const { status, spec } = await clusterOn(member);
  const reason = status?.conditions?.find(({ type }) => type === CONDITION.failedOver)?.reason;
  return { reason, tainted: spec.taints?.some(({ key }) => key === TAINT.unreachable) ?? false };
}

/** Returns a function that gives the fewest ready replicas so far. The members share one etcd, which orders their writes. */
async function watchReady(workload) {
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const writes: { order: number; member: Member; ready: number }[] = [];
  for (const member of MEMBERS) {
    const { namespace, name } = workload.metadata;

    const cache = new Informer(clientOf(member), resourceOf(workload), { namespace, name });
    cache.onChange((now, before) => {
      // A replica counts as stopped from the moment that it is told to.
      const ready = now ? Math.min(now.spec.replicas, now.status.readyReplicas ?? 0) : 0;
      writes.push({ order: Number((now ?? before).metadata.resourceVersion), member, ready });
    });
    await cache.start(stop.signal);
  }
  const initial = writes.length;
  return () => {
    const ready = new Map();
    const totals = writes
      .toSorted((a, b) => a.order - b.order)
      .map((write) => sum(ready.set(write.member, write.ready).values()));
    return Math.min(...totals.slice(initial - 1));
  };
}

async function run(objectsIn: (space: string) => object[], spec = {}) {
  const app = await App.create();
  const objects = objectsIn(app.space);
  await app.deliver(objects, spec);
  await app.ready();
  return { app, web: objects[0], objects };
}

test("a drain never lets ready replicas fall short, even while their successors crash", async () => {
  const onTwo = { ...divided, subscribers: [on(1, 2)] };
  const containers = [{ name: "web", image: "fragile:1" }];
  const [plain, ownScaler, theirScaler, stateful, replicated] = await Promise.all([
    run((space) => [deployment(space, "web", 10, { containers })], {
      ...divided,
      subscribers: [{ ...on(1), weight: 1 }, on(2)],
    }),
    run(
      (space) => [deployment(space, "web", 2), autoscaler(deployment(space, "web", 2), 2, 9)],
      onTwo,
    ),
    run((space) => [deployment(space, "web", 4)], onTwo),
    run((space) => [{ ...deployment(space, "db", 2), kind: "StatefulSet" }], onTwo),
    run((space) => [deployment(space, "web", 1)]),
  ]);
  const theirs = autoscaler(theirScaler.web, 1, 9);
  await clientOf(2).apply(resourceOf(theirs), theirs);
  const readyOf = (web) =>
    Promise.all(
      [1, 2].map(async (member) => dig(await live(member, web), "status", "readyReplicas")),
    );
  await expect.poll(() => readyOf(ownScaler.web)).toEqual([2, 2]);
  const scalerOn2 = ({ app }) =>
    controllers.view.state.descriptions
      .by("subscription", app.key)
      .map(readPart)
      .find((part) => part.cluster === clusterKey(2))
      .objects.find(({ status }) => status?.autoscaler && status.health === "Ready");
  for (const each of [ownScaler, theirScaler])
    await expect.poll(() => scalerOn2(each)).toBeDefined();
  await ownScaler.app.until({
    health: "Ready",
    aggregatedStatuses: [{}, { feedStatusSummary: { replicaStatus: { readyReplicas: 4 } } }, {}],
  });
  const fewest = await Promise.all(
    [plain, ownScaler, theirScaler].map(({ web }) => watchReady(web)),
  );

  endAfterwards(1, ANNOTATION.maintenance);
  endAfterwards(2, ANNOTATION.crashingImages);
  await rehearse(as(), { ...at(2), crashing: ["fragile:1"] });
  await act("drain", 1);
  await expect
    .poll(() => progressOf(plain.app, 1))
    .toMatchObject({ state: "Blocked", replicas: 10 });
  await controllers.start();
  await deliverCanary(plain.app.space, on(2));
  expect(await replicasOf(plain.web)).toEqual([10, 10, undefined]);

  await rehearse(as(), { ...at(2), crashing: [] });
  const drained = await berth(["drain", nameOf(1), "--summary", "--kubeconfig", fleet.kubeconfig]);
  expect(drained).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("member-1 is drained"),
  });
  expect(
    await Promise.all(
      [plain, ownScaler, theirScaler, stateful, replicated].map(({ web }) => replicasOf(web)),
    ),
  ).toEqual([
    [0, 10, undefined],
    [0, 4, undefined],
    [0, 4, undefined],
    [1, 1, undefined],
    [1, 1, 1],
  ]);
  await expect
    .poll(async () => dig(await live(2, ownScaler.objects[1]), "spec", "minReplicas"))
    .toBe(2);

  await act("uncordon", 1);
  await expect.poll(() => replicasOf(plain.web)).toEqual([10, 0, undefined]);
  expect(fewest.map((each) => each())).toEqual([10, 4, 4]);
});

test("a silent cluster's replicas are added elsewhere, and its own are cut only when it is back", async () => {
  const tolerating = (tolerationSeconds?: number) => ({
    ...divided,
    clusterTolerations: [{ key: TAINT.unreachable, operator: "Exists", tolerationSeconds }],
  });
  const dynamic = {
    ...divided,
    dividingScheduling: { type: "Dynamic", dynamicDividing: { minClusters: 2 } },
    subscribers: [on(1, 2)],
  };
  const [byWeight, brief, forever, replicated, byRoom] = await Promise.all(
    [divided, tolerating(2), tolerating(), {}, dynamic].map((spec) =>
      run((space) => [deployment(space, "web", spec === dynamic ? 2 : 6)], spec),
    ),
  );
  await byRoom.app.edit({ dividingScheduling: { type: "Dynamic" } });
  const toldOn1 = async ({ app }) =>
    sum(replicasIn(readPart((await app.generated(descriptions, 1))[0]).objects).values());
  expect(await failureOf(() => act("failover", 1))).toMatchObject({ code: "BadRequest" });

  const proxy = await proxyMember(1);
  proxy.fail(() => "drop");
  await expect.poll(() => failoverOf(1)).toEqual({ reason: "Unreachable", tainted: true });
  for (const { app, web } of [byWeight, brief]) {
    await expect.poll(() => progressOf(app, 1)).toMatchObject({ state: "Moved" });
    expect(await replicasOf(web)).toEqual([2, 3, 3]);
  }
  await expect.poll(() => progressOf(byRoom.app, 1)).toMatchObject({ state: "Moved" });
  expect(await Promise.all([byWeight, byRoom, replicated].map(toldOn1))).toEqual([2, 1, 6]);
  expect(await replicasOf(forever.web)).toEqual([2, 2, 2]);

  proxy.heal();
  await expect.poll(() => failoverOf(1)).toEqual({ reason: undefined, tainted: false });
  await expect.poll(() => replicasOf(byRoom.web)).toEqual([0, 2, undefined]);
  await expect.poll(() => replicasOf(byWeight.web)).toEqual([2, 2, 2]);
});

test("nothing moves while many clusters are silent, or for the time that Berth was down", async () => {
  const { app, web } = await run((space) => [deployment(space, "web", 3)], divided);
  const causes = () => getOverview(as()).attention.map(({ cause }) => cause);
  const proxies = [await proxyMember(1), await proxyMember(2)];
  await controllers.start({ failoverMs: 3_600_000 });
  for (const proxy of proxies) proxy.fail(() => "drop");
  await untilHealth(1, "Unknown");
  await untilHealth(2, "Unknown");

  await controllers.start({ failoverMs: 1 });
  await deliverCanary(app.space, on(3));
  for (const member of [1, 2])
    expect(await failoverOf(member)).toEqual({ reason: "ManySilent", tainted: false });
  expect(causes()).toContain("Failover is held: many clusters are silent");

  await controllers.start({ failoverMs: 3_600_000 });
  proxies[1].heal();
  await untilHealth(2, "True");
  await controllers.stop();
  const longAgo = { status: { lastObservedTime: "2020-01-01T00:00:00Z" } };
  await fleet.hub.mergePatch(managedClusters, at(1), longAgo, { subresource: "status" });
  await controllers.start({ failoverMs: 3_600_000 });
  await expect.poll(() => failoverOf(1)).toEqual({ reason: "HubWasAway", tainted: false });
  await expect.poll(causes).toContain("Failover waits: the hub was down");
  expect(await replicasOf(web)).toEqual([1, 1, 1]);

  await act("failover", 1);
  await expect.poll(() => replicasOf(web)).toEqual([1, 2, 1]);
  proxies[0].heal();
  await expect.poll(() => failoverOf(1)).toEqual({ reason: undefined, tainted: false });
});
