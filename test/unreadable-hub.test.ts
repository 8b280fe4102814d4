import { expect, onTestFinished, test } from "vitest";
import { Fleet } from "@/lib/fleet/fleet";
import { managedClusters } from "@/lib/model/resources";
import { connect } from "@/lib/sandbox/access";
import { commitChange, previewChange } from "@/lib/service/changes";
import { listClusters } from "@/lib/service/clusters";
import { getOverview } from "@/lib/service/overview";
import { getSession } from "@/lib/service/session";
import { getSubscription } from "@/lib/service/subscriptions";
import { App } from "./support/app";
import { change } from "./support/changes";
import { clusterOn, on, proxyHub } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { fleet } from "./support/fleet";
import { configMap, deployment } from "./support/objects";
import { listing, type Proxy } from "./support/proxy";
import { failureOf } from "./support/service";

const controllers = useControllers();
const EVERY_ROW = { page: 1, size: 50, q: "", order: "asc", sort: "name" } as const;

async function consoleBehind(proxy: Proxy) {
  const view = new Fleet(connect(proxy.access));
  const interrupt = new AbortController();
  onTestFinished(() => interrupt.abort());
  await view.start(interrupt.signal);
  return controllers.asAdmin(view);
}

const unavailable = (status: number) => ({
  code: "Unavailable",
  message: expect.stringMatching(`ManagedCluster.*${status}`),
});

test.each([500, 403])(
  "clusters that were never listed (%i) are an error, not an empty fleet",
  async (status) => {
    const proxy = await proxyHub();
    proxy.fail(listing("managedclusters", status));
    const context = await consoleBehind(proxy);

    expect(await failureOf(() => listClusters(context, EVERY_ROW))).toEqual(unavailable(status));
    expect(await failureOf(() => getOverview(context))).toEqual(unavailable(status));
    expect(
      await failureOf(() => previewChange(context, change([configMap("default", "any")]))),
    ).toEqual(unavailable(status));

    proxy.heal();
    await expect.poll(() => getSession(context).stale).toEqual([]);
    expect(listClusters(context, EVERY_ROW).total).toBe(3);
  },
);

test.each([500, 403])(
  "clusters that can no longer be listed (%i) stay in view, as unknown",
  async (status) => {
    const app = await App.create();
    const web = deployment(app.space, "web", 1);
    await app.deliver([web]);
    await app.ready();
    const proxy = await proxyHub();
    const context = await consoleBehind(proxy);
    const detail = () => getSubscription(context, { ...app.at, page: 1, size: 50 });
    expect(detail()).toMatchObject({ health: "Ready", replicas: { ready: 3, wanted: 3 } });

    proxy.fail(listing("managedclusters", status));
    await expect
      .poll(() => getSession(context))
      .toMatchObject({
        stale: [{ kind: "ManagedCluster", message: expect.stringContaining(`${status}`) }],
        waiting: undefined,
      });
    expect(getOverview(context).clusters).toEqual({
      Ready: 0,
      Progressing: 0,
      Unknown: 3,
      Failed: 0,
    });
    expect(detail()).toMatchObject({
      health: "Unknown",
      clusters: { Unknown: 3 },
      replicas: { ready: undefined, wanted: 3 },
    });
    expect(await failureOf(() => previewChange(context, change([web])))).toEqual(
      unavailable(status),
    );
    expect(await failureOf(() => commitChange(context, change([web], "delete")))).toEqual(
      unavailable(status),
    );

    proxy.heal();
    await expect.poll(() => detail().health).toBe("Ready");
  },
);

test("with no controller running, a cluster whose heartbeats have stopped shows as unknown", async () => {
  const app = await App.create();
  await app.deliver([deployment(app.space, "web", 1)], { subscribers: [on(1)] });
  await app.ready();
  await controllers.stop();
  const status = {
    lastObservedTime: new Date(Date.now() - 61_000).toISOString(),
    heartbeatFrequencySeconds: 20,
  };
  await fleet.hub.mergePatch(
    managedClusters,
    (await clusterOn(1)).metadata,
    { status },
    { subresource: "status" },
  );

  const view = new Fleet(fleet.hub);
  await view.load();
  expect(
    getSubscription(controllers.asAdmin(view), { ...app.at, page: 1, size: 50 }),
  ).toMatchObject({
    health: "Unknown",
    replicas: { ready: undefined },
  });
  expect(
    getOverview(controllers.asAdmin(view)).attention.find(({ state }) => state === "Unknown")
      .subjects.items[0].subject,
  ).toMatchObject({ name: "member-1" });
});
