import type { Feed } from "./feed";
import { type AnyObject, dig, isRecord, splitApiVersion } from "./object";
import { addAmounts, type Amounts, largestAmounts, parseAmounts } from "./quantity";

type Fields = Record<string, unknown>;

const DIVISIBLE_KINDS = ["Deployment", "StatefulSet", "ReplicaSet"];

export function isDivisible({ apiVersion, kind }: Pick<Feed, "apiVersion" | "kind">): boolean {
  return splitApiVersion(apiVersion).group === "apps" && DIVISIBLE_KINDS.includes(kind);
}

const WITH_PODS = /^(v1 (Pod|ReplicationController)|apps\/v1 DaemonSet|batch\/v1 (Cron)?Job)$/;

/** A pod, or a kind that makes pods from a template. */
export function hasPods(type: Pick<Feed, "apiVersion" | "kind">): boolean {
  return isDivisible(type) || WITH_PODS.test(`${type.apiVersion} ${type.kind}`);
}

/** Undefined for a kind without replicas. An absent count means 1, as it does to Kubernetes. */
export function replicasOf(object: AnyObject): number | undefined {
  if (!isDivisible(object)) return undefined;
  const replicas = dig(object, "spec", "replicas");
  return typeof replicas === "number" ? replicas : 1;
}

/** The counts of the workloads among some objects, by feed key. */
export function replicasIn(
  objects: Iterable<{ key: string; object: AnyObject }>,
): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { key, object } of objects) {
    const count = replicasOf(object);
    if (count !== undefined) counts.set(key, count);
  }
  return counts;
}

export function hasValidReplicas(object: AnyObject): boolean {
  const replicas = dig(object, "spec", "replicas") ?? 1;
  return (
    !isDivisible(object) ||
    (typeof replicas === "number" && replicas >= 0 && (replicas | 0) === replicas)
  );
}

export function withReplicas(object: AnyObject, replicas: number): AnyObject {
  return { ...object, spec: { ...fieldsOf(object.spec), replicas } };
}

/** A feed is any JSON, so each reader takes a field of the wrong type as empty. */
export function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

export function itemsOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

function templateOf(object: AnyObject): unknown {
  if (object.kind === "Pod") return object;
  const owner = object.kind === "CronJob" ? dig(object, "spec", "jobTemplate") : object;
  return dig(owner, "spec", "template");
}

export function podSpecOf(object: AnyObject): Fields {
  return fieldsOf(dig(templateOf(object), "spec"));
}

/** A pod, or one as a workload's controller would send it, less the labels that the controller adds. */
export function podOf(object: AnyObject): AnyObject {
  if (object.kind === "Pod") return object;
  const { name, namespace } = object.metadata;
  const labels = fieldsOf(dig(templateOf(object), "metadata", "labels")) as Record<string, string>;
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name, namespace, labels },
    spec: podSpecOf(object),
  };
}

export function imagesOf(object: AnyObject): string[] {
  const images = itemsOf(podSpecOf(object).containers).map((container) => container.image);
  return images.filter((image) => typeof image === "string");
}

/** A missing request takes the limit. */
function requestsOf(holder: Fields): Amounts {
  const { limits, requests } = fieldsOf(holder.resources);
  return parseAmounts({ ...fieldsOf(limits), ...fieldsOf(requests) });
}

/** What the scheduler reserves for one pod. */
export function podRequests(podSpec: Fields): Amounts {
  // A sidecar is an init container that keeps running, beside every container after it.
  const sidecars: Amounts[] = [];
  const startUpPeaks = itemsOf(podSpec.initContainers).map((container) => {
    const peak = addAmounts([...sidecars, requestsOf(container)]);
    if (container.restartPolicy === "Always") sidecars.push(requestsOf(container));
    return peak;
  });
  const running = addAmounts([...sidecars, ...itemsOf(podSpec.containers).map(requestsOf)]);
  const podLevel = parseAmounts(fieldsOf(dig(podSpec, "resources", "requests")));
  const needs = new Map([...largestAmounts([running, ...startUpPeaks]), ...podLevel]);
  return addAmounts([needs, parseAmounts(fieldsOf(podSpec.overhead))]);
}
