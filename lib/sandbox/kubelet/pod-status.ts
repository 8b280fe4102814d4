import { sha256 } from "@/lib/model/digest";
import { isBroken, runsOn } from "./images";
import type { Condition, Container, ContainerStatus, Pod, PodStatus } from "./objects";

export interface Moment {
  architecture: string;
  hostIP: string;
  podIP: string;
  now: string;
  /** Whether the containers' work is over: a job has run its course, or the pod is being deleted. */
  finished: boolean;
  /** Images that crash on this member only. */
  crashing?: string[];
}

type Outcome = "waiting" | "running" | "completed" | "crashed";

export function hasEnded({ phase }: PodStatus = {}): boolean {
  return phase === "Succeeded" || phase === "Failed";
}

/** What a kubelet would report for a pod. Fed its own result, it returns the same. */
export function podStatus(pod: Pod, moment: Moment): PodStatus {
  const { initContainers = [], containers } = pod.spec;
  const crashes = ({ image }: Container): boolean =>
    isBroken(image) || moment.crashing?.includes(image) || !runsOn(image, moment.architecture);
  const atWork = moment.finished ? "completed" : "running";

  const stuckAt = initContainers.findIndex(crashes);
  const initialized = stuckAt < 0;
  const init = initContainers.map((container, index) => {
    if (index === stuckAt) return containerStatus(pod, container, "crashed", moment);
    if (!initialized && index > stuckAt) return containerStatus(pod, container, "waiting", moment);
    const outcome = container.restartPolicy === "Always" ? atWork : "completed";
    // An init container that has done its work counts as ready.
    return { ...containerStatus(pod, container, outcome, moment), ready: true };
  });
  const main = containers.map((container) => {
    const outcome = crashes(container) ? "crashed" : atWork;
    return containerStatus(pod, container, initialized ? outcome : "waiting", moment);
  });

  const phase = phaseOf(init, main, initialized);
  const podIP = pod.spec.hostNetwork ? moment.hostIP : moment.podIP;
  return {
    ...pod.status,
    phase,
    conditions: conditionsOf(pod, { phase, initialized, main }, moment.now),
    startTime: pod.status?.startTime ?? moment.now,
    hostIP: moment.hostIP,
    hostIPs: [{ ip: moment.hostIP }],
    podIP,
    podIPs: [{ ip: podIP }],
    ...(init.length > 0 && { initContainerStatuses: init }),
    containerStatuses: main,
  };
}

function phaseOf(
  init: ContainerStatus[],
  main: ContainerStatus[],
  initialized: boolean,
): PodStatus["phase"] {
  const failed = ({ state }: ContainerStatus): boolean => Boolean(state.terminated?.exitCode);
  if (!initialized) return init.some(failed) ? "Failed" : "Pending";
  if (!main.every(({ state }) => state.terminated)) return "Running";
  return main.some(failed) ? "Failed" : "Succeeded";
}

function containerStatus(
  pod: Pod,
  { name, image }: Container,
  outcome: Outcome,
  { now, architecture }: Moment,
): ContainerStatus {
  const base = { name, image, ready: false, started: false, restartCount: 0, lastState: {} };
  if (outcome === "waiting") {
    return { ...base, imageID: "", state: { waiting: { reason: "PodInitializing" } } };
  }

  const { initContainerStatuses = [], containerStatuses = [] } = pod.status ?? {};
  const before = [...initContainerStatuses, ...containerStatuses].find(
    (status) => status.name === name && status.image === image,
  );
  const lastRun = before?.state.terminated ?? before?.lastState?.terminated;
  const startedAt = before?.state.running?.startedAt ?? lastRun?.startedAt ?? now;
  const times = { startedAt, finishedAt: lastRun?.finishedAt ?? now };
  const created = {
    ...base,
    imageID: `sha256:${sha256(image)}`,
    containerID: `simulated://${sha256(`${pod.metadata.uid}/${name}/${image}`)}`,
  };

  if (outcome === "running") {
    return { ...created, ready: true, started: true, state: { running: { startedAt } } };
  }
  if (outcome === "completed") {
    return { ...created, state: { terminated: { exitCode: 0, reason: "Completed", ...times } } };
  }
  // A single-architecture image pulls anywhere. It is the kernel that refuses to run it.
  const cause = runsOn(image, architecture)
    ? { exitCode: 1, message: `the sandbox makes ${image} crash` }
    : { exitCode: 255, message: `exec format error: ${image} is not built for ${architecture}` };
  const crash = { terminated: { ...cause, reason: "Error", ...times } };
  if (pod.spec.restartPolicy === "Never" || pod.metadata.deletionTimestamp) {
    return { ...created, restartCount: before?.restartCount ?? 0, state: crash };
  }
  const waiting = {
    reason: "CrashLoopBackOff",
    message: `back-off 10s restarting failed container=${name} pod=${pod.metadata.name}`,
  };
  return { ...created, restartCount: 1, state: { waiting }, lastState: crash };
}

function conditionsOf(
  pod: Pod,
  facts: { phase: PodStatus["phase"]; initialized: boolean; main: ContainerStatus[] },
  now: string,
): Condition[] {
  const { phase, initialized, main } = facts;
  const known = new Map(pod.status?.conditions?.map((condition) => [condition.type, condition]));
  const set = (type: string, objection?: Pick<Condition, "reason" | "message">): void => {
    const status = objection ? "False" : "True";
    const before = known.get(type);
    const { reason, message, ...kept } = before?.status === status ? before : ({} as Condition);
    known.set(type, { lastTransitionTime: now, ...kept, type, status, ...objection });
  };

  const unready = whyUnready(phase, main);
  const gated = pod.spec.readinessGates?.some(
    ({ conditionType }) => known.get(conditionType)?.status !== "True",
  );
  set("PodScheduled");
  set("PodReadyToStartContainers", hasEnded({ phase }) ? {} : undefined);
  set("Initialized", initialized ? undefined : { reason: "ContainersNotInitialized" });
  set("ContainersReady", unready);
  set("Ready", unready ?? (gated ? { reason: "ReadinessGatesNotReady" } : undefined));
  return [...known.values()];
}

function whyUnready(
  phase: PodStatus["phase"],
  main: ContainerStatus[],
): Pick<Condition, "reason" | "message"> | undefined {
  if (phase === "Succeeded") return { reason: "PodCompleted" };
  if (phase === "Failed") return { reason: "PodFailed" };
  const names = main.filter(({ ready }) => !ready).map(({ name }) => name);
  if (names.length === 0) return undefined;
  const message = `containers with unready status: [${names.join(" ")}]`;
  return { reason: "ContainersNotReady", message };
}
