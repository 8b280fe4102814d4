import { groupBy } from "@/lib/model/collections";
import { liveCondition } from "@/lib/model/conditions";
import { type Feed, objectIdentity, pickFeed } from "@/lib/model/feed";
import { type AnyObject, byText, dig } from "@/lib/model/object";
import { controllerOf, isFinalPhase } from "@/lib/model/pod";
import { addAmounts, type Amounts, formatAmounts, parseAmounts } from "@/lib/model/quantity";
import type { ClusterInventory, ClusterStatus, InventoryNode } from "@/lib/model/resources";
import { fieldsOf, podRequests } from "@/lib/model/workload";
import { type Trouble, troubleOf } from "../delivery/causes";
import { mayKeepApart } from "../placement/capacity/needs";
import { type Load, loadOf } from "./groups/node";

/** Together these keep a ClusterInventory well below an API server's limit on one object. */
const MOST_NODE_BYTES = 900 * 1024;
const MOST_NAMESPACES = 2000;

/** All that an agent needs of a pod. It keeps no more, since pods are most of a cluster. */
export interface PodFacts {
  node?: string;
  phase?: string;
  /** As an object identity. */
  workload?: string;
  apart: boolean;
  requests: Record<string, string>;
  load: Load;
  trouble?: Trouble;
}

export function trimPod(pod: AnyObject): AnyObject {
  const { apiVersion, kind } = pod;
  const { name, namespace, resourceVersion, uid } = pod.metadata;
  const requests = { ...formatAmounts(podRequests(fieldsOf(pod.spec))), pods: "1" };
  const owner = ownerOf(pod);
  const facts: PodFacts = {
    node: dig(pod, "spec", "nodeName") as string | undefined,
    phase: dig(pod, "status", "phase") as string | undefined,
    workload: owner && objectIdentity(owner),
    apart: mayKeepApart(fieldsOf(pod.spec)),
    requests,
    load: loadOf(requests),
    trouble: troubleOf(pod),
  };
  return { apiVersion, kind, metadata: { name, namespace, resourceVersion, uid }, facts };
}

export function podFactsOf(trimmedPod: AnyObject): PodFacts {
  return trimmedPod.facts as PodFacts;
}

/** A Deployment names its ReplicaSets after itself and their template's hash. */
export function ownerOf(pod: AnyObject): Feed | undefined {
  const { namespace, labels } = pod.metadata;
  const owner = controllerOf(pod);
  if (!owner) return undefined;
  const suffix = `-${labels?.["pod-template-hash"]}`;
  const deployment = owner.kind === "ReplicaSet" &&
    owner.name.endsWith(suffix) && {
      kind: "Deployment",
      name: owner.name.slice(0, -suffix.length),
    };
  return pickFeed({ ...owner, namespace, ...deployment });
}

export function isUnfinished(trimmedPod: AnyObject): boolean {
  return !isFinalPhase(podFactsOf(trimmedPod).phase);
}

function requestedBy(trimmedPods: AnyObject[]): Amounts {
  return addAmounts(
    trimmedPods.filter(isUnfinished).map((pod) => parseAmounts(podFactsOf(pod).requests)),
  );
}

function countByWorkload(
  trimmedPods: AnyObject[],
  isDelivered: (workload: string) => boolean,
): Record<string, number> {
  const groups = groupBy(trimmedPods.filter(isUnfinished), (pod) =>
    String(podFactsOf(pod).workload),
  );
  return Object.fromEntries(
    [...groups]
      .filter(([workload]) => isDelivered(workload))
      .map(([workload, pods]) => [workload, pods.length]),
  );
}

function apartAmong(
  trimmedPods: AnyObject[],
  isDelivered: (workload: string) => boolean,
): string[] | undefined {
  const workloads = Object.keys(
    countByWorkload(
      trimmedPods.filter((pod) => podFactsOf(pod).apart),
      isDelivered,
    ),
  );
  return workloads.length > 0 ? workloads.sort() : undefined;
}

export function readinessOf(node: AnyObject): InventoryNode["ready"] | undefined {
  return liveCondition(node, "Ready")?.status as InventoryNode["ready"] | undefined;
}

function amountsOf(node: AnyObject, field: "capacity" | "allocatable"): Amounts {
  return parseAmounts(fieldsOf(dig(node, "status", field)));
}

export function inventoryOf(
  nodes: AnyObject[],
  podsOn: (node: string) => AnyObject[],
  namespaces: string[],
  isDelivered: (workload: string) => boolean,
): ClusterInventory["spec"] {
  const all = nodes
    .toSorted(byText(({ metadata }) => metadata.name))
    .map((node): InventoryNode => ({
      name: node.metadata.name,
      ready: readinessOf(node) ?? "Unknown",
      unschedulable: dig(node, "spec", "unschedulable") === true || undefined,
      labels: node.metadata.labels,
      taints: dig(node, "spec", "taints") as InventoryNode["taints"],
      apart: apartAmong(podsOn(node.metadata.name), isDelivered),
      allocatable: formatAmounts(amountsOf(node, "allocatable")),
      requested: formatAmounts(requestedBy(podsOn(node.metadata.name))),
    }));
  let bytes = 0;
  const listed = all.filter((node) => (bytes += JSON.stringify(node).length) <= MOST_NODE_BYTES);
  return {
    nodes: listed,
    omittedNodes: all.length - listed.length || undefined,
    requested: formatAmounts(addAmounts(all.map(({ requested }) => parseAmounts(requested)))),
    scheduled: countByWorkload(
      all.flatMap(({ name }) => podsOn(name)),
      isDelivered,
    ),
    namespaces: namespaces.length <= MOST_NAMESPACES ? namespaces.toSorted() : undefined,
  };
}

export function statisticsOf(nodes: AnyObject[], trimmedPods: AnyObject[]): ClusterStatus {
  const countOf = (ready?: string): number =>
    nodes.filter((node) => readinessOf(node) === ready).length;
  const totalOf = (field: "capacity" | "allocatable"): Record<string, string> =>
    formatAmounts(addAmounts(nodes.map((node) => amountsOf(node, field))));
  return {
    capacity: totalOf("capacity"),
    allocatable: totalOf("allocatable"),
    nodeStatistics: {
      readyNodes: countOf("True"),
      notReadyNodes: countOf("False"),
      unknownNodes: countOf("Unknown"),
      lostNodes: countOf(undefined),
    },
    podStatistics: {
      runningPods: trimmedPods.filter((pod) => podFactsOf(pod).phase === "Running").length,
      totalPods: trimmedPods.length,
    },
  };
}
