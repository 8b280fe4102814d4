import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "vitest";
import { residentMegabytes } from "@/bench/figures";
import { joining } from "@/lib/contract/membership";
import { storePushAccess } from "@/lib/kube/credentials";
import { pushAccessIn } from "@/lib/kube/push-access";
import { secrets } from "@/lib/model/core-resources";
import { PUSH_SECRET } from "@/lib/model/labels";
import { managedClusters } from "@/lib/model/resources";
import { CHARGE, leases } from "@/lib/reconcile/agent/nodes/charge";
import { CONFIGURATION, webhookConfigurations } from "@/lib/reconcile/agent/webhook/configuration";
import { renderKubeconfig } from "@/lib/sandbox/access";
import { joinCluster } from "@/lib/service/join";
import { leaveCluster } from "@/lib/service/leave";
import { clientOf, clusterOn, untilHealth } from "./support/clusters";
import { Controllers } from "./support/controllers";
import { fleet, uniqueName } from "./support/fleet";
import { podIn, podRule } from "./support/objects";
import { admitted, enforce, removeRules } from "./support/pod-rules";
import { startProxy } from "./support/proxy";
import { switchToPull } from "./support/pull";
import { useService } from "./support/service";

/* Who runs member-3's node controllers, as it changes modes and leaves. */

const controllers = new Controllers({ heartbeatMs: 1000 });
const { as } = useService(controllers);
const at = { namespace: "member-3", name: "member-3" };
const labels = { test: uniqueName() };

const holder = async () =>
  (await clientOf(3).get(leases, CHARGE))?.spec.holderIdentity.split("/")[0];
const configuration = () => clientOf(3).get(webhookConfigurations, { name: CONFIGURATION });
const untilRuled = () =>
  expect
    .poll(async () => (await admitted(3, podIn("default", labels))).spec.nodeSelector)
    .toEqual({ by: "rule" });

beforeAll(() => controllers.start());
afterAll(() => controllers.stop());
beforeEach(() =>
  enforce(3, podRule({ name: labels.test }, labels, { nodeSelector: { by: "rule" } })),
);
afterEach(async () => {
  await removeRules();
  await expect.poll(configuration).toBeUndefined();
});

test("a Pull agent takes over, resumes without the hub, and gives way to the hub's agent", async () => {
  const toHub = await startProxy(fleet.access.hub);
  const pull = await switchToPull({
    hub: fleet.access.hub,
    member: fleet.access.members[2],
    via: toHub.access,
  });
  try {
    const agent = await pull.start();
    await expect.poll(holder).toBe("Pull");
    await untilRuled();
    expect(await residentMegabytes(agent.pid)).toBeLessThan(150);

    toHub.fail(() => 503);
    await pull.start();
    await untilRuled();
    expect(await holder()).toBe("Pull");

    // It cannot hear of this from the hub.
    await pull.setMode("Push");
    await expect.poll(holder).toBe("Push");
    await pull.stop();
    await untilRuled();
  } finally {
    await pull.close();
    await toHub.close();
  }
});

test("a cluster that leaves loses the webhook, though the hub's token is revoked first", async () => {
  const { apiVersion, kind, metadata, spec } = await clusterOn(3);
  const access = pushAccessIn(await fleet.hub.get(secrets, { ...at, name: PUSH_SECRET }));
  const isClear = async () => !(await configuration()) && !(await holder());
  const leave = () => leaveCluster(as(), { ...at, workloads: "keep" });
  try {
    await leave();
    await expect.poll(isClear).toBe(true);

    const kubeconfig = renderKubeconfig([fleet.access.members[2]]);
    await joinCluster(as(), joining.parse({ name: at.name, kubeconfig }));
    await untilRuled();
    await leave();
    await expect.poll(isClear).toBe(true);
  } finally {
    const { labels, annotations } = metadata;
    await fleet.hub.delete(managedClusters, at);
    await storePushAccess(fleet.hub, at.namespace, access);
    await fleet.hub.create(managedClusters, {
      apiVersion,
      kind,
      metadata: { ...at, labels, annotations },
      spec,
    });
    await untilHealth(3, "True");
  }
  await untilRuled();
});
