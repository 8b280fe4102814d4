import { expect, test } from "vitest";
import { descriptions, globalizations, subscriptions } from "@/lib/model/resources";
import { App, store } from "./support/app";
import { clusterOn, on, proxyHub, setLabel } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { fleet } from "./support/fleet";
import { configMap } from "./support/objects";
import { override } from "./support/overrides";
import { listing } from "./support/proxy";
import { useService } from "./support/service";
import { deliverSettings, everywhere, from } from "./support/settings";

/* What looks like an update or a new placement, and must not ship a waiting revision. */

const controllers = useControllers();
const { inbox } = useService(controllers);
const { hub } = fleet;

test("a resync ships nothing", async () => {
  const { settings, settled } = await deliverSettings();
  await (await override(settings, from("later"))).recorded();
  const proxy = await proxyHub();
  await controllers.start({ hub: proxy.access });
  proxy.fail(listing("subscriptions", 500));
  await expect.poll(() => controllers.view.fresh).toBe(false);
  proxy.heal();
  expect(await settled()).toEqual(everywhere("feed"));
});

test("a Description that is deleted by hand comes back without it", async () => {
  const { app, settings, settled } = await deliverSettings();
  await (await override(settings, from("later"))).recorded();
  const [{ metadata }] = await app.generated(descriptions, 2);
  await hub.delete(descriptions, metadata);
  await expect
    .poll(async () =>
      (await app.generated(descriptions, 2)).map((each) => each.metadata.uid === metadata.uid),
    )
    .toEqual([false]);
  expect(await settled()).toEqual(everywhere("feed"));
});

test("one that is written while a missing feed holds an edit does not ride with that edit", async () => {
  const { app, settings, settled } = await deliverSettings();
  const missing = configMap(app.space, "missing");
  await app.subscribe([settings, missing]);
  await app.until({ reason: "MissingFeed" });
  await (await override(settings, from("later"))).recorded();
  await hub.mergePatch(
    subscriptions,
    app.at,
    { status: { health: "Unknown" } },
    { subresource: "status" },
  );
  await controllers.start();

  await store(missing);
  await app.ready({ revision: 2 });
  expect(await settled()).toEqual(everywhere("feed"));
});

test.each(["waiting", "rejected"])(
  "a %s revision that passed a new cluster by does not ship when that cluster is relabelled",
  async (state) => {
    const prod = { clusterAffinity: { matchLabels: { env: "prod" } } };
    const { app, settings, values, settled } = await deliverSettings({ subscribers: [prod] });
    const patch = await override(settings, from("first"));
    await patch.approve();
    await expect.poll(values).toEqual(["first", "first", undefined]);
    await patch.edit(from("second"), { clusterAffinity: { matchLabels: { tier: "gold" } } });
    await patch.recorded();
    await setLabel(3, "env", "prod");
    await expect.poll(values).toEqual(["first", "first", "feed"]);

    if (state === "rejected") await patch.reject();
    await setLabel(3, "tier", "gold");
    await controllers.untilSeen(await clusterOn(3));
    expect(await settled()).toEqual(everywhere("first"));
    await expect
      .poll(() => inbox(app.space))
      .toMatchObject(state === "waiting" ? [{ sequence: 2, clusters: 3 }] : []);
  },
);

test("a label on the Subscription does not make an earlier edit of it the later one", async () => {
  const { app, settings, settled } = await deliverSettings();
  await controllers.stop();
  await app.edit({ priority: 1 });
  const { metadata } = await app.get();
  const edited = Math.max(...metadata.managedFields.map(({ time }) => Date.parse(time)));
  const hubTime = async () => {
    const probe = {
      apiVersion: globalizations.apiVersion,
      kind: globalizations.kind,
      metadata: { name: app.space },
      spec: {},
    };
    return Date.parse(
      (await hub.create(globalizations, probe, { dryRun: true })).metadata.creationTimestamp,
    );
  };
  await expect.poll(hubTime).toBeGreaterThan(edited);
  await override(settings, from("later"));
  await hub.mergePatch(subscriptions, app.at, { metadata: { labels: { team: "a" } } });

  await controllers.start();
  await app.ready({ revision: 2 });
  expect(await settled()).toEqual(everywhere("feed"));
});

test("rejecting a deletion that has ridden along for one Subscription changes nothing that runs", async () => {
  const { app, settings, values, settled } = await deliverSettings({ subscribers: [on(1)] });
  await new App(app.space, "second").deliver([settings], { subscribers: [on(2, 3)] });
  const patch = await override(settings, from("later"));
  await patch.approve();
  await expect.poll(values).toEqual(everywhere("later"));
  await patch.delete();
  await patch.recorded();
  await app.edit({ priority: 1 });
  await expect.poll(values).toEqual(["feed", "later", "later"]);

  await patch.reject();
  await controllers.start();
  expect(await settled()).toEqual(["feed", "later", "later"]);
});
