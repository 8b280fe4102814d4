import { describe, expect, onTestFinished, test, vi } from "vitest";
import { builtIn, events, namespaces } from "@/lib/model/core-resources";
import { claims, nodes, pods, volumes } from "@/lib/sandbox/kubelet/objects";
import { createNamespace, fleet, uniqueName } from "./support/fleet";
import { deployments } from "./support/objects";

const [amd64Member, mixedMember, arm64Member] = fleet.members;

const statefulSets = builtIn("apps/v1", "StatefulSet", "statefulsets", true);
const daemonSets = builtIn("apps/v1", "DaemonSet", "daemonsets", true);
const jobs = builtIn("batch/v1", "Job", "jobs", true);

function workload(image = "nginx:1.27", podSpec = {}) {
  const labels = { app: "web" };
  const template = {
    metadata: { labels },
    spec: { containers: [{ name: "web", image }], ...podSpec },
  };
  return { selector: { matchLabels: labels }, template };
}

/** Creates one object in a namespace of its own. */
async function run(member, resource, spec) {
  const namespace = await createNamespace(member, "kubelets");
  onTestFinished(() => member.delete(namespaces, { name: namespace }));
  const metadata = { name: "web", namespace };
  const { apiVersion, kind } = resource;
  // A pod is refused until its namespace has a service account.
  await vi.waitFor(() => member.create(resource, { apiVersion, kind, metadata, spec }));
  return {
    metadata,
    status: async () => (await member.get(resource, metadata)).status,
    pods: async () => (await member.list(pods, { namespace })).items,
  };
}

describe("workloads", () => {
  test("a Deployment becomes ready, and rolls to a new image", async () => {
    const app = await run(amd64Member, deployments, { replicas: 3, ...workload() });
    await expect.poll(app.status).toMatchObject({ readyReplicas: 3 });
    expect(new Set((await app.pods()).map((pod) => pod.status.podIP)).size).toBe(3);

    await amd64Member.mergePatch(deployments, app.metadata, { spec: workload("nginx:1.28") });
    const running = { image: "nginx:1.28", ready: true, state: { running: {} } };
    await expect
      .poll(app.pods)
      .toMatchObject(Array(3).fill({ status: { phase: "Running", containerStatuses: [running] } }));
  });

  test("a DaemonSet runs on every node", async () => {
    const app = await run(mixedMember, daemonSets, workload());
    await expect.poll(app.status).toMatchObject({ desiredNumberScheduled: 6, numberReady: 6 });
  });

  test("a Job completes", async () => {
    const { template } = workload("busybox", { restartPolicy: "OnFailure" });
    const app = await run(arm64Member, jobs, { completions: 2, template });
    await expect.poll(app.status).toMatchObject({
      succeeded: 2,
      completionTime: expect.any(String),
    });
  });

  test("a StatefulSet gets volumes, and all of it goes with its namespace", async () => {
    const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
    const app = await run(amd64Member, statefulSets, {
      replicas: 2,
      volumeClaimTemplates: [{ metadata: { name: "data" }, spec }],
      ...workload(),
    });
    await expect.poll(app.status).toMatchObject({ readyReplicas: 2 });
    const { namespace } = app.metadata;
    const { items } = await amd64Member.list(claims, { namespace });
    expect(items.map((claim) => claim.status.phase)).toEqual(["Bound", "Bound"]);

    await amd64Member.delete(namespaces, { name: namespace });
    await expect.poll(() => amd64Member.get(namespaces, { name: namespace })).toBeUndefined();
    for (const claim of items) {
      const name = claim.spec.volumeName;
      await expect.poll(() => amd64Member.get(volumes, { name })).toBeUndefined();
    }
  });

  test("deleting a Deployment removes its pods", async () => {
    const app = await run(amd64Member, deployments, { replicas: 2, ...workload() });
    await expect.poll(app.status).toMatchObject({ readyReplicas: 2 });
    await amd64Member.delete(deployments, app.metadata);
    await expect.poll(app.pods).toEqual([]);
  });
});

describe("an image for one architecture", () => {
  test("runs on its own, and crashes on the other", async () => {
    const app = await run(mixedMember, daemonSets, workload("arm64v8/nginx:1.27"));
    const states = async () =>
      (await app.pods())
        .map((pod) => pod.status.containerStatuses?.[0].state)
        .map((state) => (state?.running ? "Running" : state?.waiting.reason))
        .sort();
    await expect.poll(states).toEqual([...Array(4).fill("CrashLoopBackOff"), "Running", "Running"]);
    await expect.poll(app.status).toMatchObject({ numberReady: 2, numberUnavailable: 4 });

    const { items } = await mixedMember.list(events, {
      namespace: app.metadata.namespace,
      fieldSelector: "reason=BackOff",
    });
    expect(items).toHaveLength(4);
  });

  test("recovers when the pod's image is mended", async () => {
    const app = await run(arm64Member, pods, workload("shop/web:1-amd64").template.spec);
    const terminated = { exitCode: 255, message: expect.stringContaining("exec format error") };
    await expect
      .poll(app.status)
      .toMatchObject({ containerStatuses: [{ ready: false, lastState: { terminated } }] });

    await arm64Member.json({
      method: "PATCH",
      path: `/api/v1/namespaces/${app.metadata.namespace}/pods/web`,
      contentType: "application/json-patch+json",
      body: [{ op: "replace", path: "/spec/containers/0/image", value: "shop/web:1-arm64" }],
    });
    await expect.poll(app.status).toMatchObject({ containerStatuses: [{ ready: true }] });
  });

  test("fails a Job on the other", async () => {
    const { template } = workload("amd64/busybox", { restartPolicy: "Never" });
    const app = await run(arm64Member, jobs, { backoffLimit: 0, template });
    await expect.poll(app.status).toMatchObject({ failed: 1 });
  });
});

test("a node that the user adds becomes ready and runs pods", async () => {
  const name = uniqueName("node");
  const labels = { "kubernetes.io/hostname": name };
  const taints = [{ key: name, effect: "NoSchedule" }];
  const node = { apiVersion: "v1", kind: "Node", metadata: { name, labels }, spec: { taints } };
  await amd64Member.create(nodes, node);
  onTestFinished(() => amd64Member.delete(nodes, { name }));

  const placement = { nodeSelector: labels, tolerations: taints };
  const app = await run(amd64Member, pods, workload("nginx", placement).template.spec);
  await expect.poll(app.status).toMatchObject({ phase: "Running" });
  await amd64Member.delete(pods, app.metadata);
  await expect.poll(app.pods).toEqual([]);
});
