import { sum } from "@/lib/model/collections";

/** Takes units off the highest piles, and tells how many came off each. None gives more than its limit. */
export function skim(piles: number[], units: number, limits = piles): number[] {
  const over = (level: number, index: number): number =>
    Math.min(Math.max(0, (piles[index] ?? 0) - level), limits[index] ?? 0);
  const above = (level: number): number[] => piles.map((_, index) => over(level, index));
  let [tooLow, level] = [-1, piles.reduce((a, b) => Math.max(a, b), 0)];
  while (level - tooLow > 1) {
    const middle = Math.floor((level + tooLow) / 2);
    let total = 0;
    for (let index = 0; index < piles.length; index++) total += over(middle, index);
    if (total <= units) level = middle;
    else tooLow = middle;
  }
  const [sure, next] = [above(level), above(Math.max(0, level - 1))];
  let rest = units - sum(sure);
  return sure.map((count, index) => ((next[index] ?? 0) > count && rest-- > 0 ? count + 1 : count));
}
