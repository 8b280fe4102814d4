import { expect, test } from "vitest";
import { podStatus } from "./pod-status";

const moment = {
  architecture: "amd64",
  hostIP: "10.0.0.1",
  podIP: "10.244.0.1",
  now: "2026-01-01T00:00:00Z",
  finished: false,
};
const good = { name: "good", image: "nginx" };
const foreign = { name: "foreign", image: "arm64v8/nginx" };
const gate = { readinessGates: [{ conditionType: "example.com/open" }] };

function podWith(spec, status = {}) {
  return { metadata: { name: "web", uid: "1" }, spec: { containers: [good], ...spec }, status };
}

function readyCondition(status) {
  return status.conditions.find(({ type }) => type === "Ready");
}

test.each([
  [{}, false, "Running", undefined],
  [{ initContainers: [{ ...good, name: "init" }] }, false, "Running", undefined],
  [gate, false, "Running", "ReadinessGatesNotReady"],
  [{ containers: [good, foreign] }, false, "Running", "ContainersNotReady"],
  [{ initContainers: [foreign] }, false, "Pending", "ContainersNotReady"],
  [{ initContainers: [foreign], restartPolicy: "Never" }, false, "Failed", "PodFailed"],
  [{ restartPolicy: "Never" }, true, "Succeeded", "PodCompleted"],
  [{ containers: [good, foreign], restartPolicy: "Never" }, true, "Failed", "PodFailed"],
  [{ containers: [foreign], restartPolicy: "OnFailure" }, true, "Running", "ContainersNotReady"],
])("%j, finished: %s, is %s (%s) and stays so", (spec, finished, phase, reason) => {
  const status = podStatus(podWith(spec), { ...moment, finished });
  expect(status.phase).toBe(phase);
  expect(readyCondition(status).status).toBe(reason ? "False" : "True");
  expect(readyCondition(status).reason).toBe(reason);

  const later = { ...moment, finished, now: "2026-01-02T00:00:00Z" };
  expect(podStatus(podWith(spec, status), later)).toStrictEqual(status);
});

test("a pod becomes ready when its gate opens", () => {
  const status = podStatus(podWith(gate), moment);
  status.conditions.push({ type: "example.com/open", status: "True" });
  const now = "2026-01-02T00:00:00Z";
  expect(readyCondition(podStatus(podWith(gate, status), { ...moment, now }))).toEqual({
    type: "Ready",
    status: "True",
    lastTransitionTime: now,
  });
});
