import { expect, test } from "vitest";
import { failed, healthOf, progressing, READY, worst } from "./health";

const condition = (type: string, status: string, observedGeneration?: number) => ({
  conditions: [{ type, status, observedGeneration }],
});
const rolledOut = { observedGeneration: 2, replicas: 3, updatedReplicas: 3, availableReplicas: 3 };
const daemons = {
  observedGeneration: 2,
  desiredNumberScheduled: 2,
  currentNumberScheduled: 2,
  updatedNumberScheduled: 2,
  numberAvailable: 2,
};
const three = { replicas: 3 };
const onDelete = { ...three, updateStrategy: { type: "OnDelete" } };
const partitioned = { ...three, updateStrategy: { rollingUpdate: { partition: 2 } } };
const CRD = "apiextensions.k8s.io/v1 CustomResourceDefinition";

test.each<[string, object, object | undefined, string]>([
  ["apps/v1 Deployment", three, rolledOut, "Ready"],
  ["apps/v1 Deployment", { replicas: 0 }, { observedGeneration: 2 }, "Ready"],
  ["apps/v1 Deployment", { replicas: 0 }, undefined, "Progressing"],
  ["apps/v1 Deployment", {}, { observedGeneration: 2 }, "Progressing"],
  ["apps/v1 Deployment", three, { ...rolledOut, observedGeneration: 1 }, "Progressing"],
  ["apps/v1 Deployment", three, { ...rolledOut, updatedReplicas: 2 }, "Progressing"],
  ["apps/v1 Deployment", three, { ...rolledOut, replicas: 4 }, "Progressing"],
  ["apps/v1 Deployment", three, { ...rolledOut, availableReplicas: 2 }, "Progressing"],
  ["apps/v1 Deployment", three, { ...rolledOut, ...condition("Progressing", "False") }, "Failed"],
  ["apps/v1 ReplicaSet", three, { ...rolledOut, updatedReplicas: undefined }, "Ready"],
  ["apps/v1 ReplicaSet", three, { ...rolledOut, ...condition("ReplicaFailure", "True") }, "Failed"],
  ["apps/v1 StatefulSet", three, { ...rolledOut, updatedReplicas: 1 }, "Progressing"],
  ["apps/v1 StatefulSet", partitioned, { ...rolledOut, updatedReplicas: 1 }, "Ready"],
  ["apps/v1 StatefulSet", partitioned, { ...rolledOut, updatedReplicas: 0 }, "Progressing"],
  ["apps/v1 StatefulSet", onDelete, { ...rolledOut, updatedReplicas: 0 }, "Ready"],
  ["apps/v1 DaemonSet", {}, daemons, "Ready"],
  ["apps/v1 DaemonSet", {}, { ...daemons, updatedNumberScheduled: 1 }, "Progressing"],
  ["apps/v1 DaemonSet", onDelete, { ...daemons, updatedNumberScheduled: 1 }, "Ready"],
  ["batch/v1 Job", {}, { active: 1 }, "Progressing"],
  ["batch/v1 Job", {}, condition("Complete", "True"), "Ready"],
  ["batch/v1 Job", {}, condition("Failed", "True"), "Failed"],
  ["v1 Pod", {}, { phase: "Running" }, "Progressing"],
  ["v1 Pod", {}, condition("Ready", "True"), "Ready"],
  ["v1 Pod", {}, { phase: "Succeeded" }, "Ready"],
  ["v1 Pod", {}, { phase: "Failed" }, "Failed"],
  ["v1 Service", {}, undefined, "Ready"],
  ["v1 Service", { type: "LoadBalancer" }, { loadBalancer: {} }, "Progressing"],
  ["v1 Service", { type: "LoadBalancer" }, { loadBalancer: { ingress: [{}] } }, "Ready"],
  ["v1 PersistentVolumeClaim", {}, { phase: "Pending" }, "Progressing"],
  ["v1 PersistentVolumeClaim", {}, { phase: "Bound" }, "Ready"],
  ["v1 PersistentVolumeClaim", {}, { phase: "Lost" }, "Failed"],
  [CRD, {}, undefined, "Progressing"],
  [CRD, {}, condition("Established", "True"), "Ready"],
  [CRD, {}, condition("NamesAccepted", "False"), "Failed"],
  ["example.com/v1 Job", {}, undefined, "Ready"],
  ["example.com/v1 Widget", {}, condition("Ready", "False"), "Progressing"],
  ["example.com/v1 Widget", {}, condition("Ready", "Unknown"), "Progressing"],
  ["example.com/v1 Widget", {}, { observedGeneration: 1 }, "Progressing"],
  ["example.com/v1 Widget", {}, condition("Ready", "True", 1), "Progressing"],
  ["example.com/v1 Widget", {}, condition("Ready", "True", 2), "Ready"],
  ["example.com/v1 Widget", {}, condition("Available", "False"), "Progressing"],
  ["example.com/v1 Widget", {}, condition("Programmed", "False"), "Progressing"],
  ["example.com/v1 Widget", {}, condition("Stalled", "True"), "Failed"],
  ["example.com/v1 Widget", {}, condition("Stalled", "True", 1), "Progressing"],
  ["v1 ReplicationController", { replicas: 0 }, undefined, "Progressing"],
  ["v1 ReplicationController", three, { ...rolledOut, availableReplicas: 0 }, "Progressing"],
  ["v1 ReplicationController", three, rolledOut, "Ready"],
  ["v1 PersistentVolume", {}, { phase: "Failed" }, "Failed"],
  ["apiregistration.k8s.io/v1 APIService", {}, undefined, "Progressing"],
  ["apiregistration.k8s.io/v1 APIService", {}, condition("Available", "True"), "Ready"],
])("%s with the spec %j and the status %j is %s", (type, spec, status, health) => {
  const [apiVersion, kind] = type.split(" ");
  const metadata = { name: "a", generation: 2 };
  expect(healthOf({ apiVersion, kind, metadata, spec, status }).health).toBe(health);
});

test("an object that is being deleted is not ready", () => {
  const metadata = { name: "a", deletionTimestamp: "2026-01-01T00:00:00Z" };
  expect(healthOf({ apiVersion: "v1", kind: "ConfigMap", metadata }).health).toBe("Progressing");
});

test("of several states, the first of the worst counts", () => {
  expect(worst([progressing("a"), failed("b"), READY, failed("c")])).toEqual(failed("b"));
  expect(worst([])).toEqual(READY);
});
