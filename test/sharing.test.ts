import { expect, test } from "vitest";
import { ANNOTATION } from "@/lib/model/labels";
import { subscriptions } from "@/lib/model/resources";
import { latestRevision } from "@/lib/service/approvals";
import { previewChange } from "@/lib/service/changes";
import { decide } from "@/lib/service/decisions";
import { hasProblems } from "@/lib/service/plan";
import {
  App,
  deliverCanary,
  fieldOnMembers,
  holdersOf,
  live,
  replicasOf,
  store,
  uidsOf,
} from "./support/app";
import { change, overrideOf, subscription } from "./support/changes";
import { on, proxyHub } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { fleet } from "./support/fleet";
import { configMap, deployment, namespace, secret, widgetDefinition } from "./support/objects";
import type { Request } from "./support/proxy";
import { useService } from "./support/service";
import { field, Work } from "./support/work";

const controllers = useControllers();
const { as, apply } = useService(controllers);

async function twoApps() {
  const first = await App.create();
  const [x, y] = ["x", "y"].map((name) => configMap(first.space, name));
  await store(x, y);
  return { first, second: new App(first.space, "second"), x, y };
}

test("shared objects stay until their last Subscription goes", async () => {
  const { first, second, x } = await twoApps();
  const prune = { [ANNOTATION.prune]: "true" };
  const definition = widgetDefinition(first.space, prune);
  const shared = [namespace(first.space, prune), definition, x];
  await store(...shared);
  await Promise.all([first, second].map((app) => app.subscribe(shared)));
  await Promise.all([first.ready(), second.ready()]);
  const uids = await Promise.all(shared.map(uidsOf));

  await first.remove();
  await second.edit({ priority: 1 });
  await second.ready();
  expect(await Promise.all(shared.map(uidsOf))).toEqual(uids);

  await second.remove();
  expect(await holdersOf(x)).toEqual([]);
  expect(await holdersOf(definition)).toEqual([]);
});

test("equal Secrets are shared, sealed or not and in whichever field, and unequal ones are not", async () => {
  const app = await App.create();
  const [early, late] = ["early", "late"].map((name) => ({
    feed: secret(app.space, name, { data: { key: btoa("same") } }),
    manifest: secret(app.space, name, { stringData: { key: "same" } }),
  }));
  const work = await new Work().deliver([namespace(app.space), early.manifest]);
  await work.settled();
  await app.deliver([early.feed, late.feed]);
  await app.ready();
  const { metadata } = await live(1, late.feed);
  await work.deliver([namespace(app.space), early.manifest, late.manifest]);
  await work.settled();

  const other = secret(app.space, "late", { stringData: { key: "other" } });
  await work.deliver([namespace(app.space), early.manifest, other]);
  await work.until({ manifests: [{}, {}, { Applied: "False ApplyConflict" }] });
  await app.remove();
  await work.settled();
  expect(await field(late.feed, "data")).toEqual({ key: btoa("other") });
  expect(await field(late.feed, "metadata", "uid")).toBe(metadata.uid);
  await work.remove();
});

test("a Namespace that asks to be pruned stays while another app lives in it", async () => {
  const { first, second, x } = await twoApps();
  const space = namespace(first.space, { [ANNOTATION.prune]: "true" });
  await store(space);
  await first.subscribe([space]);
  await first.ready();
  await second.subscribe([x]);
  await second.ready();

  await first.remove();
  expect((await live(1, space))?.metadata).not.toHaveProperty("deletionTimestamp");
  expect(await holdersOf(x)).toEqual([1, 2, 3]);
});

test("two Subscriptions that want different content do not fight over an object", async () => {
  const { first, second } = await twoApps();
  const web = deployment(first.space, "web", 2);
  await first.deliver([web], { schedulingStrategy: "Dividing", subscribers: [on(1, 2)] });
  await first.ready();
  const [uid] = await uidsOf(web);

  await second.subscribe([web], { subscribers: [on(1)] });
  expect((await second.until({ health: "Failed" })).message).toContain(first.key);
  expect(await replicasOf(web)).toEqual([1, 1, undefined]);

  await first.remove();
  await second.ready();
  expect(await replicasOf(web)).toEqual([2, undefined, undefined]);
  expect((await uidsOf(web))[0]).toBe(uid);
  await second.remove();
  expect(await holdersOf(web)).toEqual([]);
});

test("an override that has shipped with only one of two Subscriptions is named, until it is approved", async () => {
  const { first, second } = await twoApps();
  const map = configMap(first.space, "settings", { from: "feed" });
  await first.deliver([map], { subscribers: [on(1)] });
  await first.ready();
  await apply(overrideOf(first.space, map, { data: { from: "override" } }));

  // A newly placed object takes the waiting revision along.
  await second.subscribe([map], { subscribers: [on(1)] });
  expect((await second.until({ health: "Failed" })).message).toContain(
    `${first.key} delivers it too, and Globalization ${first.space} has shipped with only one`,
  );
  await first.ready();

  const { revision } = latestRevision(as(), { kind: "Globalization", name: first.space });
  await decide(as(), { revisions: [revision], decision: "Approved" });
  await second.ready();
  expect((await fieldOnMembers(map, "data", "from"))[0]).toBe("override");
});

test("an object is still deleted if the Subscription that it passed to never applied it", async () => {
  const { first, second } = await twoApps();
  const web = deployment(first.space, "web", 2);
  await first.deliver([web], { schedulingStrategy: "Dividing", subscribers: [on(1, 2)] });
  await first.ready();
  await second.subscribe([web], { subscribers: [on(1)] });
  await second.until({ health: "Failed" });

  // The member refuses the content of the second, so it can only inherit the object.
  await store({ ...web, spec: { ...web.spec, strategy: { type: "Nonsense" } } } as typeof web);
  await Promise.all([first, second].map((app) => app.until({ revision: 2 })));
  await first.remove();
  expect(await holdersOf(web)).toEqual([1]);
  await second.remove();
  expect(await holdersOf(web)).toEqual([]);
});

test("an object waits for a paused Subscription that is to take it over", async () => {
  const { first, second, x, y } = await twoApps();
  await Promise.all([first.deliver([x]), second.deliver([y])]);
  await Promise.all([first.ready(), second.ready()]);
  const uids = await uidsOf(x);
  const pause = (value: string | null) =>
    fleet.hub.mergePatch(subscriptions, second.at, {
      metadata: { annotations: { [ANNOTATION.paused]: value } },
    });

  await pause("true");
  await second.deliver([x, y]);
  await second.until({ reason: "Paused" });
  await first.delete();
  await deliverCanary(first.space);
  await pause(null);
  await Promise.all([first.gone(), second.ready()]);
  expect(await uidsOf(x)).toEqual(uids);
});

type Apps = Awaited<ReturnType<typeof twoApps>>;

/** The first write for the app that takes x. */
const isClaim = ({ method, path }: Request) =>
  method !== "GET" && /bases\/second-|subscriptions\/renamed/.test(path);

// The controllers are down for the edits, so that they meet them all at once.
test.each<[string, (apps: Apps) => Promise<App[]>]>([
  [
    "is added to one and then dropped from the other",
    async ({ first, second, x, y }) => {
      await second.deliver([x, y]);
      await first.deliver([]);
      return [first, second];
    },
  ],
  [
    "is dropped from one and then added to the other",
    async ({ first, second, x, y }) => {
      await first.deliver([]);
      await second.deliver([x, y]);
      return [first, second];
    },
  ],
  [
    "is swapped for another",
    async ({ first, second, x, y }) => {
      await first.deliver([y]);
      await second.deliver([x]);
      return [first, second];
    },
  ],
  [
    "passes from a deleted one to a new one",
    async ({ first, second, x }) => {
      const renamed = new App(first.space, "renamed");
      await first.delete();
      await renamed.deliver([x]);
      return [renamed, second];
    },
  ],
])("between Subscriptions, an object keeps its UID when it %s", async (_, move) => {
  const apps = await twoApps();
  const { first, second, x, y } = apps;
  await Promise.all([first.deliver([x]), second.deliver([y])]);
  await Promise.all([first.ready(), second.ready()]);
  const uids = await Promise.all([x, y].map(uidsOf));

  await controllers.stop();
  const remaining = await move(apps);
  // Whoever takes x cannot write at first, which gives the other its chance to drop it.
  const hub = await proxyHub();
  hub.fail((request) => (isClaim(request) ? "drop" : undefined));
  await controllers.start({ hub: hub.access });
  await first.until({});
  await deliverCanary(first.space);
  await controllers.start();
  for (const app of remaining) await app.ready();
  expect(await Promise.all([x, y].map(uidsOf))).toEqual(uids);

  for (const app of [...remaining, first]) await app.remove();
  expect(await Promise.all([x, y].map(holdersOf))).toEqual([[], []]);
});

test("a preview names the Subscription that wants the same object with other content", async () => {
  const app = await App.create();
  const web = deployment(app.space, "web", 2);
  await app.deliver([web], { subscribers: [on(1)] });
  await app.ready();

  const rival = (spec: object) =>
    previewChange(
      controllers.asAdmin(),
      change([subscription(app.space, "rival", [namespace(app.space), web], spec)]),
    );
  expect(hasProblems(await rival({ subscribers: [on(1, 2)] }))).toBe(false);
  const { impact } = await rival({ subscribers: [on(1, 2)], schedulingStrategy: "Dividing" });
  expect(impact.subscriptions.items[0].problems.items).toMatchObject([
    { code: "Conflict", cluster: "member-1", message: expect.stringContaining(app.key) },
  ]);
});
