import type { Taint, Toleration } from "@/lib/model/kinds/fields";
import { TAINT } from "@/lib/model/labels";
import type { SubscriptionSpec } from "@/lib/model/resources";
import { firstMiss, formatRequirement, labelOf, type Requirement } from "@/lib/model/selector";
import type { Cluster } from "./cluster";

export type Exclusion =
  | { code: "NoSubscriberMatches"; misses: Requirement[] }
  | { code: "UntoleratedTaint"; taint: Taint }
  | { code: "ClusterDeleting" };

export type Verdict =
  | { fits: true; weight: number }
  | {
      fits: false;
      weight: number;
      reason: Exclusion;
      /**
       * What becomes of an app that is there already: it stays, goes after the grace period, or
       * goes after so many seconds under the taint.
       */
      tenant: "Stays" | "Grace" | { seconds: number; since?: string };
    };

/** Compiles a Subscription's subscribers and tolerations to a test of one cluster. */
export function filterFor(spec: SubscriptionSpec): (cluster: Cluster) => Verdict {
  const subscribers = spec.subscribers.map(({ clusterAffinity, weight = 0 }) => ({
    miss: firstMiss(clusterAffinity),
    weight,
  }));
  return (cluster) => {
    const misses: Requirement[] = [];
    let weight = 0;
    for (const subscriber of subscribers) {
      const miss = subscriber.miss(cluster.labels);
      if (miss) misses.push(miss);
      else weight += subscriber.weight;
    }
    if (cluster.deleting)
      return { fits: false, weight, reason: { code: "ClusterDeleting" }, tenant: { seconds: 0 } };
    if (misses.length < subscribers.length)
      return filterTaints(cluster, spec.clusterTolerations ?? [], weight);
    return {
      fits: false,
      weight,
      reason: { code: "NoSubscriberMatches", misses },
      tenant: "Grace",
    };
  };
}

function filterTaints({ taints }: Cluster, tolerations: Toleration[], weight: number): Verdict {
  const barring = taints
    .filter((taint) => taint.effect !== "PreferNoSchedule")
    .map((taint) => ({ taint, seconds: secondsTolerated(taint, tolerations) }))
    .filter(({ seconds }) => seconds < Infinity);
  const [evicting] = barring
    .filter(({ taint }) => taint.effect === "NoExecute")
    .sort((a, b) => a.seconds - b.seconds);
  const taint = (evicting ?? barring[0])?.taint;
  if (!taint) return { fits: true, weight };

  // A toleration that runs out admits nothing new: the app would be placed and evicted in turns.
  const tenant = evicting ? { seconds: evicting.seconds, since: taint.timeAdded } : "Stays";
  return { fits: false, weight, reason: { code: "UntoleratedTaint", taint }, tenant };
}

function secondsTolerated(taint: Taint, tolerations: Toleration[]): number {
  const matching = tolerations.filter((toleration) => tolerates(toleration, taint));
  if (matching.length === 0) return 0;
  if (taint.effect !== "NoExecute") return Infinity;
  return Math.min(...matching.map(({ tolerationSeconds = Infinity }) => tolerationSeconds));
}

export function tolerates({ key, operator, value, effect }: Toleration, taint: Taint): boolean {
  if (effect && effect !== taint.effect) return false;
  if (key && key !== taint.key) return false;
  return operator === "Exists" || (Boolean(key) && (value ?? "") === (taint.value ?? ""));
}

export function formatTaint({ key, value, effect }: Taint): string {
  return `${key}${value ? `=${value}` : ""}:${effect}`;
}

export function explainExclusion(cluster: Cluster, reason: Exclusion): string {
  switch (reason.code) {
    case "ClusterDeleting":
      return "The cluster is being deleted.";
    case "UntoleratedTaint":
      return reason.taint.key === TAINT.unschedulable && cluster.health !== "Ready"
        ? `The cluster is not ready, so it takes nothing new. ${cluster.message}`
        : `The taint ${formatTaint(reason.taint)} is not tolerated.`;
    case "NoSubscriberMatches":
      return explainMisses(cluster, reason.misses);
  }
}

const MISSES_SHOWN = 3;

function explainMisses({ labels }: Cluster, misses: Requirement[]): string {
  if (misses.length === 0) return "The Subscription has no subscribers.";
  const shown = misses.slice(0, MISSES_SHOWN);
  const others = misses.length > shown.length ? ["others"] : [];
  const needs = [...new Set(shown.map(formatRequirement)), ...others];
  const has = [...new Set(shown.map(({ key }) => key))].map((key) => {
    const value = labelOf(labels, key);
    return value === undefined ? `no label ${key}` : `${key}=${value}`;
  });
  return `Subscribers ask for ${needs.join(" or ")}; the cluster has ${has.join(" and ")}.`;
}
