export function percentile(samples: number[], fraction: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * fraction) - 1] ?? NaN;
}

export function median(samples: number[]): number {
  return percentile(samples, 0.5);
}

export async function timed<T>(task: () => Promise<T>): Promise<{ ms: number; result: T }> {
  const start = performance.now();
  const result = await task();
  return { ms: performance.now() - start, result };
}

export function rounded(figure: number): number {
  return Number(figure.toPrecision(3));
}

/** A row for `console.table`: a figure beside its baseline from the same run. */
export function beside(berth: number, baseline: number): Record<string, number> {
  return { Berth: rounded(berth), baseline: rounded(baseline), ratio: rounded(berth / baseline) };
}
