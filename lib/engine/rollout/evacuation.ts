import { isChart } from "@/lib/model/chart";
import { sum } from "@/lib/model/collections";
import { feedKey } from "@/lib/model/feed";
import type { Taint } from "@/lib/model/kinds/fields";
import { ANNOTATION } from "@/lib/model/labels";
import { evacuates } from "@/lib/model/maintenance";
import type { Subscription, SubscriptionSpec } from "@/lib/model/resources";
import { listNames } from "@/lib/model/wording";
import { isDivisible } from "@/lib/model/workload";
import type { Bound, Placement, Replicas } from "../placement/binding";
import type { Cluster } from "../placement/cluster";
import { dynamicOf } from "../placement/dynamic/rules";
import { secondsTolerated } from "../placement/taints";
import { isOwnScheduler } from "../support";

/*
 * A cluster that is being drained, or is unreachable, stays bound. Its divided replicas are placed
 * again as if it had none, and the handover keeps them running there for as long as it must.
 */

/** What a drain or a failover does to one Subscription on one cluster. */
export interface Evacuation {
  taint: Taint;
  /** The keys of the feeds whose replicas go elsewhere now. */
  moving: string[];
  /** Why some or all of the app stays. */
  stays?: "Replicated" | "OtherScheduler" | "Tolerated" | "Stateful";
  /** When a toleration runs out. */
  at?: number;
}

export interface Tenant {
  spec: SubscriptionSpec;
  movesStateful?: boolean;
}

export function movesStateful({ metadata }: Subscription): boolean {
  return metadata.annotations?.[ANNOTATION.moveStateful] === "true";
}

/** Undefined for a cluster that is not being emptied. Without `now`, every toleration has run out. */
export function evacuationOf(
  { spec, movesStateful }: Tenant,
  cluster: Cluster,
  held: Replicas,
  now?: number,
): Evacuation | undefined {
  const [first] = cluster.taints
    .filter(evacuates)
    .map((taint) => ({ taint, at: endOfToleration(spec, taint, now) }))
    .sort((a, b) => a.at - b.at);
  if (!first) return undefined;
  const { taint, at } = first;
  if (spec.schedulingStrategy !== "Dividing") return { taint, moving: [], stays: "Replicated" };
  if (!isOwnScheduler(spec)) return { taint, moving: [], stays: "OtherScheduler" };
  if (at === Infinity) return { taint, moving: [], stays: "Tolerated" };
  if (now !== undefined && now < at) return { taint, moving: [], stays: "Tolerated", at };

  const workloads = spec.feeds.filter(isDivisible);
  const pinned = movesStateful ? [] : workloads.filter(({ kind }) => kind === "StatefulSet");
  const moving = workloads.filter((feed) => !pinned.includes(feed)).map(feedKey);
  const holdsState = pinned.some((feed) => held.get(feedKey(feed)));
  // A chart may hold a StatefulSet too, and would go if the cluster lost its place.
  const risksChart = !movesStateful && spec.feeds.some(isChart);
  if (choosesClusters(spec) && (holdsState || risksChart))
    return { taint, moving: [], stays: "Stateful" };
  return { taint, moving, stays: holdsState ? "Stateful" : undefined };
}

/** A taint that has no time yet is about to get one, so its seconds have not begun. */
function endOfToleration(spec: SubscriptionSpec, taint: Taint, now = 0): number {
  const seconds = secondsTolerated(taint, spec.clusterTolerations ?? []);
  if (seconds <= 0) return 0;
  return (taint.timeAdded ? Date.parse(taint.timeAdded) : now) + seconds * 1000;
}

/** Such a Subscription binds only some of the clusters that fit, so an emptied one makes way whole. */
function choosesClusters(spec: SubscriptionSpec): boolean {
  const dynamic = dynamicOf(spec);
  return (
    Boolean(spec.schedulingBySubGroup) ||
    dynamic?.maxClusters !== undefined ||
    dynamic?.strategy === "Binpack"
  );
}

export function isMoving({ evacuation }: Bound, feed?: string): boolean {
  const moving = evacuation?.moving ?? [];
  return feed === undefined ? moving.length > 0 : moving.includes(feed);
}

/** Finishes a placement. `before` has what the candidates that are being emptied had. */
export function afterEvacuation(
  placement: Placement,
  candidates: Bound[],
  before: Map<string, Replicas>,
): Placement {
  const emptied = new Map(
    candidates.filter((entry) => isMoving(entry)).map(({ cluster, closed }) => [cluster, closed]),
  );
  // One that has made way did so for its taint, whichever step dropped it.
  const excluded = placement.excluded.map((each) => ({
    ...each,
    reason: emptied.get(each.cluster) ?? each.reason,
  }));
  return { ...withStranded(placement, before), excluded };
}

/** Replicas that found no other place stay where they were. Their problem stands. */
function withStranded(placement: Placement, before: Map<string, Replicas>): Placement {
  const sources = placement.bound.filter((entry) => isMoving(entry));
  const unplaced = new Map(placement.unplaced);
  const notes = new Map<string | undefined, string>();
  for (const [feed, count] of placement.unplaced) {
    const kept = new Map<string, number>();
    for (const entry of sources.filter((each) => isMoving(each, feed))) {
      const had = before.get(entry.cluster.key)?.get(feed) ?? 0;
      const stays = Math.min(had, count - sum(kept.values()));
      if (stays === 0) continue;
      entry.replicas = new Map(entry.replicas).set(feed, stays);
      kept.set(entry.cluster.key, stays);
    }
    const names = sources.flatMap(({ cluster }) => (kept.has(cluster.key) ? cluster.name : []));
    if (kept.size > 0)
      notes.set(feed, ` Meanwhile ${listNames(names)} will keep ${sum(kept.values())}.`);
    unplaced.set(feed, count - sum(kept.values()));
  }
  const problems = placement.problems.map((problem) => ({
    ...problem,
    message: problem.message + (notes.get(problem.feed) ?? ""),
  }));
  return { ...placement, unplaced, problems };
}
