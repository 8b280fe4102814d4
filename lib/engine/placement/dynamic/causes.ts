import { mostCommon } from "@/lib/model/collections";
import { listNames } from "@/lib/model/wording";
import type { Problem } from "../../problem";
import type { Capacity } from "../capacity/capacity";
import { reportRoom } from "../capacity/shortage";
import { type Choice, divideWithinBound } from "./bounded";
import type { Demand, Rules, Site } from "./divide";
import type { Share } from "./division";
import { describeConstraint } from "./rules";
import { byDomain, type Constraint } from "./task";

export interface Outcome extends Choice {
  sites: Site[];
  rules: Rules;
  demand: Demand & { capacity: Capacity };
}

/** A hard rule, and the rules without it. */
interface Suspect {
  name: string;
  without(rules: Rules): Rules;
}

function suspectsIn({ sites, rules, division }: Outcome, share: Share): Suspect[] {
  const spreads = rules.constraints
    .filter(({ hard }) => hard)
    .map((constraint) => ({
      name: describeConstraint(constraint) + describeFloor(constraint, division.sites, share),
      without: (others: Rules) => ({
        ...others,
        constraints: others.constraints.filter((each) => each !== constraint),
      }),
    }));
  const bound = {
    name: `maxClusters (${rules.maxClusters})`,
    without: (others: Rules) => ({ ...others, maxClusters: Infinity }),
  };
  return rules.maxClusters < sites.length ? [...spreads, bound] : spreads;
}

function describeFloor(constraint: Constraint, sites: Site[], { counts }: Share): string {
  if (constraint.tooFew)
    return `, which finds fewer domains than its minDomains (${constraint.eligible.length})`;
  const totals = byDomain(constraint, sites, (_, place) => counts[place] ?? 0);
  const lowest = constraint.eligible.reduce((a, b) =>
    (totals.get(b) ?? 0) < (totals.get(a) ?? 0) ? b : a,
  );
  return `, whose emptiest domain ${lowest} holds ${totals.get(lowest)}`;
}

/** The fewest rules that are still as bad together. None, if room alone is the cause. */
function culpritsOf(
  outcome: Outcome,
  feed: string,
  share: Share,
  isAsBad: (other: Share) => boolean,
): string[] {
  let { rules } = outcome;
  return suspectsIn(outcome, share).flatMap(({ name, without }) => {
    const other = divideWithinBound(
      outcome.sites,
      without(rules),
      outcome.demand,
    ).division.shares.get(feed);
    if (!other || !isAsBad(other)) return [name];
    rules = without(rules);
    return [];
  });
}

/** What ends the room of each cluster that has none left, such as `cpu ran out on a, b`. */
function shortagesOf({ sites, division, demand }: Outcome, feed: string): string {
  const chosen = new Map(division.sites.map((site, place) => [site, place]));
  const full = sites.flatMap((site) => {
    if (!site.open) return [{ name: site.cluster.name, limit: "nothing new is taken" }];
    const own = new Map(
      [...division.shares].map(([key, { counts }]) => [key, counts[chosen.get(site) ?? -1] ?? 0]),
    );
    const { room, limit } = reportRoom(demand.capacity, site.cluster, feed, own);
    return room ? [] : [{ name: site.cluster.name, limit }];
  });
  return mostCommon(full.map(({ limit }) => limit))
    .map(
      (limit) =>
        `${limit} on ${listNames(full.filter((each) => each.limit === limit).map(({ name }) => name))}`,
    )
    .join("; ");
}

/** Why a workload is not placed as asked. `title` names it. */
export function problemsOf(outcome: Outcome, feed: string, title: string): Problem[] {
  const share = outcome.division.shares.get(feed);
  if (!share || (!share.unplaced && !share.tooNarrow)) return [];
  const some = `${share.unplaced} of the ${outcome.demand.totals.get(feed)} replicas of ${title} ${share.unplaced === 1 ? "is" : "are"} unplaced`;
  if (share.gaveUp || outcome.gaveUp) {
    const message = `${share.unplaced ? some : `${title} is in too few clusters`}: the search gave up, so a place may exist. Fewer rules or fewer matching clusters make it exact.`;
    return [{ code: "SearchGaveUp", feed, message }];
  }
  if (share.tooNarrow) return [tooNarrow(outcome, feed, share, title)];

  const culprits = culpritsOf(outcome, feed, share, (other) => other.unplaced >= share.unplaced);
  const shortages = shortagesOf(outcome, feed);
  const rules =
    culprits.length > 1
      ? `These conflict: ${culprits.join("; and ")}.`
      : `The limit is ${culprits[0]}.`;
  const message =
    culprits.length > 0
      ? `${some}. ${rules}${shortages && ` Also, ${shortages}.`}`
      : `${some}: ${shortages}.`;
  return [{ code: "Unplaced", feed, message }];
}

function tooNarrow(outcome: Outcome, feed: string, share: Share, title: string): Problem {
  const minimum = `minClusters (${outcome.rules.minClusters})`;
  const culprits = culpritsOf(outcome, feed, share, (other) => other.tooNarrow);
  const reached = share.counts.filter((count) => count > 0).length;
  const message =
    culprits.length > 0
      ? `For ${title}, ${minimum} conflicts with ${culprits.join("; and ")}.`
      : `${title} fits in only ${reached} of the clusters that ${minimum} asks for: ${shortagesOf(outcome, feed)}.`;
  return { code: "TooFewClusters", feed, message };
}
