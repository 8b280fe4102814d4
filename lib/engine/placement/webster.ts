import { sum } from "@/lib/model/collections";

export interface Share {
  /** A whole number. With 0, the share gets nothing. */
  weight: number;
  /** It gets no more than this. */
  limit?: number;
  /** It gets at least this. The total must cover these. */
  least?: number;
}

/**
 * Divides a total by Webster's method: each next unit goes to the share with the highest
 * weight / (2n + 1). A tie goes to the larger weight, then to the earlier share. The result sums to
 * less than the total only where the limits leave no room.
 */
export function webster(total: number, shares: Share[]): number[] {
  if (totalAt(shares, BOUNDLESS) <= total) return shares.map((each) => countAt(each, BOUNDLESS));
  if (totalAt(shares, 0) >= total) return shares.map((each) => countAt(each, 0));

  const [below, above] = bracket(total, shares);
  const contested: (Claim & { share: number })[] = [];
  const counts = shares.map((each, share) => {
    const sure = countAt(each, below);
    for (let count = countAt(each, above) - 1; count >= sure; count--)
      contested.push({ share, weight: each.weight, divisor: 2 * count + 1 });
    return sure;
  });
  contested.sort((a, b) => compareClaims(a, b) || b.weight - a.weight || a.share - b.share);
  for (const { share } of contested.slice(0, total - sum(counts)))
    counts[share] = (counts[share] ?? 0) + 1;
  return counts;
}

/** A scale at which every share reaches its limit. */
const BOUNDLESS = Number.MAX_VALUE;

function countAt({ weight, least = 0, limit = Infinity }: Share, scale: number): number {
  return weight > 0 ? Math.min(Math.max(Math.floor(weight * scale + 0.5), least), limit) : 0;
}

function totalAt(shares: Share[], scale: number): number {
  let total = 0;
  for (const share of shares) total += countAt(share, scale);
  return total;
}

/** Past this, halving the bracket costs more than sorting what is left in it. */
const FINE_STEPS = 5;

/**
 * Webster's method equals rounding `weight × scale` for the right scale. Searching for that scale,
 * instead of handing out units one by one, makes the cost independent of the total. It lies between
 * the two that this returns.
 */
function bracket(total: number, shares: Share[]): [below: number, above: number] {
  const at = (scale: number): { scale: number; total: number } => ({
    scale,
    total: totalAt(shares, scale),
  });
  // Rounding moves each share by at most a half, so these two hold the total, unless a limit or a least binds.
  const weights = shares.reduce((all, { weight }) => all + weight, 0);
  let below = at(Math.max(0, total - shares.length / 2 - 1) / weights);
  let above = at((total + shares.length / 2) / weights);
  if (below.total >= total) below = at(0);
  while (above.total < total) [below, above] = [above, at(above.scale * 2)];

  for (
    let fine = 0;
    fine < FINE_STEPS;
    fine += Number(above.total - below.total <= shares.length)
  ) {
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
