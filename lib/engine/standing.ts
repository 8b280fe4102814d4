import { sum } from "@/lib/model/collections";
import type { DeliveredObject, Delivery } from "@/lib/model/description";
import { describe, type Feed } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { isUnreachable } from "@/lib/model/maintenance";
import { dig, parseKey } from "@/lib/model/object";
import { timestamp } from "@/lib/model/time";
import { listNames } from "@/lib/model/wording";
import { replicasOf } from "@/lib/model/workload";
import { holdsExactly } from "./delivery/descriptions";
import { AWAITING_REPORT, failed, progressing, type State, worst } from "./delivery/health";
import { unevenRelease } from "./overrides/uneven";
import { byClusterName, type Cluster, clusterOf } from "./placement/cluster";
import { explainExclusion } from "./placement/exclusion";
import { type Plan, removalsOf, type Target } from "./plan";
import { isWait } from "./problem";
import { belowFloor } from "./rollout/floors";
import { type Handover, planHandover } from "./rollout/handover";
import { pauseOn } from "./rollout/pause";
import { whyChartWaits } from "./rollout/succession";
import { verdictOn } from "./rollout/wording";

export interface Replicas {
  /** Absent while it is unknown. */
  ready?: number;
  wanted: number;
  /** An autoscaler sets the count, so `wanted` is the live one. */
  autoscaled?: boolean;
}

/** How one feed stands on one cluster. */
export interface FeedStanding extends State {
  feed: Feed;
  delivered?: DeliveredObject;
  replicas?: Replicas;
}

/** How a Subscription stands on one cluster: its plan, set against what has been reported. */
export interface ClusterStanding extends State {
  cluster: Cluster;
  /** Absent where the Subscription is on its way out. */
  target?: Target;
  delivery?: Delivery;
  /** By feed key. */
  feeds: Map<string, FeedStanding>;
  /** The member has accepted the planned content. */
  current: boolean;
  /** Why the cluster differs from the plan for now. */
  note?: string;
  /** A pause keeps a change from this cluster. */
  waitsForResume: boolean;
}

export interface Standing extends State {
  /** Why it is not ready, as one word for grouping and for conditions. */
  reason: string;
  clusters: ClusterStanding[];
  handover: Handover;
}

export function standingOf(state: HubState, plan: Plan): Standing {
  const handover = planHandover(plan);
  const former = removalsOf(plan).flatMap(({ cluster }) => state.clusters.get(cluster) ?? []);
  const clusters = [
    ...plan.targets.map((target) => standingOn(state, target.cluster, target, plan, handover)),
    ...former.map((cluster) => standingOn(state, clusterOf(cluster), undefined, plan, handover)),
  ].sort((a, b) => byClusterName(a.cluster, b.cluster));

  const [problem] = plan.problems;
  const wait = plan.warnings.find(isWait);
  const verdict = verdictOn(plan);
  const overall = worst([
    ...(verdict ? [verdict] : []),
    ...(wait ? [progressing(wait.message)] : []),
    ...(problem
      ? [failed(problem.cluster ? `${problem.cluster}: ${problem.message}` : problem.message)]
      : []),
    ...clusters
      .filter(({ health }) => health !== "Ready")
      .map(({ cluster, health, message }) => ({
        health,
        message: `${cluster.name}: ${message}`,
      })),
  ]);
  const isOnHold =
    overall.health === "Progressing" && clusters.some(({ waitsForResume }) => waitsForResume);
  return {
    ...overall,
    reason:
      verdict?.health === overall.health
        ? verdict.reason
        : ((problem ?? wait)?.code ?? (isOnHold ? "Paused" : REASONS[overall.health])),
    clusters,
    handover,
  };
}

const REASONS = {
  Ready: "Ready",
  Progressing: "Progressing",
  Unknown: "ClusterUnknown",
  Failed: "DeliveryFailed",
};

function standingOn(
  hub: HubState,
  cluster: Cluster,
  target: Target | undefined,
  plan: Plan,
  handover: Handover,
): ClusterStanding {
  const delivery = plan.deliveries.get(cluster.key);
  const feeds = feedStandings(hub, cluster, target, plan, delivery);
  const pause = pauseOn(hub, plan, cluster.key);
  const hasAll = delivery && target?.objects && holdsExactly(delivery, target.objects);
  const differs = !target || !delivery || (target.objects && !hasAll);
  const waitsForResume = Boolean(pause && (differs || target?.leaving));
  const note = waitsForResume
    ? `The ${pause} is paused, so ${target && !target.leaving ? "a change" : "the removal"} waits.`
    : (noteOn(cluster, target, handover, delivery) ??
      target?.waits ??
      (target && differs ? whyChartWaits(hub, plan, target) : undefined));
  const isAccepted = Boolean(delivery?.accepted && hasAll);
  const ailing = [...feeds.values()].filter(({ health }) => health !== "Ready");
  const { health, message } = worst([
    ...(target?.problems.map(({ message }) => failed(message)) ?? []),
    ...(cluster.health === "Ready" ? [] : [silence(cluster)]),
    ...reportOf(cluster, delivery, "Pending").map(progressing),
    ...(note ? [progressing(note)] : []),
    ...ailing.map(({ feed, health, message }) => ({
      health,
      message: `${describe(feed)}: ${message}`,
    })),
    ...reportOf(cluster, delivery, "Failure").map(failed),
    ...((target?.objects ? !isAccepted : !delivery && !target?.isBehind) ? [AWAITING_REPORT] : []),
  ]);
  const current = isAccepted && !target?.isBehind;
  return { health, message, cluster, target, delivery, feeds, current, note, waitsForResume };
}

/** The agent's own words, which also cover the objects that it is removing. */
function reportOf(
  cluster: Cluster,
  delivery: Delivery | undefined,
  phase: "Pending" | "Failure",
): string[] {
  const part = delivery?.parts.find(
    ({ reported, description }) => reported && description.status?.phase === phase,
  );
  return part && cluster.health === "Ready" ? [part.description.status?.reason ?? ""] : [];
}

/** What a cluster said before it fell silent may no longer be true. */
function silence({ message }: Cluster): State {
  return { health: "Unknown", message };
}

function noteOn(
  cluster: Cluster,
  target: Target | undefined,
  { arriving, giving }: Handover,
  delivery: Delivery | undefined,
): string | undefined {
  if (target?.leaving && target.closed) {
    return `Removal is pending until ${timestamp(target.leaving.until)}. ${explainExclusion(cluster, target.closed)}`;
  }
  if (target && arriving.includes(cluster.key) && !giving.has(cluster.key))
    return belowFloor(target, delivery);
  if (!giving.has(cluster.key)) return target ? undefined : "The app is being removed.";
  if (cluster.taints.some(isUnreachable)) return "It keeps its replicas until it is back.";
  if (arriving.length === 0) return "It keeps its replicas until there is room for them elsewhere.";
  return `It keeps its replicas until the app is ready on ${listNames(arriving.map((key) => parseKey(key).name))}.`;
}

function feedStandings(
  hub: HubState,
  cluster: Cluster,
  target: Target | undefined,
  plan: Plan,
  delivery?: Delivery,
): Map<string, FeedStanding> {
  const feeds = new Map<string, FeedStanding>();
  const pending = cluster.health === "Ready" ? AWAITING_REPORT : silence(cluster);
  for (const delivered of delivery?.objects.values() ?? []) {
    const { feed, key, status } = delivered;
    const isKnown = cluster.health === "Ready" && status?.health !== undefined;
    const { health, message } =
      isKnown && delivery ? reportedOn(hub, delivery, delivered) : pending;
    feeds.set(key, { health, message, feed, delivered, replicas: replicasFor(delivered, isKnown) });
  }
  for (const { feed, key, object } of target?.objects ?? []) {
    if (feeds.has(key)) continue;
    const wanted = replicasOf(object);
    feeds.set(key, { feed, replicas: wanted === undefined ? undefined : { wanted }, ...pending });
  }
  for (const problem of target?.problems ?? []) {
    const found = plan.found.find(({ key }) => key === problem.feed);
    if (found)
      feeds.set(found.key, {
        feed: found.feed,
        ...feeds.get(found.key),
        ...failed(problem.message),
      });
  }
  return feeds;
}

function reportedOn(hub: HubState, delivery: Delivery, delivered: DeliveredObject): State {
  const { health = "Unknown", message = "" } = delivered.status ?? {};
  const isKeptOut = health === "Progressing" && !delivery.accepted;
  const conflict = isKeptOut && unevenRelease(hub, delivery, delivered);
  return conflict ? failed(conflict) : { health, message };
}

function replicasFor({ object, status }: DeliveredObject, isKnown: boolean): Replicas | undefined {
  const wanted = replicasOf(object);
  if (wanted === undefined) return undefined;
  const counter = (name: string): number => Number(dig(status?.observedStatus, name) ?? 0);
  const ready = isKnown ? counter("readyReplicas") : undefined;
  return status?.autoscaler
    ? { ready, wanted: counter("replicas"), autoscaled: true }
    : { ready, wanted };
}

/** A total admits its gaps: if one count is unknown, so is the sum. */
export function addReplicas(all: (Replicas | undefined)[]): Replicas | undefined {
  const counts = all.filter((count) => count !== undefined);
  if (counts.length === 0) return undefined;
  const isKnown = counts.every(({ ready }) => ready !== undefined);
  return {
    wanted: sum(counts.map(({ wanted }) => wanted)),
    ready: isKnown ? sum(counts.map(({ ready = 0 }) => ready)) : undefined,
    ...(counts.some(({ autoscaled }) => autoscaled) && { autoscaled: true }),
  };
}
