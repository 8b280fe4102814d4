import { liveConditions } from "@/lib/model/conditions";
import { type Health, HEALTHS, type Tally } from "@/lib/model/kinds/fields";
import { type AnyObject, dig, splitApiVersion } from "@/lib/model/object";
import { fieldsOf } from "@/lib/model/workload";
import { liveCountOf } from "./autoscaling";
import { cleansItselfUp } from "./ownership";

export interface State {
  health: Health;
  /** What it waits for, or why it failed. Empty when ready. */
  message: string;
}

export const READY: State = { health: "Ready", message: "" };
export const progressing = (message: string): State => ({ health: "Progressing", message });
export const failed = (message: string): State => ({ health: "Failed", message });

export const AWAITING_REPORT = progressing("Waiting for the cluster to take the change.");

/** Of a Job that cleans itself up. It may well have run, so it is not created again. */
export const UNSEEN_ENDING: State = {
  health: "Unknown",
  message: "The Job is gone, and was not seen to finish. Change it to run it again.",
};

/** After an agent's restart, how a Job has ended is known only from what was reported before. */
export function remembering(found: State, reported: Partial<State> | undefined): State {
  const { health, message = "" } = reported ?? {};
  const isRecalled = found.message === UNSEEN_ENDING.message;
  if (isRecalled && (health === "Ready" || health === "Failed")) return { health, message };
  return { health: found.health, message: found.message };
}

export function severity(health: Health): number {
  return HEALTHS.indexOf(health);
}

/** The first of the worst. */
export function worst(states: State[]): State {
  const { health, message } = states.reduce(
    (a, b) => (severity(b.health) > severity(a.health) ? b : a),
    READY,
  );
  return { health, message };
}

export function tallyOf(healths: Health[]): Tally {
  const tally = { Ready: 0, Progressing: 0, Unknown: 0, Failed: 0 };
  for (const health of healths) tally[health] += 1;
  return tally;
}

/** Judges an object as its member reports it. A status about an older generation counts for nothing. */
export function healthOf(live: AnyObject): State {
  if (live.metadata.deletionTimestamp && !cleansItselfUp(live))
    return progressing("It is being deleted, and will be created again.");
  const check = CHECKS.get(`${splitApiVersion(live.apiVersion).group}/${live.kind}`);
  const seen = dig(live, "status", "observedGeneration") ?? (isWorkload(live) ? 0 : Infinity);
  if (Number(seen) < (live.metadata.generation ?? 0)) return UNSEEN;
  return (check ?? byConditions)(live);
}

const UNSEEN = progressing("Its controller has not seen the change yet.");

/** These always report the generation that they have seen. */
function isWorkload({ apiVersion, kind }: AnyObject): boolean {
  return apiVersion === "apps/v1" || (apiVersion === "v1" && kind === "ReplicationController");
}

function counter(live: AnyObject, name: string): number {
  return Number(dig(live, "status", name) ?? 0);
}

/** The condition's own words, if it has this status. */
function conditionText(
  live: AnyObject,
  type: string,
  status: "True" | "False" | "Unknown",
): string | undefined {
  const found = liveConditions(live).find((each) => each.type === type && each.status === status);
  return found && String(found.message || found.reason || `${type} is ${status}.`);
}

function rollout(wanted: number, counts: { updated: number; ready: number; total: number }): State {
  if (counts.updated < wanted && counts.total > counts.updated)
    return progressing(`${counts.updated} of ${wanted} replicas are updated.`);
  if (counts.total > wanted)
    return progressing(`${counts.total - wanted} old replicas are still running.`);
  return counts.ready < wanted
    ? progressing(`${counts.ready} of ${wanted} replicas are ready.`)
    : READY;
}

function replicaSet(live: AnyObject, updated = counter(live, "replicas")): State {
  const failure = conditionText(live, "ReplicaFailure", "True");
  if (failure) return failed(failure);
  const ready = counter(live, "availableReplicas");
  return rollout(liveCountOf(live) ?? 1, { updated, ready, total: counter(live, "replicas") });
}

function deployment(live: AnyObject): State {
  const stuck = conditionText(live, "Progressing", "False");
  return stuck ? failed(stuck) : replicaSet(live, counter(live, "updatedReplicas"));
}

/** Pods that its own strategy leaves on the old template are as they should be. */
function statefulSet(live: AnyObject): State {
  const strategy = fieldsOf(dig(live, "spec", "updateStrategy"));
  const spared =
    strategy.type === "OnDelete"
      ? Infinity
      : Number(dig(strategy, "rollingUpdate", "partition") ?? 0);
  return replicaSet(live, counter(live, "updatedReplicas") + spared);
}

function daemonSet(live: AnyObject): State {
  const total = counter(live, "currentNumberScheduled");
  const onDelete = dig(live, "spec", "updateStrategy", "type") === "OnDelete";
  const updated = onDelete ? total : counter(live, "updatedNumberScheduled");
  return rollout(counter(live, "desiredNumberScheduled"), {
    updated,
    ready: counter(live, "numberAvailable"),
    total,
  });
}

function job(live: AnyObject): State {
  const failure = conditionText(live, "Failed", "True");
  if (failure) return failed(failure);
  return conditionText(live, "Complete", "True") ? READY : progressing("The Job has not finished.");
}

function pod(live: AnyObject): State {
  const phase = dig(live, "status", "phase");
  if (phase === "Failed")
    return failed(String(dig(live, "status", "message") ?? "The pod failed."));
  if (phase === "Succeeded" || conditionText(live, "Ready", "True")) return READY;
  return progressing(conditionText(live, "PodScheduled", "False") ?? "The pod is not ready.");
}

function service(live: AnyObject): State {
  const waits =
    dig(live, "spec", "type") === "LoadBalancer" && !dig(live, "status", "loadBalancer", "ingress");
  return waits ? progressing("The load balancer has no address yet.") : READY;
}

function claim(live: AnyObject): State {
  const phase = dig(live, "status", "phase");
  if (phase === "Lost") return failed("The claim has lost its volume.");
  return phase === "Bound" ? READY : progressing("The claim has no volume yet.");
}

function definition(live: AnyObject): State {
  const refusal = conditionText(live, "NamesAccepted", "False");
  if (refusal) return failed(refusal);
  return conditionText(live, "Established", "True")
    ? READY
    : progressing("The kind is not served yet.");
}

function volume(live: AnyObject): State {
  return dig(live, "status", "phase") === "Failed"
    ? failed(String(dig(live, "status", "message") ?? "The volume has failed."))
    : READY;
}

function apiService(live: AnyObject): State {
  return conditionText(live, "Available", "True")
    ? READY
    : progressing(conditionText(live, "Available", "False") ?? "The API is not available yet.");
}

/** Another system's controller may write no status at all. */
function nodeGroup(live: AnyObject): State {
  const { state = "Satisfied", message } = fieldsOf(live.status);
  return state === "Satisfied" ? READY : failed(String(message ?? state));
}

/** The conditions by which other kinds commonly say that they work. The first that an object has counts. */
const READY_CONDITIONS = ["Ready", "Available", "Programmed", "Accepted"];

function byConditions(live: AnyObject): State {
  const conditions = liveConditions(live);
  const type = READY_CONDITIONS.find((name) => conditions.some((each) => each.type === name)) ?? "";
  const isOutdated = conditions.some(
    (each) =>
      (each.type === type || (each.type === "Stalled" && each.status === "True")) &&
      Number(each.observedGeneration || Infinity) < (live.metadata.generation ?? 0),
  );
  if (isOutdated) return UNSEEN;
  const stalled = conditionText(live, "Stalled", "True");
  if (stalled) return failed(stalled);
  const waiting = conditionText(live, type, "False") ?? conditionText(live, type, "Unknown");
  return waiting ? progressing(waiting) : READY;
}

const CHECKS = new Map<string, (live: AnyObject) => State>([
  ["apps/Deployment", deployment],
  ["apps/ReplicaSet", replicaSet],
  ["apps/StatefulSet", statefulSet],
  ["apps/DaemonSet", daemonSet],
  ["batch/Job", job],
  ["/ReplicationController", replicaSet],
  ["/Pod", pod],
  ["assignments.kube-valet.io/NodeAssignmentGroup", nodeGroup],
  ["/Service", service],
  ["/PersistentVolumeClaim", claim],
  ["/PersistentVolume", volume],
  ["apiregistration.k8s.io/APIService", apiService],
  ["apiextensions.k8s.io/CustomResourceDefinition", definition],
]);
