import { sum } from "@/lib/model/collections";
import type { Bound } from "./binding";
import type { Cluster } from "./cluster";
import { webster } from "./webster";

/** Each cluster's count of one feed. The counts fall short of the total where clusters take nothing new. */
export function divideByWeight(
  total: number,
  bound: Bound[],
  countOn: (cluster: Cluster) => number,
): number[] {
  const held = ({ cluster }: Bound): number => countOn(cluster);
  const unweighted = bound.every(({ leaving, weight }) => leaving || weight === 0);
  const byWeight = {
    weights: bound.map(({ leaving, weight }) => (leaving ? 0 : unweighted ? 1 : weight)),
    limits: bound.map((entry) => (entry.closed ? held(entry) : total)),
  };
  if (!bound.some(({ leaving }) => leaving)) return webster(total, byWeight);

  // A leaving cluster has lost the labels that gave it its weight, so it keeps its count instead,
  // less its part of any scale-down.
  const asBefore = webster(total, { weights: bound.map(held), limits: bound.map(held) });
  const kept = asBefore.map((count, place) => (bound[place]?.leaving ? count : 0));
  return webster(total - sum(kept), byWeight).map((count, place) => count + (kept[place] ?? 0));
}
