import { execa } from "execa";
import { sum } from "@/lib/model/collections";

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

/** Summed over a process and all below it, so pages that they share count several times. */
export async function residentMegabytes(root: number): Promise<number> {
  const { stdout } = await execa("ps", ["-A", "-o", "pid=,ppid=,rss="]);
  const processes = stdout
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number));
  const below = (pid: number): number =>
    sum(
      processes.map(([own = 0, parent, kibibytes = 0]) =>
        own === pid ? kibibytes : parent === pid ? below(own) : 0,
      ),
    );
  return (below(root) * 1024) / 1e6;
}
