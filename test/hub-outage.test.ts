import { expect, test } from "vitest";
import { bases, descriptions } from "@/lib/model/resources";
import { App, deliverCanary, fieldOnMembers, store, uidsOf } from "./support/app";
import { MEMBERS, proxyHub, proxyMember } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { configMap, deployment, secret, widgetDefinition } from "./support/objects";
import { NOW, override } from "./support/overrides";
import { listing, type Proxy } from "./support/proxy";

const controllers = useControllers();

async function storedFor(app: App) {
  return [await app.get(), await app.generated(bases), await app.generated(descriptions)];
}

test.each([
  [500, "at the start"],
  [403, "at the start"],
  [500, "later"],
  [403, "later"],
])(
  "if listing ManagedClusters gives %i %s, all stays as it is until it works",
  async (code, when) => {
    const app = await App.create();
    const settings = configMap(app.space, "settings");
    await app.deliver([settings]);
    await app.ready();
    const [stored, uids] = [await storedFor(app), await uidsOf(settings)];

    const hub = await proxyHub();
    const failure = listing("managedclusters", code);
    if (when === "at the start") hub.fail(failure);
    await controllers.start({ hub: hub.access });
    hub.fail(failure);
    await expect
      .poll(() => controllers.view.stale)
      .toMatchObject([{ kind: "ManagedCluster", status: code, loaded: when === "later" }]);

    // An update is a reason to plan. Two more tries at the list show that there was time for it.
    await store(configMap(app.space, "settings", { from: "update" }));
    const tries = () => hub.requests.filter(failure).length;
    const before = tries();
    await expect.poll(tries).toBeGreaterThan(before + 1);
    expect(await storedFor(app)).toEqual(stored);

    hub.heal();
    await app.ready({ revision: 2, completedReleases: 3 });
    expect(await fieldOnMembers(settings, "data", "from")).toEqual(["update", "update", "update"]);
    expect(await uidsOf(settings)).toEqual(uids);
  },
);

test("what is deleted while the hub is out of reach is removed once it is back", async () => {
  const hub = await proxyHub();
  await controllers.start({ hub: hub.access });
  const app = await App.create();
  const settings = configMap(app.space, "settings");
  await app.deliver([settings]);
  const patch = await override(settings, { data: { from: "patch" } }, NOW);
  const values = () => fieldOnMembers(settings, "data", "from");
  await expect.poll(values).toEqual(["patch", "patch", "patch"]);

  hub.fail(() => "drop");
  await patch.delete();
  await expect.poll(() => controllers.view.fresh).toBe(false);
  hub.heal();
  await expect.poll(values).toEqual(["feed", "feed", "feed"]);
});

/** Heartbeats and inventories are reports on the members, which change by themselves. */
function writesAt({ requests }: Proxy) {
  const isExpected = /managedclusters\/.*\/status$|clusterinventories/;
  return requests
    .filter(({ method, path }) => method !== "GET" && !isExpected.test(path))
    .map(({ method, path }) => `${method} ${path}`);
}

test("a restart writes nothing but heartbeats", async () => {
  const members = await Promise.all(MEMBERS.map(proxyMember));
  const app = await App.create();
  const web = deployment(app.space, "web", 3);
  const login = secret(app.space, "login", { stringData: { password: "x" } });
  const definition = widgetDefinition(app.space, { "berth.dev/prune": "true" });
  await override(login, { stringData: { password: "y" } }, { ...NOW, member: 1 });
  await app.deliver([web, login, definition], { schedulingStrategy: "Dividing" });
  const sharer = new App(app.space, "sharer");
  await sharer.deliver([login]);
  await Promise.all([app.ready(), sharer.ready()]);
  await (await override(web, { metadata: { labels: { waiting: "yes" } } })).recorded();
  await deliverCanary(app.space);

  await controllers.stop();
  const hub = await proxyHub();
  for (const { requests } of members) requests.length = 0;
  await controllers.start({ hub: hub.access });
  for (const { requests } of members) {
    const paths = () => requests.map(({ path }) => path);
    await expect.poll(paths).toContain("/apis/apps/v1/deployments");
  }
  const proxies = [hub, ...members];
  expect(proxies.flatMap(writesAt)).toEqual([]);

  // A creation names no object in its path, so only the canary's updates can be told apart.
  await deliverCanary(app.space);
  const updates = proxies.flatMap(writesAt).filter((write) => !/^POST|canary/.test(write));
  expect(updates).toEqual([]);
});
