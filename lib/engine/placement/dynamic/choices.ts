import { sum } from "@/lib/model/collections";
import type { Site } from "./divide";
import type { Constraint } from "./task";

/** Clusters to choose from. */
export interface Pool {
  /** These are part of every choice. */
  fixed: Site[];
  /** The best first. */
  ranked: Site[];
  /** How many of them to choose. */
  size: number;
  /** What a cluster could hold, over all workloads. */
  sizeOf(site: Site): number;
}

/** Every choice but the first, the best-ranked first. */
export function* laterChoices({ ranked, size }: Pool): Generator<Site[]> {
  const places = Array.from({ length: size }, (_, place) => place);
  for (;;) {
    const last = places.findLastIndex((place, index) => place < ranked.length - size + index);
    if (last < 0) return;
    const start = (places[last] ?? 0) + 1;
    for (let index = last; index < size; index++) places[index] = start + index - last;
    yield places.map((place) => ranked[place] as Site);
  }
}

/** The best-ranked clusters, with more and more of them replaced by the roomiest. */
export function* likelyChoices(pool: Pool, constraints: Constraint[]): Generator<Site[]> {
  const { ranked, size, sizeOf } = pool;
  const roomiest = ranked.toSorted((a, b) => sizeOf(b) - sizeOf(a));
  yield acrossDomains(pool, constraints);
  for (let replaced = 1; replaced < size; replaced *= 2) {
    yield [...new Set([...ranked.slice(0, size - replaced), ...roomiest])].slice(0, size);
  }
  yield evenly({ ...pool, ranked: roomiest }, constraints, sizeOf);
  yield roomiest.slice(0, size);
}

/** The best-ranked clusters with room, from as many domains as can be. With `byTier`, never past a higher tier. */
export function acrossDomains(pool: Pool, constraints: Constraint[], byTier = false): Site[] {
  const usable = pool.ranked.filter((site) => pool.sizeOf(site) > 0);
  return evenly(
    { ...pool, ranked: [...new Set([...usable, ...pool.ranked])] },
    constraints,
    () => 1,
    byTier,
  );
}

/** Takes clusters in order, but each time from the domains that have been given the least. */
function evenly(
  { fixed, ranked, size }: Pool,
  constraints: Constraint[],
  worth: (site: Site) => number,
  byTier = false,
): Site[] {
  if (constraints.length === 0) return ranked.slice(0, size);
  const tallies = constraints.map(({ index }) => ({
    index,
    given: new Map<string | undefined, number>([[undefined, 2 ** 40]]),
  }));
  const givenTo = ({ domains }: Site): number =>
    sum(tallies.map(({ index, given }) => given.get(domains[index]) ?? 0));
  const give = (site: Site): void => {
    for (const { index, given } of tallies)
      given.set(site.domains[index], (given.get(site.domains[index]) ?? 0) + worth(site));
  };
  fixed.forEach(give);
  const left = [...ranked];
  return Array.from({ length: size }, () => {
    const next = left.reduce((a, b) =>
      givenTo(b) < givenTo(a) && !(byTier && b.tier < a.tier) ? b : a,
    );
    left.splice(left.indexOf(next), 1);
    give(next);
    return next;
  });
}
