import { sum } from "@/lib/model/collections";
import type { Bound } from "./binding";
import type { Cluster } from "./cluster";
import { type Share, webster } from "./webster";

/** Each cluster's count of one feed. The counts fall short of the total where clusters take nothing new. */
export function divideByWeight(
  total: number,
  bound: Bound[],
  countOn: (cluster: Cluster) => number,
): number[] {
  const held = ({ cluster }: Bound): number => countOn(cluster);
  const unweighted = bound.every(({ leaving, weight }) => leaving || weight === 0);
  const byWeight = (entry: Bound): Share => ({
    weight: entry.leaving ? 0 : unweighted ? 1 : entry.weight,
    limit: entry.closed ? held(entry) : total,
  });
  if (!bound.some(({ leaving }) => leaving)) return webster(total, bound.map(byWeight));

  // A leaving cluster has lost the labels that gave it its weight, so it keeps its count instead,
  // less its part of any scale-down.
  const asBefore = webster(
    total,
    bound.map((entry) => ({ weight: held(entry), limit: held(entry) })),
  );
  const kept = asBefore.map((count, place) => (bound[place]?.leaving ? count : 0));
  return webster(total - sum(kept), bound.map(byWeight)).map(
    (count, place) => count + (kept[place] ?? 0),
  );
}
