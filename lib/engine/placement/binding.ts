import { remember } from "@/lib/model/collections";
import type { SubscriptionStatus } from "@/lib/model/resources";
import type { Problem } from "../problem";
import type { Evacuation } from "../rollout/evacuation";
import type { Cluster } from "./cluster";
import type { Exclusion } from "./exclusion";

/** A Subscription's replicas in one cluster, by feed key. */
export type Replicas = ReadonlyMap<string, number>;
export const NO_REPLICAS: Replicas = new Map();

export interface Bound {
  cluster: Cluster;
  weight: number;
  /** By feed key, for the divided feeds. */
  replicas: Replicas;
  /** The cluster keeps what it has and takes nothing new, for this reason. */
  closed?: Exclusion;
  /** It goes at the time `until`. */
  leaving?: { since: number; until: number };
  /** The cluster is being drained, or is unreachable. */
  evacuation?: Evacuation;
}

export interface Excluded {
  cluster: Cluster;
  reason: Exclusion;
  /** It was bound, and only time decides: its own labels or taints changed, not the app. */
  waitsFirst?: boolean;
}

export interface Placement {
  /** By name. */
  bound: Bound[];
  excluded: Excluded[];
  /** By feed key. */
  unplaced: Map<string, number>;
  /** With any of these, the binding must not be used: everything stays as it is. */
  blockers: Problem[];
  problems: Problem[];
  warnings: Problem[];
}

export function placementOf(
  bound: Bound[],
  excluded: Excluded[],
  rest: Partial<Placement> = {},
): Placement {
  return {
    bound,
    excluded,
    unplaced: new Map(),
    blockers: [],
    problems: [],
    warnings: [],
    ...rest,
  };
}

/** By cluster key, then by feed key. */
export type Counts = Map<string, Map<string, number>>;

export function previousCounts({
  bindingClusters = [],
  replicas = {},
}: SubscriptionStatus = {}): Counts {
  const divided = Object.entries(replicas).filter(([, counts]) => counts.length > 0);
  return new Map(
    bindingClusters.map((cluster, index) => [
      cluster,
      new Map(divided.map(([feed, counts]) => [feed, counts[index] ?? 0])),
    ]),
  );
}

/** Gives each cluster its counts. Most have the same as many others, and share one map. */
export function assignCounts(bound: Bound[], divided: [feed: string, counts: number[]][]): void {
  for (const [feed, counts] of divided) {
    const extended = new Map<Replicas, Map<number, Replicas>>();
    const fresh = (): Map<number, Replicas> => new Map();
    bound.forEach((entry, place) => {
      const count = counts[place] ?? 0;
      const byCount = remember(extended, entry.replicas, fresh);
      entry.replicas = byCount.get(count) ?? new Map(entry.replicas).set(feed, count);
      byCount.set(count, entry.replicas);
    });
  }
}

/** A workload that was replicated until now has no count in the binding, but runs all the same. */
export function countSoFar(
  previous: Counts,
  delivered: Counts | undefined,
  cluster: string,
  feed: string,
): number {
  const bound = previous.get(cluster);
  return bound ? (bound.get(feed) ?? delivered?.get(cluster)?.get(feed) ?? 0) : 0;
}
