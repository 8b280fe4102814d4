import { expect, test } from "vitest";
import { subscriptions } from "@/lib/model/resources";
import { App, fieldOnMembers, store } from "./support/app";
import { on, setLabel } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { fleet } from "./support/fleet";
import { configMap } from "./support/objects";
import { override } from "./support/overrides";
import { deliverSettings, everywhere, from } from "./support/settings";

const controllers = useControllers();

test("it waits through another override, a change of status and a restart, until approved", async () => {
  const { app, settings, values, settled } = await deliverSettings();
  const patch = await override(settings, from("later"));
  await patch.recorded();
  expect(await settled()).toEqual(everywhere("feed"));

  await fleet.hub.mergePatch(subscriptions, app.at, { status: null }, { subresource: "status" });
  await app.ready();
  await fleet.hub.mergePatch(subscriptions, app.at, { metadata: { labels: { team: "a" } } });
  await controllers.start();
  expect(await settled()).toEqual(everywhere("feed"));

  await patch.approve();
  await expect.poll(values).toEqual(everywhere("later"));
});

test("an approval can be for some clusters, and a later edit needs a new one", async () => {
  const { settings, values, settled } = await deliverSettings();
  const patch = await override(settings, from("one"));
  await patch.approve([2]);
  await expect.poll(values).toEqual(["feed", "one", "feed"]);

  await patch.edit(from("two"));
  await patch.recorded();
  expect(await settled()).toEqual(["feed", "one", "feed"]);
  await patch.approve();
  await expect.poll(values).toEqual(everywhere("two"));
});

test("it ships with the next update of its feed, and of no other", async () => {
  const { app, settings, values, updateFeed } = await deliverSettings();
  await app.deliver([settings, configMap(app.space, "other")]);
  await app.ready({ revision: 2 });

  const patch = await override(settings, from("later"));
  await store(configMap(app.space, "other", { from: "update" }));
  await app.ready({ revision: 3 });
  expect(await values()).toEqual(everywhere("feed"));

  await updateFeed();
  await app.ready({ revision: 4 });
  expect(await values()).toEqual(everywhere("later"));
  expect((await patch.recorded()).status?.rides).toMatchObject([
    { subscription: app.key, revision: 4, cause: "FeedUpdate" },
  ]);
});

test("it ships with the next update of the Subscription", async () => {
  const { app, settings, values } = await deliverSettings();
  await override(settings, from("later"));
  await app.edit({ priority: 1 });
  await app.ready();
  expect(await values()).toEqual(everywhere("later"));
});

test("a newly placed object gets it, and keeps it", async () => {
  const prod = { clusterAffinity: { matchLabels: { env: "prod" } } };
  const { settings, values, settled } = await deliverSettings({ subscribers: [prod] });
  await override(settings, from("later"));
  await setLabel(3, "env", "prod");
  await expect.poll(values).toEqual(["feed", "feed", "later"]);

  await controllers.start();
  expect(await settled()).toEqual(["feed", "feed", "later"]);
});

test.each(["feed", "Subscription"])(
  "of two that are written while Berth is down, only the one before an update of the %s ships",
  async (updated) => {
    const { app, settings, settled, updateFeed } = await deliverSettings();
    await controllers.stop();
    await override(settings, { data: { before: "yes" } });
    await (updated === "feed" ? updateFeed() : app.edit({ priority: 1 }));
    await override(settings, from("after"));
    await controllers.start();

    await app.ready({ revision: 2 });
    expect(await settled()).toEqual(everywhere("feed"));
    expect(await fieldOnMembers(settings, "data", "before")).toEqual(everywhere("yes"));
  },
);

test("a rejected revision never ships, and the one released before it stays", async () => {
  const { app, settings, values, updateFeed } = await deliverSettings({ subscribers: [on(1, 2)] });
  const patch = await override(settings, from("good"));
  await patch.approve();
  await app.ready({ revision: 2 });
  await patch.edit(from("bad"));
  await patch.reject();

  await updateFeed();
  await app.ready({ revision: 3 });
  await app.edit({ subscribers: [on(1, 2, 3)] });
  await app.ready();
  expect(await values()).toEqual(everywhere("good"));
});

test("its deletion is a revision, which waits too", async () => {
  const { settings, values, settled } = await deliverSettings();
  const patch = await override(settings, from("later"));
  await patch.approve();
  await expect.poll(values).toEqual(everywhere("later"));

  await patch.delete();
  expect((await patch.recorded()).spec).toMatchObject({ sequence: 2, deleted: true });
  expect(await settled()).toEqual(everywhere("later"));
  await patch.approve();
  await expect.poll(values).toEqual(everywhere("feed"));
});

test("a waiting deletion ships with its feed's update in every Subscription", async () => {
  const { app, settings, values, updateFeed } = await deliverSettings({ subscribers: [on(1)] });
  const second = new App(app.space, "second");
  await second.deliver([settings], { subscribers: [on(2, 3)] });
  const patch = await override(settings, from("later"));
  await patch.approve();
  await expect.poll(values).toEqual(everywhere("later"));
  await patch.delete();
  await patch.recorded();

  await updateFeed();
  await Promise.all([app, second].map((each) => each.ready({ revision: 3 })));
  expect(await values()).toEqual(everywhere("feed"));
});
