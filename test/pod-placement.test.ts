import { afterAll, afterEach, expect, onTestFinished, test } from "vitest";
import { builtIn, events, namespaces, nodes, pods, secrets } from "@/lib/model/core-resources";
import { GATE, POD_LABEL, supportLabel } from "@/lib/model/multiarch";
import { managedClusters, podPlacementConfigs } from "@/lib/model/resources";
import { getArchitectures } from "@/lib/service/architectures";
import { getOverview } from "@/lib/service/overview";
import { testPod } from "@/lib/service/pod-outlook";
import { getPodTrail } from "@/lib/service/pod-trail";
import { App } from "./support/app";
import { clientOf, on, proxyHub } from "./support/clusters";
import { useControllers } from "./support/controllers";
import { createNamespace, fleet } from "./support/fleet";
import { pullSecret, serveImages } from "./support/image-server";
import { deployment, podIn } from "./support/objects";
import {
  configOn,
  configure,
  placementConfig,
  released,
  removeConfigs,
  runPod,
  untilPod,
} from "./support/pod-placement";
import { admitted, inventoryOn } from "./support/pod-rules";
import { useService } from "./support/service";

const QUICK = { gateDeadlineMs: 3000, imageRetryMs: 20 };
const NEVER = 3_600_000;
const LOGIN = { username: "robot", password: "correct-horse-battery" };

const controllers = useControllers({ imageRetryMs: 20 });
const { as } = useService(controllers);
// It has four amd64 nodes and two arm64 nodes.
const member = clientOf(2);
const [open, locked] = await Promise.all([serveImages(), serveImages(LOGIN)]);
const spaces: string[] = [];

afterEach(async () => {
  open.recover();
  await Promise.all(spaces.splice(0).map((name) => member.delete(namespaces, { name })));
});
afterAll(async () => {
  await removeConfigs();
  open.close();
  locked.close();
});

async function newSpace() {
  spaces.push(await createNamespace(member));
  return spaces.at(-1)!;
}
const required = ({ spec }) =>
  spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
const only = (...values: string[]) => [
  { matchExpressions: [{ key: "kubernetes.io/arch", operator: "In", values }] },
];
const reasonsOf = async ({ metadata: { namespace, uid } }) =>
  (await member.list(events, { namespace, fieldSelector: `involvedObject.uid=${uid}` })).items.map(
    ({ type, reason }) => `${type} ${reason}`,
  );
const CLUSTER = { namespace: "member-2", name: "member-2" };
const stepOf = async ({ apiVersion, kind, metadata: { namespace, name } }) =>
  (await getPodTrail(as(), { ...CLUSTER, apiVersion, kind, in: namespace, object: name })).trail
    .architecture;
const page = () => getArchitectures(as(), { q: "", clusters: 1, failures: 1, apps: 1, images: 1 });

test("the scheduler puts pods on nodes that can run their images, which are looked up once", async () => {
  const skip = { key: "skip", operator: "DoesNotExist" };
  await configure([2], { namespaceSelector: { matchExpressions: [skip] } });
  const [namespace, skipped] = [await newSpace(), await newSpace()];
  await member.mergePatch(namespaces, { name: skipped }, { metadata: { labels: { skip: "" } } });
  const [arm, amd] = [open.push("one", "arm64"), open.push("other", "amd64")];
  const both = open.push("both", "amd64", "arm64");
  const run = (name: string, images: string[], spec?: object) =>
    runPod(2, { namespace, name }, images, spec);

  const many = await Promise.all([1, 2, 3, 4, 5, 6].map((n) => run(`arm-${n}`, [both, arm])));
  const [torn, remote, waiting] = await Promise.all([
    run("torn", [arm], { initContainers: [{ name: "init", image: amd }] }),
    run("remote", ["nginx"]),
    run("waiting", [both], { schedulingGates: [{ name: "example.com/other" }] }),
  ]);
  for (const pod of many) {
    expect(pod.spec.schedulingGates).toEqual([{ name: GATE }]);
    const placed = await untilPod(2, pod, ({ spec }) => spec.nodeName);
    const node = await member.get(nodes, { name: placed.spec.nodeName });
    expect(node?.metadata.labels?.["kubernetes.io/arch"]).toBe("arm64");
    expect(required(placed)).toEqual(only("arm64"));
    expect(placed.metadata.labels).toMatchObject({
      [GATE]: "removed",
      [POD_LABEL.single]: "",
      [supportLabel("arm64")]: "",
    });
    // Its creation, and one update.
    expect(placed.metadata.generation).toBe(2);
  }
  await expect
    .poll(() => reasonsOf(many[0]))
    .toEqual(
      expect.arrayContaining(
        ["SchedGateAdded", "PredicateSet", "SchedGateRemovalSuccess"].map(
          (reason) => `Normal ArchAware${reason}`,
        ),
      ),
    );

  expect(await stepOf(many[0])).toMatchObject({ images: [both, arm], allowed: ["arm64"] });
  const daemons = { ...deployment(namespace, "daemons", 1), kind: "DaemonSet" };
  expect(testPod(as(), { ...CLUSTER, yaml: JSON.stringify(daemons) }).architecture.message).toBe(
    "The cluster does not inspect its images: it belongs to a DaemonSet.",
  );

  const stuck = await untilPod(2, torn, ({ status }) =>
    status.conditions?.some(({ reason }) => reason === "Unschedulable"),
  );
  expect(stuck.metadata.labels).toHaveProperty([POD_LABEL.none]);
  await expect.poll(() => reasonsOf(torn)).toContain("Warning NoSupportedArchitecturesFound");
  const other = await untilPod(2, waiting, required);
  expect(other.spec.schedulingGates).toEqual([{ name: "example.com/other" }]);
  expect((await released(2, remote)).metadata.annotations[POD_LABEL.error]).toBe(
    "nginx: this cluster asks only mirrors, and docker.io has none",
  );
  expect(["one", "other", "both"].map(open.lookUpsOf)).toEqual([1, 1, 1]);

  const chosen = podIn(namespace, {}, { nodeSelector: { "kubernetes.io/arch": "amd64" } });
  expect((await admitted(2, chosen)).metadata.labels[GATE]).toBe("not-set");
  for (const pod of [chosen, podIn(skipped), podIn("kube-system")])
    expect((await admitted(2, pod)).spec.schedulingGates).toBeUndefined();
});

test("the config is a singleton, in both of its versions", async () => {
  const older = { ...podPlacementConfigs, apiVersion: "multiarch.openshift.io/v1alpha1" };
  await configure([2]);
  expect(await member.get(older, { name: "cluster" })).toMatchObject({
    apiVersion: older.apiVersion,
    spec: { logVerbosity: "Normal" },
  });
  const second = { ...placementConfig(), metadata: { name: "second" } };
  await expect(member.create(podPlacementConfigs, second)).rejects.toThrow(/metadata.name/);
});

test("a pod's pull secret serves that pod alone, and is written nowhere", async () => {
  const scoring = { enabled: true, platforms: [{ architecture: "arm64", weight: 50 }] };
  await configure([2], {
    logVerbosity: "TraceAll",
    fallbackArchitecture: "amd64",
    plugins: { nodeAffinityScoring: scoring },
  });
  await expect.poll(() => page().clusters.items[0].fallback).toBe("amd64");
  const namespace = await newSpace();
  const image = locked.push("private", "arm64");
  await member.create(secrets, pullSecret(namespace, locked.host, LOGIN));
  const imagePullSecrets = [{ name: "missing" }, { name: "pull" }];
  const own = await released(
    2,
    await runPod(2, { namespace, name: "own" }, [image], { imagePullSecrets }),
  );
  expect(required(own)).toEqual(only("arm64"));
  expect(own.spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution).toEqual([
    { weight: 50, preference: only("arm64")[0] },
  ]);

  const other = await released(2, await runPod(2, { namespace, name: "other" }, [image]));
  expect(required(other)).toEqual(only("amd64"));
  expect(other.metadata.labels).toMatchObject({
    [POD_LABEL.errorCount]: "5",
    [POD_LABEL.fallback]: "amd64",
  });
  await expect
    .poll(() => page().failures.items)
    .toContainEqual(expect.objectContaining({ image, pods: 1, skipped: false }));

  const told = await member.list(events, { namespace });
  const written = JSON.stringify([controllers.log, own, other, told, await inventoryOn(2)]);
  expect(controllers.log.join()).toContain(`${image}: linux/arm64`);
  for (const secret of [LOGIN.password, btoa(`${LOGIN.username}:${LOGIN.password}`)])
    expect(written).not.toContain(secret);
});

test("a gated pod's replacement is released while the registry is down, and the failure is shown", async () => {
  await configure([2]);
  const app = await App.create();
  const image = open.push("outage", "amd64");
  open.mode = "down";
  const containers = [{ name: "web", image }];
  await app.deliver([deployment(app.space, "web", 1, { containers })], { subscribers: [on(2)] });
  await app.ready();
  const running = async () => (await member.list(pods, { namespace: app.space })).items;
  const [first] = await running();
  await member.delete(pods, first.metadata, { gracePeriodSeconds: 0 });
  await expect.poll(running).toMatchObject([
    {
      metadata: {
        uid: expect.not.stringMatching(first.metadata.uid!),
        annotations: { [POD_LABEL.error]: `${image}: ${open.host} answered with HTTP 503` },
      },
      status: { phase: "Running" },
    },
  ]);
  await expect
    .poll(() => getOverview(as()).attention.flatMap(({ subjects }) => subjects.items))
    .toContainEqual({
      subject: { type: "image", name: image },
      message: `${image}: ${open.host} answered with HTTP 503. It affects 1 pod.`,
      since: expect.any(String),
    });
});

test("gates lift at the deadline: with a registry that hangs, a refused update, a paused cluster and no hub", async () => {
  const hub = await proxyHub();
  await controllers.start({ ...QUICK, hub: hub.access });
  await configure([2]);
  const [namespace, guarded] = [await newSpace(), await newSpace()];
  await forbidAffinityIn(guarded);
  const known = "registry.example/media/encoder:7.1.0";
  const pause = (paused: string | null) =>
    fleet.hub.mergePatch(
      managedClusters,
      { namespace: "member-2", name: "member-2" },
      { metadata: { annotations: { "berth.dev/paused": paused } } },
    );
  onTestFinished(async () => void (await pause(null)));
  await controllers.untilSeen(await pause("true"));
  hub.fail(() => 503);
  await expect.poll(() => controllers.view.fresh).toBe(false);
  open.mode = "hanging";

  const gated = await Promise.all([
    runPod(2, { namespace, name: "hung" }, [open.push("hung", "amd64")]),
    runPod(2, { namespace: guarded, name: "refused" }, [known]),
  ]);
  expect(gated.map(({ spec }) => spec.schedulingGates.length)).toEqual([1, 1]);
  const [hung, refused] = await Promise.all(gated.map((pod) => released(2, pod)));
  expect(hung.metadata.annotations[POD_LABEL.error]).toContain("before the deadline");
  expect([required(hung), required(refused)]).toEqual([undefined, undefined]);
  await expect.poll(() => reasonsOf(refused)).toContain("Warning ArchAwareSchedGateRemovalFailed");
  hub.heal();
  await expect
    .poll(() => stepOf(refused))
    .toMatchObject({ message: "It was released to any node." });
});

test("a restart takes up the pods that were gated, and deleting the config releases them first", async () => {
  await controllers.start({ gateDeadlineMs: NEVER });
  await configure([2]);
  const namespace = await newSpace();
  open.mode = "hanging";
  const run = (name: string) => runPod(2, { namespace, name }, [open.push(name, "arm64")]);
  const before = await run("before");
  await expect
    .poll(() => page().gated.items)
    .toMatchObject([{ namespace, name: "before", why: "Its images are being inspected." }]);
  expect((await stepOf(before)).message).toBe("It is gated while its images are inspected.");
  const settled = (await configOn(2))?.metadata.resourceVersion;

  await controllers.stop();
  expect((await run("meanwhile")).spec.schedulingGates).toBeUndefined();
  open.recover();
  await controllers.start({ gateDeadlineMs: NEVER });
  expect(required(await released(2, before))).toEqual(only("arm64"));
  await expect
    .poll(async () => (await admitted(2, podIn(namespace))).spec.schedulingGates)
    .toBeDefined();
  expect((await configOn(2))?.metadata.resourceVersion).toBe(settled);

  open.mode = "hanging";
  const last = await run("last");
  expect(last.spec.schedulingGates).toHaveLength(1);
  const held = placementConfig();
  const finalizers = ["example.com/hold"];
  await member.apply(podPlacementConfigs, { ...held, metadata: { ...held.metadata, finalizers } });
  await member.delete(podPlacementConfigs, held.metadata);
  await expect
    .poll(async () => (await configOn(2))?.metadata.finalizers)
    .toEqual(["example.com/hold"]);
  expect((await member.get(pods, last.metadata))?.spec).not.toHaveProperty("schedulingGates");
  expect((await admitted(2, podIn(namespace))).spec.schedulingGates).toBeUndefined();
  expect((await configOn(2))?.status?.conditions).toContainEqual(
    expect.objectContaining({ type: "Deprovisioning", status: "True" }),
  );
  await member.mergePatch(podPlacementConfigs, held.metadata, { metadata: { finalizers: [] } });
});

/** A policy of the member's own, which refuses any pod with an affinity. */
async function forbidAffinityIn(name: string) {
  const apiVersion = "admissionregistration.k8s.io/v1";
  const kind = "ValidatingAdmissionPolicy";
  const policies = builtIn(apiVersion, kind, "validatingadmissionpolicies", false);
  const bindings = builtIn(
    apiVersion,
    `${kind}Binding`,
    "validatingadmissionpolicybindings",
    false,
  );
  const rule = { apiGroups: [""], apiVersions: ["v1"], resources: ["pods"], operations: ["*"] };
  const namespaceSelector = { matchLabels: { "kubernetes.io/metadata.name": name } };
  const specs = [
    {
      matchConstraints: { namespaceSelector, resourceRules: [rule] },
      validations: [{ expression: "object == null || !has(object.spec.affinity)" }],
    },
    { policyName: name, validationActions: ["Deny"] },
  ];
  for (const [index, resource] of [policies, bindings].entries()) {
    await member.create(resource, {
      apiVersion,
      kind: resource.kind,
      metadata: { name },
      spec: specs[index],
    });
    onTestFinished(() => member.delete(resource, { name }));
  }
  const trial = podIn(name, {}, { affinity: { nodeAffinity: {} } });
  await expect
    .poll(() => member.create(pods, trial, { dryRun: true }).then(() => "", String))
    .toContain(kind);
}
