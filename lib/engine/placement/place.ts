import { sum } from "@/lib/model/collections";
import { describe, feedKey } from "@/lib/model/feed";
import type { SubscriptionSpec, SubscriptionStatus } from "@/lib/model/resources";
import type { ImageFit } from "../architectures/fit";
import type { Problem } from "../problem";
import { afterEvacuation, evacuationOf, isMoving } from "../rollout/evacuation";
import { isOwnScheduler } from "../support";
import {
  assignCounts,
  type Bound,
  type Counts,
  type Excluded,
  countSoFar,
  NO_REPLICAS,
  type Placement,
  placementOf,
  previousCounts,
} from "./binding";
import type { Capacity } from "./capacity/capacity";
import type { Cluster } from "./cluster";
import { placeDynamically } from "./dynamic/place";
import { dynamicOf } from "./dynamic/rules";
import { explainExclusion } from "./exclusion";
import { followBinding } from "./external";
import { filterFor, type Verdict } from "./filter";
import { divideByWeight } from "./static";
import { takeSubgroups } from "./subgroups";

export const GRACE_MS = 30_000;

export interface Timing {
  /** In milliseconds. */
  now: number;
  /** How long a cluster may fail to match before its apps are removed. */
  graceMs: number;
  /** How long an autoscaled workload keeps its floor after it has taken over. */
  floorMs?: number;
}

export interface PlacementInput {
  spec: SubscriptionSpec;
  /** By name, which settles every tie. */
  clusters: readonly Cluster[];
  /** Absent if the Subscription is under no Grant. */
  isGranted?: (cluster: Cluster) => boolean;
  /** The replicas to divide, by feed key. Empty under Replication. */
  totals: Map<string, number>;
  capacity: Capacity;
  /** Absent if no cluster inspects images. */
  images?: Pick<ImageFit, "misfitOn">;
  /** The binding so far, and the spec that it was made for. */
  status?: SubscriptionStatus;
  previousSpec?: SubscriptionSpec;
  /** The counts that clusters hold in fact. A crash can leave the binding behind these. */
  delivered?: Counts;
  /** An operator has asked for all replicas to be placed afresh. */
  rebalance?: boolean;
  /** A drain or a failover may move its StatefulSets. */
  movesStateful?: boolean;
  /** Without it, every wait counts as over, which gives the outcome that a preview shows. */
  timing?: Timing;
}

/** Filters the fleet, chooses among what is left, and divides. Each step gives its reasons. */
export function place(input: PlacementInput): Placement {
  const { spec } = input;
  if (!isOwnScheduler(spec)) return followBinding(input);

  const previous = previousCounts(input.status);
  const filtered = filterFleet(input, previous);
  const evacuated = evacuate(input, filtered.bound, previous);
  const chosen = spec.schedulingBySubGroup
    ? takeSubgroups(spec, filtered.bound, previous)
    : { bound: filtered.bound, excluded: [] };
  const excluded = filtered.excluded.concat(chosen.excluded);
  if (filtered.bound.every((entry) => entry.leaving))
    return placementOf(chosen.bound, excluded, { blockers: [nowhereToGo(input, excluded)] });

  const dynamic = dynamicOf(spec);
  const divided = dynamic
    ? placeDynamically(input, dynamic, chosen.bound, previous)
    : placeByWeight(input, chosen.bound, previous);
  const placement = { ...divided, excluded: excluded.concat(divided.excluded) };
  return evacuated.size > 0 ? afterEvacuation(placement, filtered.bound, evacuated) : placement;
}

/** Strikes the replicas that are to leave their clusters from `previous`. Returns what those had. */
function evacuate(input: PlacementInput, bound: Bound[], previous: Counts): Counts {
  const before: Counts = new Map();
  for (const entry of bound) {
    if (!entry.closed || entry.leaving) continue;
    const { key } = entry.cluster;
    const feeds = [...input.totals.keys()];
    const held = new Map(
      feeds.map((feed) => [feed, countSoFar(previous, input.delivered, key, feed)]),
    );
    const evacuation = evacuationOf(input, entry.cluster, held, input.timing?.now);
    if (!evacuation) continue;
    entry.evacuation = evacuation;
    before.set(key, held);
    previous.set(key, new Map([...held, ...evacuation.moving.map((feed) => [feed, 0] as const)]));
  }
  return before;
}

function filterFleet(
  input: PlacementInput,
  previous: Counts,
): Pick<Placement, "bound" | "excluded"> {
  const filter = filterFor(input.spec, input.isGranted);
  const tenancy = tenancyFor(input);
  const bound: Bound[] = [];
  const excluded: Excluded[] = [];
  for (const cluster of input.clusters) {
    let verdict = filter(cluster);
    // An app that is there already stays: its last images may run, or its nodes may come back.
    const reason = verdict.fits ? input.images?.misfitOn(cluster) : undefined;
    if (reason) verdict = { fits: false, weight: verdict.weight, reason, tenant: "Stays" };
    const { weight } = verdict;
    if (verdict.fits) {
      bound.push({ cluster, weight, replicas: NO_REPLICAS });
      continue;
    }
    const unrecorded = verdict.tenant === "Stays" && input.delivered?.get(cluster.key);
    if (unrecorded && !previous.has(cluster.key)) previous.set(cluster.key, unrecorded);
    const stay = previous.has(cluster.key) ? tenancy(cluster, verdict) : undefined;
    if (stay?.stays)
      bound.push({
        cluster,
        weight,
        replicas: NO_REPLICAS,
        closed: verdict.reason,
        leaving: stay.leaving,
      });
    else excluded.push({ cluster, reason: verdict.reason, waitsFirst: stay?.waitsFirst });
  }
  return { bound, excluded };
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
  const previousFilter = previousSpec && filterFor(previousSpec, input.isGranted);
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

function nowhereToGo({ clusters, isGranted }: PlacementInput, excluded: Excluded[]): Problem {
  const granted = excluded.filter(({ reason }) => reason.code !== "NotGranted");
  const matching = granted.filter(({ reason }) => reason.code !== "NoSubscriberMatches");
  const problem = (message: string): Problem => ({ code: "NoFeasibleCluster", message });
  if (isGranted && matching.length === 0)
    return problem("No cluster of its Grant matches the subscribers.");
  if (clusters.length === 0) return problem("The fleet has no clusters.");
  if (matching.length === 0) return problem("No cluster matches the subscribers.");
  const misfit = matching.find(({ reason }) => reason.code === "WrongArchitecture");
  if (misfit)
    return problem(
      `No cluster that matches can take it. On ${misfit.cluster.name}: ${explainExclusion(misfit.cluster, misfit.reason)}`,
    );
  const unlabelled = matching.flatMap(({ reason }) =>
    reason.code === "MissingTopologyLabel" ? reason.key : [],
  );
  if (unlabelled.length < matching.length)
    return problem("Every cluster that matches is tainted, paused, not ready or being deleted.");
  return problem(
    `The subscribers conflict with topologySpreadConstraints: no cluster that matches has the label ${unlabelled[0]}.`,
  );
}

/** Under Replication there is nothing to divide. */
function placeByWeight(
  { spec, totals, delivered }: PlacementInput,
  bound: Bound[],
  previous: Counts,
): Placement {
  // Without its weight, clusters that stand by with none of their own take over.
  const weighedFor = (feed: string): Bound[] =>
    bound.map((entry) => (isMoving(entry, feed) ? { ...entry, weight: 0 } : entry));
  const divided = [...totals].map(([feed, total]): [string, number[]] => [
    feed,
    divideByWeight(total, weighedFor(feed), ({ key }) =>
      countSoFar(previous, delivered, key, feed),
    ),
  ]);
  assignCounts(bound, divided);
  const unplaced = new Map(
    divided.map(([feed, counts]) => [feed, (totals.get(feed) ?? 0) - sum(counts)]),
  );
  const problems = spec.feeds.flatMap((feed): Problem[] => {
    const count = unplaced.get(feedKey(feed));
    const message = `${describe(feed)} has ${count} replicas without a place: its clusters take nothing new.`;
    return count ? [{ code: "Unplaced", feed: feedKey(feed), message }] : [];
  });
  return placementOf(bound, [], { unplaced, problems });
}
