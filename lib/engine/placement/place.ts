import { sum } from "@/lib/model/collections";
import type { SubscriptionSpec, SubscriptionStatus } from "@/lib/model/resources";
import { byClusterName, type Cluster } from "./cluster";
import { type Exclusion, filterFor, type Verdict } from "./filter";
import { type Share, webster } from "./webster";

export const GRACE_MS = 30_000;

export interface Timing {
  /** In milliseconds. */
  now: number;
  /** How long a cluster may fail to match before its apps are removed. */
  graceMs: number;
}

export interface PlacementInput {
  spec: SubscriptionSpec;
  clusters: Cluster[];
  /** The replicas to divide, by feed key. Empty under Replication. */
  totals: Map<string, number>;
  /** The binding so far, and the spec that it was made for. */
  status?: SubscriptionStatus;
  previousSpec?: SubscriptionSpec;
  /** The divided counts that clusters hold in fact. A crash can leave the binding behind these. */
  delivered?: Counts;
  /** Without it, every wait counts as over, which gives the outcome that a preview shows. */
  timing?: Timing;
}

export interface Bound {
  cluster: Cluster;
  weight: number;
  /** By feed key, for the divided feeds. */
  replicas: Map<string, number>;
  /** The cluster keeps what it has and takes nothing new, for this reason. */
  closed?: Exclusion;
  /** It goes at the time `until`. */
  leaving?: { since: number; until: number };
}

export interface Excluded {
  cluster: Cluster;
  reason: Exclusion;
  /** It was bound, and only time decides: its own labels or taints changed, not the app. */
  waitsFirst: boolean;
}

export interface Placement {
  /** By name. */
  bound: Bound[];
  excluded: Excluded[];
  /** By feed key. */
  unplaced: Map<string, number>;
}

export function place(input: PlacementInput): Placement {
  const filter = filterFor(input.spec);
  const previous = previousCounts(input.status);
  const tenancy = tenancyFor(input);
  const bound: Bound[] = [];
  const excluded: Excluded[] = [];
  for (const cluster of input.clusters.toSorted(byClusterName)) {
    const verdict = filter(cluster);
    const entry = { cluster, weight: verdict.weight, replicas: new Map<string, number>() };
    if (verdict.fits) {
      bound.push(entry);
      continue;
    }
    const unrecorded = verdict.tenant === "Stays" && input.delivered?.get(cluster.key);
    if (unrecorded && !previous.has(cluster.key)) previous.set(cluster.key, unrecorded);
    const stay = previous.has(cluster.key) ? tenancy(cluster, verdict) : { stays: false };
    if (stay.stays) bound.push({ ...entry, closed: verdict.reason, leaving: stay.leaving });
    else excluded.push({ cluster, reason: verdict.reason, waitsFirst: stay.waitsFirst ?? false });
  }
  const unplaced = new Map(
    [...input.totals].map(([feed, total]) => [feed, divide(feed, total, bound, previous)]),
  );
  return { bound, excluded, unplaced };
}

export type Counts = Map<string, Map<string, number>>;

/** A stored binding, by cluster and then by feed key. */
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

interface Stay {
  stays: boolean;
  leaving?: Bound["leaving"];
  waitsFirst?: boolean;
}

/** Decides whether a bound cluster that no longer fits keeps the app for now. */
function tenancyFor(
  input: PlacementInput,
): (cluster: Cluster, verdict: Verdict & { fits: false }) => Stay {
  const { status, previousSpec, timing } = input;
  const previousFilter = previousSpec && filterFor(previousSpec);
  const noticed = new Map(
    status?.leaving?.map(({ cluster, since }) => [cluster, Date.parse(since)]),
  );

  return (cluster, { tenant }) => {
    if (tenant === "Stays") return { stays: true };
    const before = previousFilter?.(cluster);
    const editedAway = before !== undefined && (before.fits || before.tenant === "Stays");
    if (tenant === "Grace" ? editedAway : tenant.seconds <= 0) return { stays: false };
    if (!timing) return { stays: false, waitsFirst: true };

    const stamped = tenant !== "Grace" && tenant.since ? Date.parse(tenant.since) : undefined;
    const since = stamped ?? noticed.get(cluster.key) ?? timing.now;
    const until = since + (tenant === "Grace" ? timing.graceMs : tenant.seconds * 1000);
    return { stays: timing.now < until, leaving: { since, until } };
  };
}

/** Fills in each cluster's count of one feed, and returns how many replicas fit nowhere. */
function divide(feed: string, total: number, bound: Bound[], previous: Counts): number {
  const held = ({ cluster }: Bound): number => {
    const counts = previous.get(cluster.key);
    return counts ? (counts.get(feed) ?? total) : 0;
  };
  // A leaving cluster has lost the labels that gave it its weight, so it keeps its count instead,
  // less its part of any scale-down.
  const leaving = bound.filter((entry) => entry.leaving);
  const asBefore = (entry: Bound): Share => ({ weight: held(entry), limit: held(entry) });
  const kept =
    leaving.length === 0
      ? []
      : webster(total, bound.map(asBefore)).filter((_, index) => bound[index]?.leaving);

  const staying = bound.filter((entry) => !entry.leaving);
  const unweighted = staying.every((entry) => entry.weight === 0);
  const shares = staying.map((entry) => ({
    weight: unweighted ? 1 : entry.weight,
    limit: entry.closed ? held(entry) : undefined,
  }));
  const counts = webster(total - sum(kept), shares);

  leaving.forEach((entry, index) => entry.replicas.set(feed, kept[index] ?? 0));
  staying.forEach((entry, index) => entry.replicas.set(feed, counts[index] ?? 0));
  return total - sum(kept) - sum(counts);
}
