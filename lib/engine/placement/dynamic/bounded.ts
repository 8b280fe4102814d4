import { memoized, sum } from "@/lib/model/collections";
import { byClusterName } from "../cluster";
import { acrossDomains, laterChoices, likelyChoices, type Pool } from "./choices";
import { type Demand, divide, holds, roomAt, type Rules, type Site } from "./divide";
import { type Division, isBetter, isSound, unplacedIn } from "./division";
import { byDomain, emptiest, mostPlaceable } from "./task";

/** Up to this many clusters to choose from, every choice is looked at. */
const EXACT_UP_TO = 12;
const MOST_CHOICES = 1000;
/** For the choices that must be divided in full: clusters, times the replicas that go one by one. */
const MOST_WORK = 3_000_000;
const FEWEST_TRIES = 20;

export interface Choice {
  division: Division;
  /** A better choice of clusters may exist. */
  gaveUp: boolean;
}

/** Divides over at most `maxClusters`: the best-ranked choice of clusters that places the most. */
export function divideWithinBound(sites: Site[], rules: Rules, demand: Demand): Choice {
  const unbounded = divide(sites, rules, demand);
  const isUsed = (_: Site, place: number): boolean =>
    [...unbounded.shares.values()].some(({ counts }) => counts[place]);
  const isWithin =
    sites.length <= rules.maxClusters ||
    (rules.binpack && sites.filter(isUsed).length <= rules.maxClusters);
  return isWithin
    ? { division: unbounded, gaveUp: false }
    : new Search(sites, rules, demand).run(unbounded);
}

class Search {
  private readonly pool: Pool;
  /** A cluster's room for each workload, in the order of the totals. */
  private readonly roomsOf: (site: Site) => number[];

  constructor(
    sites: Site[],
    private readonly rules: Rules,
    private readonly demand: Demand,
  ) {
    const feeds = [...demand.totals.keys()];
    this.roomsOf = memoized((site: Site) =>
      feeds.map((feed) => roomAt(site, feed, site.current, rules, demand.capacity)),
    );
    const holders = sites.filter((site) => holds(site) > 0);
    const fixed = rules.mode === "Keep" && holders.length <= rules.maxClusters ? holders : [];
    this.pool = {
      fixed,
      ranked: sites.filter((site) => fixed.length === 0 || holds(site) === 0).sort(this.byRank()),
      size: rules.maxClusters - fixed.length,
      sizeOf: (site) => sum(this.roomsOf(site)) + (rules.mode === "Rebalance" ? 0 : holds(site)),
    };
  }

  /** No choice does better than `unbounded`, if that is sound. */
  run(unbounded: Division): Choice {
    const { pool, rules, demand } = this;
    const isExact = pool.ranked.length <= EXACT_UP_TO || pool.size === 0;
    const hard = rules.constraints.filter((constraint) => constraint.hard);
    const isUnbeatable = (division: Division): boolean =>
      !division.flaws.some(Boolean) || (isSound(unbounded) && !isBetter(unbounded, division));
    const steps = rules.constraints.length > 0 ? sum(demand.totals.values()) : 0;
    let tries = Math.max(FEWEST_TRIES, MOST_WORK / (rules.maxClusters * (steps + 30)));
    let looks = MOST_CHOICES;

    let best = this.divideOver(pool.ranked.slice(0, pool.size));
    for (const choices of [isExact ? [] : likelyChoices(pool, hard), laterChoices(pool)]) {
      for (const chosen of choices) {
        if (isUnbeatable(best)) break;
        const isHopeless = isSound(best) && this.fewestUnplaced(chosen) >= unplacedIn(best);
        if (looks-- <= 0 || (!isHopeless && tries-- <= 0)) {
          return {
            division: this.spreadOut(best),
            gaveUp: isExact || !isProvenBest(best, rules, demand),
          };
        }
        const division = isHopeless ? best : this.divideOver(chosen);
        if (isBetter(division, best)) best = division;
      }
    }
    return { division: this.spreadOut(best), gaveUp: false };
  }

  private byRank(): (a: Site, b: Site) => number {
    const { totals, running } = this.demand;
    const isSettled = [...totals].every(([feed, total]) => (running.get(feed) ?? 0) >= total);
    const tenure = (a: Site, b: Site): number =>
      this.rules.mode === "Rebalance"
        ? 0
        : Number(b.wasBound) - Number(a.wasBound) || holds(b) - holds(a);
    // With nothing to place, a preference is no reason to swap clusters.
    return (a, b) =>
      (isSettled && tenure(a, b)) ||
      b.tier - a.tier ||
      tenure(a, b) ||
      sum(this.roomsOf(b)) - sum(this.roomsOf(a));
  }

  private divideOver(chosen: Site[]): Division {
    const sites = [...this.pool.fixed, ...chosen].sort((a, b) =>
      byClusterName(a.cluster, b.cluster),
    );
    return divide(sites, this.rules, this.demand);
  }

  /** By arithmetic alone, which spares most choices a division. */
  private fewestUnplaced(chosen: Site[]): number {
    const { mode, constraints, binpack } = this.rules;
    const shortfalls = [...this.demand.totals].map(([feed, total], workload) => {
      const slots = [...this.pool.fixed, ...chosen].map((site) => {
        const current = site.current.get(feed) ?? 0;
        const [base, own] = mode === "Keep" ? [current, 0] : [0, current];
        return {
          base,
          own,
          room: this.roomsOf(site)[workload] ?? 0,
          tier: 0,
          held: 0,
          domains: site.domains,
        };
      });
      const wanted = Math.max(0, total - sum(slots.map(({ base }) => base)));
      return wanted - mostPlaceable({ slots, wanted, seeds: 0, binpack, constraints });
    });
    return sum(shortfalls);
  }

  /** Soft constraints outrank room, so a choice across their domains wins if it is no worse otherwise. */
  private spreadOut(best: Division): Division {
    const { constraints } = this.rules;
    if (constraints.every(({ hard }) => hard)) return best;
    const other = this.divideOver(acrossDomains(this.pool, constraints, true));
    const tiersOf = ({ sites }: Division): number => sum(sites.map(({ tier }) => tier));
    return !isBetter(best, other) &&
      tiersOf(other) >= tiersOf(best) &&
      this.softExcess(other) < this.softExcess(best)
      ? other
      : best;
  }

  private softExcess({ sites, shares }: Division): number {
    const soft = this.rules.constraints.filter(({ hard }) => !hard);
    const excesses = [...shares.values()].flatMap(({ counts }) =>
      soft.flatMap((constraint) => {
        const totals = byDomain(constraint, sites, (_, place) => counts[place] ?? 0);
        const ceiling = emptiest(constraint, totals) + constraint.maxSkew;
        return [
          sum(counts) - sum(totals.values()),
          ...[...totals.values()].map((total) => Math.max(0, total - ceiling)),
        ];
      }),
    );
    return sum(excesses);
  }
}

/** Whether arithmetic alone shows that no choice does better than the likely ones. */
function isProvenBest(
  { shares }: Division,
  { constraints, maxClusters }: Rules,
  { totals }: Demand,
): boolean {
  const hard = constraints.filter((constraint) => constraint.hard);
  if (hard.length === 0) return totals.size === 1;
  // With fewer clusters than domains one domain stays empty, so no other may exceed the skew.
  const most = Math.min(
    ...hard.map(({ eligible, maxSkew }) =>
      eligible.length > maxClusters ? maxClusters * maxSkew : Infinity,
    ),
  );
  return [...shares.values()].every(
    ({ counts, unplaced }) => unplaced === 0 || sum(counts) >= most,
  );
}
