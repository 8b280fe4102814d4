import { sum } from "@/lib/model/collections";
import { byClusterName } from "../cluster";
import {
  type Demand,
  divide,
  type Division,
  flawsOf,
  roomAt,
  type Rules,
  type Site,
} from "./divide";

/** Up to this many clusters to choose from, every choice is tried. */
const EXACT_UP_TO = 12;
/** Beyond it, the search ends after so many clusters, summed over the choices tried. */
const MOST_VISITS = 100_000;
const MOST_CHOICES = 1000;

export interface Choice {
  division: Division;
  /** A better choice of clusters may exist. */
  gaveUp: boolean;
}

export function holds({ current }: Site): number {
  return sum(current.values());
}

/** Divides over at most `maxClusters`: the best-ranked choice of clusters that places the most. */
export function divideWithinBound(sites: Site[], rules: Rules, demand: Demand): Choice {
  if (sites.length <= rules.maxClusters)
    return { division: divide(sites, rules, demand), gaveUp: false };
  const unbounded = divide(sites, rules, demand);
  const used = sites.filter((_, place) =>
    [...unbounded.shares.values()].some(({ counts }) => counts[place]),
  );
  if (rules.binpack && used.length <= rules.maxClusters)
    return { division: unbounded, gaveUp: false };

  const holders = sites.filter((site) => holds(site) > 0);
  const fixed = rules.mode === "Keep" && holders.length <= rules.maxClusters ? holders : [];
  const room = new Map(sites.map((site) => [site, roomOf(site, rules, demand)]));
  const pool = sites
    .filter((site) => fixed.length === 0 || holds(site) === 0)
    .sort(byRank(rules, demand, sites, room));
  const size = rules.maxClusters - fixed.length;
  const isExact = pool.length <= EXACT_UP_TO || size === 0;
  const attempt = (chosen: Site[]): Division =>
    divide(
      [...fixed, ...chosen].sort((a, b) => byClusterName(a.cluster, b.cluster)),
      rules,
      demand,
    );

  let best = attempt(pool.slice(0, size));
  let budget = isExact ? Infinity : Math.min(MOST_CHOICES, MOST_VISITS / rules.maxClusters + 8);
  for (const chosen of choices(
    pool,
    size,
    isExact ? [] : promising(pool, size, fixed, rules, room),
  )) {
    if (flawsOf(best) <= flawsOf(unbounded)) break;
    if (budget-- <= 0) return { division: best, gaveUp: !isProvenBest(best, rules, demand) };
    const division = attempt(chosen);
    if (flawsOf(division) < flawsOf(best)) best = division;
  }
  return { division: best, gaveUp: false };
}

function roomOf(site: Site, rules: Rules, { totals, capacity }: Demand): number {
  return sum([...totals.keys()].map((feed) => roomAt(site, feed, site.current, rules, capacity)));
}

function byRank(
  { mode }: Rules,
  { totals }: Demand,
  sites: Site[],
  room: Map<Site, number>,
): (a: Site, b: Site) => number {
  const isSettled = [...totals].every(
    ([feed, total]) => sum(sites.map(({ current }) => current.get(feed) ?? 0)) >= total,
  );
  const tenure = (a: Site, b: Site): number =>
    mode === "Rebalance" ? 0 : Number(b.wasBound) - Number(a.wasBound) || holds(b) - holds(a);
  // With nothing to place, a preference is no reason to swap clusters.
  return (a, b) =>
    (isSettled && tenure(a, b)) ||
    b.tier - a.tier ||
    tenure(a, b) ||
    (room.get(b) ?? 0) - (room.get(a) ?? 0);
}

/** The likely choices first, then all of them, the best-ranked first. */
function* choices(pool: Site[], size: number, likely: Iterable<Site[]>): Generator<Site[]> {
  yield* likely;
  const places = Array.from({ length: size }, (_, place) => place);
  for (;;) {
    const last = places.findLastIndex((place, index) => place < pool.length - size + index);
    if (last < 0) return;
    const start = (places[last] ?? 0) + 1;
    for (let index = last; index < size; index++) places[index] = start + index - last;
    yield places.map((place) => pool[place] as Site);
  }
}

/** The best-ranked clusters, with more and more of them replaced by the roomiest. */
function* promising(
  pool: Site[],
  size: number,
  fixed: Site[],
  rules: Rules,
  room: Map<Site, number>,
): Generator<Site[]> {
  const sizeOf = (site: Site): number =>
    (room.get(site) ?? 0) + (rules.mode === "Rebalance" ? 0 : holds(site));
  const roomiest = pool.toSorted((a, b) => sizeOf(b) - sizeOf(a));
  const usable = pool.filter((site) => sizeOf(site) > 0);
  yield evenly([...new Set([...usable, ...pool])], size, fixed, rules, () => 1);
  for (let replaced = 1; replaced < size; replaced *= 2) {
    yield [...new Set([...pool.slice(0, size - replaced), ...roomiest])].slice(0, size);
  }
  yield evenly(roomiest, size, fixed, rules, sizeOf);
  yield roomiest.slice(0, size);
}

/** Takes clusters in order, but each time from the domains that have been given the least. */
function evenly(
  ordered: Site[],
  size: number,
  fixed: Site[],
  { constraints }: Rules,
  worth: (site: Site) => number,
): Site[] {
  const tallies = constraints
    .filter(({ hard }) => hard)
    .map(({ index }) => ({ index, given: new Map<string | undefined, number>() }));
  if (tallies.length === 0) return ordered.slice(0, size);
  const givenTo = ({ domains }: Site): number =>
    sum(tallies.map(({ index, given }) => given.get(domains[index]) ?? 0));
  const give = (site: Site): void => {
    for (const { index, given } of tallies)
      given.set(site.domains[index], (given.get(site.domains[index]) ?? 0) + worth(site));
  };
  fixed.forEach(give);
  const left = [...ordered];
  return Array.from({ length: size }, () => {
    const next = left.reduce((a, b) => (givenTo(b) < givenTo(a) ? b : a));
    left.splice(left.indexOf(next), 1);
    give(next);
    return next;
  });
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
