import { labelOf } from "@/lib/model/selector";
import type { Problem } from "../../problem";
import {
  assignCounts,
  type Bound,
  type Counts,
  type Excluded,
  countSoFar,
  NO_REPLICAS,
  type Placement,
  placementOf,
  type Replicas,
} from "../binding";
import { reportRoom } from "../capacity/shortage";
import type { Cluster } from "../cluster";
import type { Exclusion } from "../exclusion";
import type { PlacementInput } from "../place";
import { divideWithinBound } from "./bounded";
import { type Outcome, problemsOf } from "./causes";
import { holds, isSkewed, type Rules, type Site } from "./divide";
import {
  constraintsOf,
  contradictionsIn,
  describeConstraint,
  dynamicOf,
  type DynamicSpec,
  hardRulesDiffer,
  spreadsOf,
  tierOf,
} from "./rules";

const NO_DOMAINS: Site["domains"] = [];

/** Divides by free room, among the clusters that passed the filter. */
export function placeDynamically(
  input: PlacementInput,
  dynamic: DynamicSpec,
  candidates: Bound[],
  previous: Counts,
): Placement {
  const rules = rulesOf(input, dynamic, candidates);
  const blockers = [...contradictionsIn(dynamic), ...tooFew(rules, candidates)];
  if (blockers.length > 0) return placementOf(candidates, [], { blockers });

  const sites = candidates.map((entry) => siteOf(entry, input, dynamic, rules, previous));
  const runningOf = (feed: string): number =>
    sites.reduce((all, { current }) => all + (current.get(feed) ?? 0), 0);
  const running = new Map([...input.totals.keys()].map((feed) => [feed, runningOf(feed)]));
  const demand = { totals: input.totals, running, capacity: input.capacity };
  const outcome: Outcome = { sites, rules, demand, ...divideWithinBound(sites, rules, demand) };
  const problems = [...input.totals.keys()].flatMap((feed) =>
    problemsOf(outcome, feed, input.capacity.titleOf(feed)),
  );
  const isNarrow = (feed = ""): boolean => outcome.division.shares.get(feed)?.tooNarrow ?? false;
  const { bound, excluded } = bind(outcome, candidates);
  return placementOf(bound, excluded, {
    unplaced: new Map(
      [...input.totals.keys()].map((feed) => [
        feed,
        outcome.division.shares.get(feed)?.unplaced ?? 0,
      ]),
    ),
    blockers: problems.filter(({ feed }) => isNarrow(feed)),
    problems: problems.filter(({ feed }) => !isNarrow(feed)),
    warnings: imbalancesOf(outcome),
  });
}

function rulesOf(
  { previousSpec, rebalance }: PlacementInput,
  dynamic: DynamicSpec,
  candidates: Bound[],
): Rules {
  const { strategy, minClusters = 0, maxClusters = Infinity } = dynamic;
  const feasible = (): Cluster[] =>
    candidates.filter(({ closed }) => !closed).map(({ cluster }) => cluster);
  const isEdited = previousSpec !== undefined && hardRulesDiffer(dynamic, dynamicOf(previousSpec));
  const mode = rebalance ? "Rebalance" : isEdited ? "Repair" : "Keep";
  return {
    binpack: strategy === "Binpack",
    minClusters,
    maxClusters,
    constraints: spreadsOf(dynamic).length > 0 ? constraintsOf(dynamic, feasible()) : [],
    mode,
  };
}

function tooFew({ minClusters }: Rules, { length }: Bound[]): Problem[] {
  const message = `minClusters is ${minClusters}, but only ${length === 1 ? "1 cluster is" : `${length} clusters are`} feasible.`;
  return length < minClusters ? [{ code: "TooFewClusters", message }] : [];
}

function siteOf(
  { cluster, closed }: Bound,
  input: PlacementInput,
  dynamic: DynamicSpec,
  rules: Rules,
  previous: Counts,
): Site {
  // It runs for every cluster, so what only some need is in functions of its own.
  const wasBound = previous.size > 0 && previous.has(cluster.key);
  return {
    cluster,
    open: !closed,
    wasBound,
    current: wasBound ? countsOn(cluster, input, previous) : NO_REPLICAS,
    tier: dynamic.preferredClusters ? tierOf(dynamic, cluster) : 0,
    domains: rules.constraints.length > 0 ? domainsOf(cluster, rules) : NO_DOMAINS,
  };
}

function countsOn(
  { key }: Cluster,
  { totals, delivered }: PlacementInput,
  previous: Counts,
): Replicas {
  return new Map(
    [...totals.keys()].map((feed) => [feed, countSoFar(previous, delivered, key, feed)]),
  );
}

function domainsOf({ labels }: Cluster, { constraints }: Rules): Site["domains"] {
  return constraints.map(({ key }) => labelOf(labels, key));
}

function bind(outcome: Outcome, candidates: Bound[]): Pick<Placement, "bound" | "excluded"> {
  const { sites, rules, division, demand } = outcome;
  const taken = division.sites === sites ? undefined : new Set(division.sites);
  const chosen = taken
    ? candidates.filter((_, index) => taken.has(sites[index] as Site))
    : candidates;
  assignCounts(
    chosen,
    [...division.shares].map(([feed, { counts }]) => [feed, counts]),
  );
  if (!rules.binpack && chosen.length === candidates.length) return { bound: chosen, excluded: [] };

  const bound = rules.binpack ? packed(chosen, sites, rules, demand.totals.size) : chosen;
  const kept = new Set(bound);
  const excluded = candidates.flatMap((entry, index): Excluded[] =>
    kept.has(entry)
      ? []
      : [{ cluster: entry.cluster, reason: whyNot(outcome, sites[index] as Site, bound.length) }],
  );
  return { bound, excluded };
}

/** Binpack binds only clusters with replicas. An app scaled to zero keeps its clusters, and so its other objects. */
function packed(
  chosen: Bound[],
  sites: Site[],
  { maxClusters }: Rules,
  workloads: number,
): Bound[] {
  if (workloads === 0) return chosen.slice(0, maxClusters);
  const used = chosen.filter(({ replicas }) => [...replicas.values()].some((count) => count > 0));
  if (used.length > 0) return used;
  const before = new Set(sites.filter(({ wasBound }) => wasBound).map(({ cluster }) => cluster));
  return chosen.filter(({ cluster }) => before.has(cluster)).slice(0, maxClusters);
}

function whyNot(
  { rules, demand: { totals, capacity } }: Outcome,
  site: Site,
  bound: number,
): Exclusion {
  const { cluster, current, open } = site;
  const feeds = [...totals.keys()];
  const [first] = feeds;
  if (
    open &&
    first &&
    holds(site) === 0 &&
    feeds.every((feed) => capacity.room(cluster, feed, current) === 0)
  ) {
    return { code: "NoRoom", message: reportRoom(capacity, cluster, first, current).message };
  }
  return bound >= rules.maxClusters
    ? { code: "MaxClusters", maxClusters: rules.maxClusters }
    : { code: "NotNeeded" };
}

/** Rules that running replicas break, since nothing moves by itself when the fleet changes. */
function imbalancesOf({ rules, division: { sites, shares }, demand }: Outcome): Problem[] {
  if (rules.minClusters < 2 && rules.constraints.length === 0) return [];
  return [...shares].flatMap(([feed, { counts, unplaced, tooNarrow }]) => {
    const narrowest = Math.min(rules.minClusters, (demand.totals.get(feed) ?? 0) - unplaced);
    const isNarrow = !tooNarrow && counts.filter((count) => count > 0).length < narrowest;
    const skewed = rules.constraints.filter(
      (constraint) => constraint.hard && isSkewed(constraint, sites, counts),
    );
    return [
      ...(isNarrow ? [`minClusters (${rules.minClusters})`] : []),
      ...skewed.map(describeConstraint),
    ].map((rule): Problem => ({
      code: "Unbalanced",
      feed,
      message: `The running replicas of ${demand.capacity.titleOf(feed)} do not meet ${rule}. They stay until a rebalance finds them a better place.`,
    }));
  });
}
