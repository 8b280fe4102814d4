import { expect, test } from "vitest";
import { Fleet } from "@/lib/fleet/fleet";
import { readPart } from "@/lib/model/description";
import { ANNOTATION } from "@/lib/model/labels";
import { subscriptionRevisions, subscriptions } from "@/lib/model/resources";
import { commitChange } from "@/lib/service/changes";
import { App, deliverCanary, fieldOnMembers, holdersOf, store } from "./support/app";
import { change, subscription } from "./support/changes";
import { clusterKey, on } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { fleet } from "./support/fleet";
import { configMap, namespace } from "./support/objects";

const controllers = useControllers();

test("no mixture of a change's old and new objects is ever delivered", async () => {
  const app = await App.create();
  const version = (number: number) =>
    Array.from({ length: 40 }, (_, index) =>
      configMap(app.space, `part-${index}`, { version: `${number}` }),
    );
  await app.deliver(version(0), { subscribers: [on(1)] });
  await app.ready();
  const delivered = new Set<string>();
  controllers.view.state.descriptions.onChange((description) => {
    const part = description && readPart(description);
    if (part?.subscription !== app.key) return;
    for (const { object } of part.objects)
      if (object.data) delivered.add(`${object.data.version} on ${part.cluster}`);
  });

  for (const member of [2, 3] as const) {
    const feeds = version(member);
    await commitChange(
      controllers.asAdmin(),
      change([
        ...feeds,
        subscription(app.space, "app", [namespace(app.space), ...feeds], {
          subscribers: [on(member)],
        }),
      ]),
    );
    await app.ready({ bindingClusters: [clusterKey(member)], revision: member });
    await expect.poll(() => holdersOf(feeds[0])).toEqual([member]);
  }
  delivered.delete(`0 on ${clusterKey(1)}`);
  expect([...delivered]).toEqual([`2 on ${clusterKey(2)}`, `3 on ${clusterKey(3)}`]);
  expect(await app.generated(subscriptionRevisions)).toHaveLength(3);
  expect((await app.get()).metadata.annotations).not.toHaveProperty([ANNOTATION.applying]);
});

test("a Subscription is held during a write, and the hold runs out if its writer has died", async () => {
  const app = await App.create();
  const settings = configMap(app.space, "settings");
  await app.deliver([settings]);
  await app.ready();
  const hold = (value: string) =>
    fleet.hub.mergePatch(subscriptions, app.at, {
      metadata: { annotations: { [ANNOTATION.applying]: value } },
    });

  await hold("3600s first");
  await store({ ...settings, data: { from: "update" } });
  await deliverCanary(app.space);
  expect(await fieldOnMembers(settings, "data", "from")).toEqual(Array(3).fill("feed"));

  await hold("1s second");
  await expect
    .poll(() => fieldOnMembers(settings, "data", "from"))
    .toEqual(Array(3).fill("update"));
});

test("a Subscription that is being deleted cannot be applied, since that would be lost", async () => {
  const app = await App.create();
  const settings = configMap(app.space, "settings");
  await app.deliver([settings]);
  await app.ready();
  await controllers.stop();
  await app.delete();

  const view = new Fleet(fleet.hub);
  await view.load();
  const again = change([subscription(app.space, "app", [namespace(app.space), settings])]);
  await expect(commitChange(controllers.asAdmin(view), again)).rejects.toThrow(/is being deleted/);
});
