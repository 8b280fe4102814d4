import { sum } from "@/lib/model/collections";

export interface Share {
  /** A whole number. With 0, the share gets nothing. */
  weight: number;
  /** It gets no more than this. */
  limit?: number;
}

/**
 * Divides a total by Webster's method: each next unit goes to the share with the highest
 * weight / (2n + 1). A tie goes to the larger weight, then to the earlier share. The result sums to
 * less than the total only where the limits leave no room.
 */
export function webster(total: number, shares: Share[]): number[] {
  const limits = shares.map(({ weight, limit = total }) =>
    weight > 0 ? Math.min(limit, total) : 0,
  );
  if (sum(limits) <= total) return limits;

  const weights = shares.map((share) => share.weight);
  const { low, high } = bracket(total, weights, limits);
  const contested = low.flatMap((count, share) =>
    Array.from({ length: (high[share] ?? 0) - count }, (_, extra) => ({
      share,
      weight: weights[share] ?? 0,
      divisor: 2 * (count + extra) + 1,
    })),
  );
  contested.sort((a, b) => compareClaims(a, b) || b.weight - a.weight || a.share - b.share);
  for (const { share } of contested.slice(0, total - sum(low))) low[share] = (low[share] ?? 0) + 1;
  return low;
}

/**
 * Webster's method equals rounding `weight × scale` for the right scale. Searching for that scale,
 * instead of handing out units one by one, makes the cost independent of the total. The result
 * lies between the two sets of counts that this returns.
 */
function bracket(
  total: number,
  weights: number[],
  limits: number[],
): { low: number[]; high: number[] } {
  const countsAt = (scale: number): number[] =>
    weights.map((weight, share) => Math.min(Math.floor(weight * scale + 0.5), limits[share] ?? 0));

  // At this scale the counts sum to about the total, unless limits hold some back.
  let [below, above] = [0, (total + weights.length) / sum(weights)];
  while (sum(countsAt(above)) < total) [below, above] = [above, above * 2];
  while (sum(countsAt(above)) - sum(countsAt(below)) > weights.length) {
    const middle = (below + above) / 2;
    if (sum(countsAt(middle)) < total) below = middle;
    else above = middle;
  }
  // The margin leaves near-ties, which floating point could get wrong, to the exact comparison.
  return { low: countsAt(below * (1 - 1e-12)), high: countsAt(above * (1 + 1e-12)) };
}

interface Claim {
  weight: number;
  divisor: number;
}

/** The higher quotient first, exactly. */
function compareClaims(a: Claim, b: Claim): number {
  const [left, right] = [b.weight * a.divisor, a.weight * b.divisor];
  if (left !== right || Number.isSafeInteger(left)) return left - right;
  return Number(BigInt(b.weight) * BigInt(a.divisor) - BigInt(a.weight) * BigInt(b.divisor));
}
