import { afterAll, beforeAll, expect, test } from "vitest";
import { dig } from "@/lib/model/object";
import { imageInspections } from "@/lib/model/resources";
import { previewChange } from "@/lib/service/changes";
import { planOnline } from "@/lib/service/plan";
import { App, deliverCanary, holdersOf, live, store } from "./support/app";
import { change, subscription } from "./support/changes";
import { clusterKey, MEMBERS, on } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { fleet } from "./support/fleet";
import { pullSecret, serveImages } from "./support/image-server";
import { deployment, namespace } from "./support/objects";
import { configure, removeConfigs } from "./support/pod-placement";
import { useService } from "./support/service";

// member-1 has only amd64 nodes, member-3 only arm64 nodes, and member-2 both.
const LOGIN = { username: "robot", password: "correct-horse-battery" };
const controllers = useControllers({ imageRetryMs: 50, sweepMs: 1000 });
const { as, commit } = useService(controllers);
const [open, locked] = await Promise.all([serveImages(), serveImages(LOGIN)]);

const web = (space: string, image: string, pod: object = {}) =>
  deployment(space, "web", 1, { containers: [{ name: "web", image }], ...pod });
const answersOn = async (image: string) =>
  (await fleet.hub.list(imageInspections)).items.filter(({ spec }) => spec.image === image);

beforeAll(() => configure([1, 3]));
afterAll(async () => {
  await removeConfigs();
  open.close();
  locked.close();
});

test("an image goes nowhere while it is inspected, and then only where it runs; a restart asks nothing", async () => {
  const app = await App.create();
  const image = open.push("slow", "amd64");
  const workload = web(app.space, image);
  open.mode = "hanging";
  await app.deliver([workload]);
  await app.until({ reason: "AwaitingInspection" });
  await deliverCanary(app.space);
  expect(await holdersOf(workload)).toEqual([]);

  open.recover();
  await app.ready({ bindingClusters: [clusterKey(1), clusterKey(2)] });
  expect(await holdersOf(workload)).toEqual([1, 2]);
  expect(open.lookUpsOf("slow")).toBe(1);

  const before = await answersOn(image);
  await controllers.start();
  await deliverCanary(app.space);
  expect(await answersOn(image)).toEqual(before);
  expect([open.lookUpsOf("slow"), await holdersOf(workload)]).toEqual([1, [1, 2]]);
  await app.remove();
  await expect.poll(() => answersOn(image)).toEqual([]);
});

test("no registry is asked for a cluster without a config", async () => {
  const app = await App.create();
  await app.deliver([web(app.space, open.push("unasked", "amd64"))], { subscribers: [on(2)] });
  await app.ready();
  expect(open.lookUpsOf("unasked")).toBe(0);
});

test("a preview inspects with the app's pull secret, stores nothing, and comes true", async () => {
  const app = await App.create();
  const image = locked.push("private", "arm64");
  const workload = web(app.space, image, { imagePullSecrets: [{ name: "pull" }] });
  const feeds = [namespace(app.space), pullSecret(app.space, locked.host, LOGIN), workload];
  const request = change([...feeds, subscription(app.space, "app", feeds)]);

  const { report, preview } = await planOnline(as(), request);
  expect(report.subscriptions[0].excluded).toMatchObject([
    {
      name: "member-1",
      reason: "WrongArchitecture",
      message: expect.stringContaining(
        `${image} runs only on arm64, and the cluster's nodes are amd64.`,
      ),
    },
  ]);
  expect(await answersOn(image)).toEqual([]);
  expect((await previewChange(as(), request)).id).toBe(preview.id);
  await commit({ ...request, previewId: preview.id });
  await app.ready({ bindingClusters: [clusterKey(2), clusterKey(3)] });
  expect(JSON.stringify([await answersOn(image), report])).not.toContain(LOGIN.password);

  // Without the Secret, the same image cannot be read, and so excludes nothing.
  const other = await App.create();
  const bare = deployment(other.space, "web", 0, { containers: [{ name: "web", image }] });
  await other.deliver([bare]);
  await other.ready({ bindingClusters: MEMBERS.map(clusterKey) });
});

test("a cluster that cannot run a new image keeps the old one running", async () => {
  const app = await App.create();
  const [first, second] = [open.push("first", "amd64", "arm64"), open.push("second", "amd64")];
  await app.deliver([web(app.space, first)]);
  await app.ready();
  const imageOn = async (member) =>
    dig(await live(member, web(app.space, first)), "spec", "template", "spec", "containers")[0]
      .image;

  await store(web(app.space, second));
  const { message } = await app.until({ reason: "WrongArchitecture" });
  expect(message).toContain("The cluster keeps what it has.");
  await expect.poll(() => Promise.all(MEMBERS.map(imageOn))).toEqual([second, second, first]);
});
