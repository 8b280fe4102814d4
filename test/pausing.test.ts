import { expect, onTestFinished, test } from "vitest";
import { feedOf } from "@/lib/model/feed";
import { ANNOTATION } from "@/lib/model/labels";
import { isPaused } from "@/lib/model/pause";
import { descriptions, managedClusters, subscriptionRevisions } from "@/lib/model/resources";
import { previewChange } from "@/lib/service/changes";
import { getOverview } from "@/lib/service/overview";
import { getSubscription } from "@/lib/service/subscriptions";
import { App, deliverCanary, holdersOf, live, replicasOf } from "./support/app";
import { change, overrideOf, subscription } from "./support/changes";
import { berth } from "./support/cli";
import { clusterOn, on } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { fleet } from "./support/fleet";
import { configMap, deployment, namespace } from "./support/objects";
import { failureOf, useService } from "./support/service";
import { meddle } from "./support/work";

const controllers = useControllers();
const { as, apply, act, inbox } = useService(controllers);

const detail = (app) => getSubscription(as(), { ...app.at, page: 1, size: 50 });
const warningsIn = ({ impact }) => impact.subscriptions.items[0].warnings.items;
const cli = (...args) => berth(args, { env: { KUBECONFIG: fleet.kubeconfig } });

async function pause(object) {
  const feed = feedOf(object);
  await act("pause", [feed]);
  return () => act("resume", [feed]);
}

test("a paused Subscription holds changes and drift until it is resumed, and neither is an update", async () => {
  const app = await App.create();
  const map = (value) => configMap(app.space, "a", { value });
  const file = subscription(app.space, "app", [namespace(app.space), map("")], {
    subscribers: [on(1)],
  });
  const data = async () => (await live(1, map(""))).data;
  const marks = async () => (await app.generated(descriptions)).map(isPaused);
  await apply(namespace(app.space), map("1"), file);
  await app.ready();
  await apply(
    overrideOf(
      app.space,
      map(""),
      { data: { extra: "waiting" } },
      { overridePolicy: "ApplyLater" },
    ),
  );
  await expect.poll(() => inbox(app.space)).toHaveLength(1);
  const { annotations } = (await app.get()).metadata;

  const resume = await pause(file);
  await expect.poll(marks).toEqual([true]);
  await resume();
  await expect.poll(marks).toEqual([false]);
  await app.ready({ revision: 1 });
  expect((await app.get()).metadata.annotations).toEqual({
    ...annotations,
    "berth.dev/changed-by": expect.any(String),
  });
  expect(await app.generated(subscriptionRevisions)).toHaveLength(1);
  expect(inbox(app.space)).toHaveLength(1);

  await pause(file);
  await expect.poll(marks).toEqual([true]);
  await deliverCanary(app.space, on(1));
  await meddle(map(""), { data: { value: "edited" } }, "on-call");
  await expect
    .poll(() => detail(app).matrix.columns.items[0].cells[1].drift)
    .toMatchObject([{ fields: ["data.value"], manager: "on-call", repaired: false }]);
  expect(getOverview(as()).attention.map(({ state }) => state)).toContain("Drifted");
  expect((await cli("status", app.key)).stdout).toMatch(/data\.value +on-call .*Not repaired/);

  expect(warningsIn(await apply(map("2"), file))).toMatchObject([{ code: "Paused" }]);
  await app.until({ reason: "Paused", revision: 1 });
  expect(detail(app)).toMatchObject({ paused: true, drifted: true });
  expect(await data()).toEqual({ value: "edited" });

  const shipped = await resume();
  expect(shipped.impact.subscriptions.items[0].changes.items).toMatchObject([{ action: "Update" }]);
  expect(warningsIn(shipped)).toMatchObject([{ code: "Drifted" }]);
  await expect.poll(data).toEqual({ value: "2", extra: "waiting" });
});

test("the deletion of a paused Subscription waits for its resume", async () => {
  const app = await App.create();
  const map = configMap(app.space, "a");
  await app.deliver([map], { subscribers: [on(1)] });
  await app.ready();
  const resume = await pause(await app.get());
  await app.delete();
  await app.until({ message: "member-1: The Subscription is paused, so the removal waits." });
  expect(await holdersOf(map)).toEqual([1]);
  await resume();
  await app.gone();
  expect(await holdersOf(map)).toEqual([]);
});

test("a paused cluster takes no new replicas, and nothing leaves for it until it is resumed", async () => {
  const divided = await App.create();
  const copied = await App.create();
  const web = (replicas) => deployment(divided.space, "web", replicas);
  const copy = deployment(copied.space, "web", 1);
  const spec = {
    subscribers: [on(1), on(2)].map((each) => ({ ...each, weight: 1 })),
    schedulingStrategy: "Dividing",
    dividingScheduling: { type: "Static" },
  };
  await Promise.all([
    divided.deliver([web(2)], spec),
    copied.deliver([copy], { subscribers: [on(1)] }),
  ]);
  await Promise.all([divided.ready(), copied.ready()]);

  const cluster = await clusterOn(2);
  const unmarked = { metadata: { annotations: { [ANNOTATION.paused]: null } } };
  onTestFinished(() => fleet.hub.mergePatch(managedClusters, cluster.metadata, unmarked));
  expect((await cli("pause", "cluster/member-2")).exitCode).toBe(0);
  await controllers.untilSeen(await clusterOn(2));
  await Promise.all([divided.deliver([web(4)], spec), copied.edit({ subscribers: [on(2)] })]);
  await expect.poll(() => replicasOf(web(0))).toEqual([3, 1, undefined]);
  await copied.until({ reason: "Paused" });
  expect(await holdersOf(copy)).toEqual([1]);

  expect((await cli("resume", "cluster/member-2")).stdout).toMatch(/member-2 +web 1 → 2/);
  await expect.poll(() => replicasOf(web(0))).toEqual([2, 2, undefined]);
  await expect.poll(() => holdersOf(copy)).toEqual([2]);
});

test("a feed cannot be paused", async () => {
  const request = change([configMap("default", "a")], "pause");
  expect((await failureOf(() => previewChange(as(), request))).message).toContain(
    "cannot be paused",
  );
});
