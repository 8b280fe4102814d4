import { expect, test } from "vitest";
import { formatAmounts } from "./quantity";
import { hasValidReplicas, imagesOf, podRequests, replicasOf } from "./workload";

const object = (apiVersion: string, kind: string, spec: unknown) => ({
  apiVersion,
  kind,
  metadata: { name: "a" },
  spec,
});

test("only the three workloads of the apps group have replicas, and an absent count is 1", () => {
  expect(replicasOf(object("apps/v1", "StatefulSet", { replicas: 0 }))).toBe(0);
  expect(replicasOf(object("apps/v1", "Deployment", {}))).toBe(1);
  expect(replicasOf(object("apps/v1", "DaemonSet", { replicas: 2 }))).toBeUndefined();
  expect(replicasOf(object("example.com/v1", "Deployment", { replicas: 2 }))).toBeUndefined();
});

test.each([
  [0, true],
  [null, true],
  [2 ** 31 - 1, true],
  [2 ** 31, false],
  [-1, false],
  [1.5, false],
  ["2", false],
])("that %j is a valid count is %s", (replicas, verdict) => {
  expect(hasValidReplicas(object("apps/v1", "Deployment", { replicas }))).toBe(verdict);
});

test("images are found in any kind of workload, and a malformed one has none", () => {
  const pod = { containers: [{ image: "web:1" }, { image: 5 }, null] };
  const job = { template: { spec: pod } };
  expect(imagesOf(object("v1", "Pod", pod))).toEqual(["web:1"]);
  expect(imagesOf(object("batch/v1", "Job", job))).toEqual(["web:1"]);
  expect(imagesOf(object("batch/v1", "CronJob", { jobTemplate: { spec: job } }))).toEqual([
    "web:1",
  ]);
  expect(imagesOf(object("batch/v1", "Job", "text"))).toEqual([]);
});

const cpu = (cores: number) => ({ resources: { requests: { cpu: cores } } });
const sidecar = (cores: number) => ({ ...cpu(cores), restartPolicy: "Always" });

test.each<[string, Record<string, unknown>, string]>([
  ["containers add up", { containers: [cpu(1), cpu(2)] }, "3"],
  ["a limit stands in for a request", { containers: [{ resources: { limits: { cpu: 2 } } }] }, "2"],
  [
    "the largest init container counts",
    { containers: [cpu(1)], initContainers: [cpu(4), cpu(3)] },
    "4",
  ],
  ["a sidecar runs beside containers", { containers: [cpu(2)], initContainers: [sidecar(1)] }, "3"],
  ["it runs beside later init containers", { initContainers: [sidecar(1), cpu(4)] }, "5"],
  ["but not beside earlier ones", { initContainers: [cpu(4), sidecar(1)] }, "4"],
  ["the pod's own request wins", { containers: [cpu(1)], ...cpu(6) }, "6"],
  ["overhead comes on top", { containers: [cpu(1)], overhead: { cpu: 1 } }, "2"],
])("in a pod's requests, %s", (_, pod, cores) => {
  expect(formatAmounts(podRequests(pod))).toEqual({ cpu: cores });
});
