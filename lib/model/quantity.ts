const NANO = 10n ** 9n;
const QUANTITY =
  /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:([KMGTPE]i)|([numkMGTPE])|[eE]([+-]?\d{1,2}))?$/;
const POWERS_OF_TEN = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };

/** Amounts of resources by name, in billionths of a unit, so that sums are exact. */
export type Amounts = Map<string, bigint>;

/**
 * A Kubernetes quantity such as `1.5Gi` or `250m`, in billionths; undefined if it is none.
 * client-node's own parser throws on a fraction with a binary suffix.
 */
export function parseQuantity(value: unknown): bigint | undefined {
  const match = QUANTITY.exec(String(value));
  if (!match) return undefined;
  const [, sign, whole = "", fraction = "", binary, decimal, exponent] = match;
  const digits =
    BigInt(whole + fraction) * 1024n ** BigInt(binary ? "KMGTPE".indexOf(binary.charAt(0)) + 1 : 0);
  const suffix = decimal
    ? POWERS_OF_TEN[decimal as keyof typeof POWERS_OF_TEN]
    : Number(exponent ?? 0);
  const power = 9 + suffix - fraction.length;
  const scale = 10n ** BigInt(Math.abs(power));
  // Kubernetes rounds a fraction of a billionth up.
  const amount = power >= 0 ? digits * scale : (digits + scale - 1n) / scale;
  return sign === "-" ? -amount : amount;
}

export function formatQuantity(amount: bigint): string {
  if (amount % NANO !== 0n)
    return amount % 1_000_000n === 0n ? `${amount / 1_000_000n}m` : `${amount}n`;
  const units = amount / NANO;
  for (const [suffix, size] of [
    ["Gi", 2n ** 30n],
    ["Mi", 2n ** 20n],
  ] as const) {
    if (units > 0n && units % size === 0n) return `${units / size}${suffix}`;
  }
  return String(units);
}

/** For display only: it rounds. */
export function quantityAsNumber(value: unknown): number {
  return Number(parseQuantity(value) ?? 0n) / 1e9;
}

export function parseAmounts(list: Record<string, unknown> = {}): Amounts {
  return new Map(Object.entries(list).map(([name, value]) => [name, parseQuantity(value) ?? 0n]));
}

export function formatAmounts(amounts: Amounts): Record<string, string> {
  return Object.fromEntries([...amounts].map(([name, amount]) => [name, formatQuantity(amount)]));
}

function combine(lists: Amounts[], merge: (a: bigint, b: bigint) => bigint): Amounts {
  const result: Amounts = new Map();
  for (const list of lists) {
    for (const [name, amount] of list) result.set(name, merge(result.get(name) ?? 0n, amount));
  }
  return result;
}

export function addAmounts(lists: Amounts[]): Amounts {
  return combine(lists, (a, b) => a + b);
}

export function largestAmounts(lists: Amounts[]): Amounts {
  return combine(lists, (a, b) => (a > b ? a : b));
}
