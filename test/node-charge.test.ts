import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "vitest";
import { residentMegabytes } from "@/bench/figures";
import { joining } from "@/lib/contract/membership";
import { tokenKubeconfig } from "@/lib/kube/kubeconfig-text";
import { CHARGE, leases } from "@/lib/kube/lease";
import { customResourceDefinitions, pods } from "@/lib/model/core-resources";
import { LABEL } from "@/lib/model/labels";
import { GATE, PLACEMENT_FINALIZER } from "@/lib/model/multiarch";
import { podPlacementConfigs } from "@/lib/model/resources";
import { CONFIGURATION, webhookConfigurations } from "@/lib/reconcile/agent/webhook/configuration";
import { joinCluster } from "@/lib/service/join";
import { leaveCluster } from "@/lib/service/leave";
import { clientOf, rememberCluster } from "./support/clusters";
import { Controllers } from "./support/controllers";
import { fleet, uniqueName } from "./support/fleet";
import { marksOn, nodeGroup, putGroup } from "./support/node-groups";
import { podIn, podRule } from "./support/objects";
import { serveImages } from "./support/image-server";
import {
  configOn,
  configure,
  placementConfig,
  removeConfigs,
  runPod,
} from "./support/pod-placement";
import { admitted, enforce, removeRules } from "./support/pod-rules";
import { startProxy } from "./support/proxy";
import { switchToPull } from "./support/pull";
import { useService } from "./support/service";

/* Who runs member-3's node controllers, as it changes modes and leaves. */

const controllers = new Controllers({ heartbeatMs: 1000, gateDeadlineMs: 3_600_000 });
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

const isClear = async () => !(await configuration()) && !(await holder());
const leave = () => leaveCluster(as(), { ...at, workloads: "keep" });

/** Closes nodes and gates a pod, and expects a leave to undo both. */
async function expectTidyLeave() {
  const [name, registry] = [uniqueName("pack"), await serveImages()];
  const pod = { namespace: "default", name };
  try {
    const defaultAssignment = { name: "all", schedulingMode: "PackLeft" };
    await putGroup(nodeGroup(name, { defaultAssignment }), undefined, 3);
    await expect.poll(() => marksOn(name, 3)).toContain("all Avoid PreferNoSchedule");
    await configure([3]);
    await expect.poll(async () => (await configOn(3))?.metadata.finalizers).toHaveLength(1);
    registry.mode = "hanging";
    const gated = await runPod(3, pod, [registry.push("hung", "arm64")]);
    expect(gated.spec.schedulingGates).toHaveLength(1);

    await leave();
    await expect.poll(isClear).toBe(true);
    expect(new Set(await marksOn(name, 3))).toEqual(new Set(["all"]));
    expect((await clientOf(3).get(pods, pod))?.spec).not.toHaveProperty("schedulingGates");
    expect((await configOn(3))?.metadata.finalizers).toBeUndefined();
  } finally {
    registry.close();
    await clientOf(3).delete(pods, pod);
    await clientOf(3).delete(podPlacementConfigs, { name: "cluster" });
  }
}

test("a Push cluster that leaves is left with no webhook, gate or closed node, though its token is revoked", async () => {
  const restore = await rememberCluster(3);
  try {
    await leave();
    await expect.poll(isClear).toBe(true);

    const kubeconfig = tokenKubeconfig([fleet.access.members[2]]);
    await joinCluster(as(), joining.parse({ name: at.name, kubeconfig }));
    await untilRuled();
    // As a Pull agent leaves it when it is cut off.
    const disowned = { metadata: { ownerReferences: null } };
    await clientOf(3).mergePatch(webhookConfigurations, { name: CONFIGURATION }, disowned);
    await expect
      .poll(async () => (await configuration())?.metadata.ownerReferences)
      .toHaveLength(1);
    await expectTidyLeave();
  } finally {
    await restore();
    await removeConfigs();
  }
  await untilRuled();
});

test("a Pull agent answers at the address of its flags, and tidies up when its cluster leaves", async () => {
  const restore = await rememberCluster(3);
  const free = createServer().listen(0, "127.0.0.1");
  await once(free, "listening");
  const { port } = free.address() as AddressInfo;
  await once(free.close(), "close");
  const url = `https://localhost:${port}/behind/a/path`;
  const pull = await switchToPull({ hub: fleet.access.hub, member: fleet.access.members[2] });
  try {
    const unfit = await pull.start("--webhook-url", url);
    await expect.poll(unfit.log).toContain("add --webhook-listen");

    await pull.start("--webhook-listen", `127.0.0.1:${port}`, "--webhook-url", url);
    await expect.poll(holder).toBe("Pull");
    await untilRuled();
    expect((await configuration())?.webhooks).toContainEqual(
      expect.objectContaining({
        clientConfig: expect.objectContaining({ url: expect.stringContaining(`${url}/`) }),
      }),
    );
    await expectTidyLeave();
  } finally {
    await pull.stop();
    await restore();
    await pull.close();
    await removeConfigs();
  }
  await untilRuled();
});

test("an agent that resigns leaves the gates and the finalizer of another system's config", async () => {
  const restore = await rememberCluster(3);
  const member = clientOf(3);
  const ownKind = async (owner: string) => {
    await controllers.stop();
    await member.mergePatch(
      customResourceDefinitions,
      { name: `${podPlacementConfigs.plural}.multiarch.openshift.io` },
      { metadata: { labels: { [LABEL.managedBy]: owner } } },
    );
    await controllers.start();
  };
  const metadata = { name: "cluster", finalizers: [PLACEMENT_FINALIZER] };
  const pod = { namespace: "default", name: uniqueName() };
  const schedulingGates = [{ name: GATE }];
  try {
    await ownKind("operator");
    await member.apply(podPlacementConfigs, { ...placementConfig(), metadata });
    await runPod(3, pod, ["web:1"], { schedulingGates });
    await untilRuled();
    await leave();
    await expect.poll(isClear).toBe(true);
    expect((await configOn(3))?.metadata).toMatchObject(metadata);
    expect((await member.get(pods, pod))?.spec).toMatchObject({ schedulingGates });
  } finally {
    await member.delete(pods, pod);
    await ownKind("berth");
    await restore();
    await removeConfigs();
  }
  await untilRuled();
});
