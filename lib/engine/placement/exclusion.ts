import type { Taint } from "@/lib/model/kinds/fields";
import { TAINT } from "@/lib/model/labels";
import { formatRequirement, labelOf, type Requirement } from "@/lib/model/selector";
import { listNames } from "@/lib/model/wording";
import type { Cluster } from "./cluster";
import { formatTaint } from "./taints";

/** Why a cluster does not get an app. Words are made of it only for those who ask. */
export type Exclusion =
  | { code: "NoSubscriberMatches"; misses: Requirement[] }
  | { code: "UntoleratedTaint"; taint: Taint }
  | { code: "NotGranted" }
  | { code: "ClusterDeleting" }
  | { code: "ClusterPaused" }
  | { code: "MissingTopologyLabel"; key: string }
  | {
      code: "WrongArchitecture";
      workload: string;
      /** Those that fit none of the `nodes`, or all of them if they only fail together. */
      images: { image: string; architectures: string[] }[];
      nodes: string[];
      /** The cluster has been given these images before. */
      isThere: boolean;
    }
  | { code: "SubgroupFull"; subscriber: number; taken: Cluster[]; shunned?: Taint }
  | { code: "NoRoom"; message: string }
  | { code: "MaxClusters"; maxClusters: number }
  | { code: "NotNeeded" }
  | { code: "NotInBinding"; scheduler: string };

export function explainExclusion(cluster: Cluster, reason: Exclusion): string {
  switch (reason.code) {
    case "NoSubscriberMatches":
      return explainMisses(cluster, reason.misses);
    case "UntoleratedTaint":
      return explainTaint(cluster, reason.taint);
    case "NotGranted":
      return "The Grant of the Subscription's namespace does not include it.";
    case "ClusterDeleting":
      return "The cluster is leaving the fleet.";
    case "ClusterPaused":
      return "The cluster is paused, so it takes no new replicas.";
    case "MissingTopologyLabel":
      return `It has no label ${reason.key}, over which replicas must be spread.`;
    case "WrongArchitecture":
      return explainArchitecture(reason);
    case "SubgroupFull":
      return explainSubgroup(reason);
    case "NoRoom":
      return reason.message;
    case "MaxClusters":
      return `maxClusters is ${reason.maxClusters}, and other clusters come first: by preference, then those in use, then by room.`;
    case "NotNeeded":
      return "Binpack has no replica left for it.";
    case "NotInBinding":
      return `The scheduler ${reason.scheduler} has not chosen it.`;
  }
}

const OWN_TAINTS = new Map<string, string>([
  [TAINT.cordoned, "The cluster is cordoned, so it takes nothing new."],
  [TAINT.draining, "The cluster is being drained."],
  [TAINT.unreachable, "The cluster fell silent, and has been failed over."],
]);

function explainTaint({ health, message }: Cluster, taint: Taint): string {
  if (taint.key === TAINT.unschedulable && health !== "Ready")
    return `The cluster is not ready, so it takes nothing new. ${message}`;
  return OWN_TAINTS.get(taint.key) ?? `The taint ${formatTaint(taint)} is not tolerated.`;
}

const SHOWN = 3;

function explainArchitecture({
  workload,
  images,
  nodes,
}: Exclusion & { code: "WrongArchitecture" }): string {
  const limits = images.map(({ image, architectures }) =>
    architectures.length > 0
      ? `${image} runs only on ${architectures.join(" and ")}`
      : `${image} is not built for its operating system`,
  );
  return `No node can run ${workload}: ${listNames(limits)}, and the cluster's nodes are ${nodes.join(" and ")}.`;
}

function explainSubgroup({
  subscriber,
  taken,
  shunned,
}: Exclusion & { code: "SubgroupFull" }): string {
  const why = shunned
    ? `This one ranks lower for its taint ${formatTaint(shunned)}.`
    : "Clusters in use come first, then the earlier name.";
  const names =
    taken.length > 0
      ? listNames(taken.map(({ name }) => name))
      : "a cluster whose removal is pending";
  return `Subscriber ${subscriber + 1} has the clusters that it asks for: ${names}. ${why}`;
}

function explainMisses({ labels }: Cluster, misses: Requirement[]): string {
  if (misses.length === 0) return "The Subscription has no subscribers.";
  const shown = misses.slice(0, SHOWN);
  const others = misses.length > shown.length ? ["others"] : [];
  const needs = [...new Set(shown.map(formatRequirement)), ...others];
  const has = [...new Set(shown.map(({ key }) => key))].map((key) => {
    const value = labelOf(labels, key);
    return value === undefined ? `no label ${key}` : `${key}=${value}`;
  });
  return `Subscribers ask for ${needs.join(" or ")}; the cluster has ${has.join(" and ")}.`;
}
