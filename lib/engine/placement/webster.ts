import { sum } from "@/lib/model/collections";

/** One entry for each share. A fleet has too many for an object each. */
export interface Shares {
  /** Whole numbers. With 0, a share gets nothing. */
  weights: number[];
  /** It gets no more than this. */
  limits: number[];
  /** It gets at least this. The total and the limits must cover these. */
  leasts?: number[];
}

/**
 * Divides a total by Webster's method: each next unit goes to the share with the highest
 * weight / (2n + 1). A tie goes to the larger weight, then to the earlier share. The result sums to
 * less than the total only where the limits leave no room.
 */
export function webster(total: number, shares: Shares): number[] {
  const countsAt = (scale: number): number[] =>
    shares.weights.map((_, share) => countAt(shares, share, scale));
  if (totalAt(shares, BOUNDLESS) <= total) return countsAt(BOUNDLESS);
  if (sum(shares.leasts ?? []) >= total) return countsAt(0);

  const [below, above] = bracket(total, shares);
  const counts = countsAt(below);
  const contested: (Claim & { share: number })[] = [];
  shares.weights.forEach((weight, share) => {
    for (let count = countAt(shares, share, above) - 1; count >= (counts[share] ?? 0); count--)
      contested.push({ share, weight, divisor: 2 * count + 1 });
  });
  contested.sort((a, b) => compareClaims(a, b) || b.weight - a.weight || a.share - b.share);
  for (const { share } of contested.slice(0, total - sum(counts)))
    counts[share] = (counts[share] ?? 0) + 1;
  return counts;
}

/** A scale at which every share reaches its limit. */
const BOUNDLESS = Number.MAX_VALUE;

function countAt({ weights, limits, leasts }: Shares, share: number, scale: number): number {
  const weight = weights[share] ?? 0;
  const rounded = Math.max(Math.floor(weight * scale + 0.5), leasts?.[share] ?? 0);
  return weight > 0 ? Math.min(rounded, limits[share] ?? 0) : 0;
}

function totalAt(shares: Shares, scale: number): number {
  let total = 0;
  for (let share = 0; share < shares.weights.length; share++)
    total += countAt(shares, share, scale);
  return total;
}

/** Past this, halving the bracket costs more than sorting what is left in it. */
const FINE_STEPS = 5;

/**
 * Webster's method equals rounding `weight × scale` for the right scale. Searching for that scale,
 * instead of handing out units one by one, makes the cost independent of the total. It lies between
 * the two that this returns.
 */
function bracket(total: number, shares: Shares): [below: number, above: number] {
  const at = (scale: number): { scale: number; total: number } => ({
    scale,
    total: totalAt(shares, scale),
  });
  // Rounding moves each share by at most a half, so these two hold the total, unless a limit or a least binds.
  const [weights, { length }] = [sum(shares.weights), shares.weights];
  let below = at(Math.max(0, total - length / 2 - 1) / weights);
  let above = at((total + length / 2) / weights);
  if (below.total >= total) below = at(0);
  while (above.total < total) [below, above] = [above, at(above.scale * 2)];

  for (let fine = 0; fine < FINE_STEPS; fine += Number(above.total - below.total <= length)) {
    const middle = at((below.scale + above.scale) / 2);
    if (middle.total < total) below = middle;
    else above = middle;
  }
  // The margin leaves near-ties, which floating point could get wrong, to the exact comparison.
  return [below.scale * (1 - 1e-12), above.scale * (1 + 1e-12)];
}

interface Claim {
  weight: number;
  divisor: number;
}

/** The higher quotient first, exactly. */
export function compareClaims(a: Claim, b: Claim): number {
  const [left, right] = [b.weight * a.divisor, a.weight * b.divisor];
  if (left !== right || Number.isSafeInteger(left)) return left - right;
  return Number(BigInt(b.weight) * BigInt(a.divisor) - BigInt(a.weight) * BigInt(b.divisor));
}
