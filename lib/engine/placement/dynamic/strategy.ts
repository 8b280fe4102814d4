import { groupBy, sum } from "@/lib/model/collections";
import { webster } from "../webster";
import { countsOf, type Portion, portionsOf, type Task } from "./task";

function inOrder(binpack: boolean): (a: Portion, b: Portion) => number {
  return (a, b) =>
    b.level - a.level || (binpack ? b.held - a.held : 0) || b.size - a.size || a.slot - b.slot;
}

/** Hands out replicas by seeds, tiers and the strategy, with no regard to topology. */
export function fillFreely({ slots, wanted, seeds, binpack }: Task): number[] {
  // The usual case needs no portions, whose memory would make a large fleet cost more than its share.
  if (!binpack && seeds === 0 && slots.every(({ own, tier }) => own === 0 && tier === 0)) {
    const rooms = slots.map(({ room }) => room);
    return webster(wanted, { weights: rooms, limits: rooms });
  }

  const portions = portionsOf(slots);
  const seeded =
    seeds > 0
      ? portions
          .filter(({ opens }) => opens)
          .sort(inOrder(binpack))
          .slice(0, Math.min(seeds, wanted))
      : [];
  for (const portion of seeded) portion.count = 1;

  let left = wanted - seeded.length;
  for (const level of levelsOf(portions)) {
    if (left === 0) break;
    left -= binpack ? pack(level, left) : spread(level, left);
  }
  return countsOf(slots, portions);
}

/** The highest first. */
function levelsOf(portions: Portion[]): Portion[][] {
  if (portions.every(({ level }) => level === portions[0]?.level)) return [portions];
  return [...groupBy(portions, ({ level }) => `${level}`).values()].sort(
    ([a], [b]) => b.level - a.level,
  );
}

/** Each of these returns how many replicas it added. */
function pack(portions: Portion[], replicas: number): number {
  let left = replicas;
  for (const portion of portions.toSorted(inOrder(true))) {
    const added = Math.min(left, portion.size - portion.count);
    portion.count += added;
    left -= added;
  }
  return replicas - left;
}

/** Seeds count as a cluster's first replicas, so a minimum changes no result that already meets it. */
function spread(portions: Portion[], replicas: number): number {
  const sizes = portions.map(({ size }) => size);
  const leasts = portions.map(({ count }) => count);
  const seeded = sum(leasts);
  const counts = webster(seeded + replicas, { weights: sizes, limits: sizes, leasts });
  portions.forEach((portion, index) => (portion.count = counts[index] ?? 0));
  return sum(counts) - seeded;
}
