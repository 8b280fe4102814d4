import { expect, onTestFinished, test } from "vitest";
import { Fleet } from "@/lib/fleet/fleet";
import { connect } from "@/lib/sandbox/access";
import { commitChange, previewChange } from "@/lib/service/changes";
import { listClusters } from "@/lib/service/clusters";
import { toApiError } from "@/lib/service/failures";
import { getOverview } from "@/lib/service/overview";
import { getSession } from "@/lib/service/session";
import { getSubscription } from "@/lib/service/subscriptions";
import { App } from "./support/app";
import { change } from "./support/changes";
import { proxyHub } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { fleet } from "./support/fleet";
import { configMap, deployment } from "./support/objects";
import { listing, type Proxy } from "./support/proxy";

useControllers();
const EVERY_ROW = { page: 1, size: 50, q: "", order: "asc", sort: "name" } as const;

async function consoleBehind(proxy: Proxy) {
  const view = new Fleet(connect(proxy.access));
  const interrupt = new AbortController();
  onTestFinished(() => interrupt.abort());
  await view.start(interrupt.signal);
  return { fleet: view, caller: { name: "admin", hub: fleet.hub } };
}

async function refusalOf(useCase: () => unknown) {
  try {
    return { answered: await useCase() };
  } catch (error) {
    return toApiError(error);
  }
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

    expect(await refusalOf(() => listClusters(context, EVERY_ROW))).toEqual(unavailable(status));
    expect(await refusalOf(() => getOverview(context))).toEqual(unavailable(status));
    expect(
      await refusalOf(() => previewChange(context, change([configMap("default", "any")]))),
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
    expect(await refusalOf(() => previewChange(context, change([web])))).toEqual(
      unavailable(status),
    );
    expect(await refusalOf(() => commitChange(context, change([web], "delete")))).toEqual(
      unavailable(status),
    );

    proxy.heal();
    await expect.poll(() => detail().health).toBe("Ready");
  },
);
