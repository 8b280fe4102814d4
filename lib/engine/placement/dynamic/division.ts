import { sum } from "@/lib/model/collections";
import type { Site } from "./divide";

/** How one workload is divided. */
export interface Share {
  /** In the order of the sites. */
  counts: number[];
  unplaced: number;
  /** It is in fewer clusters than `minClusters` asks for. */
  tooNarrow: boolean;
  /** Running replicas stay against a hard constraint, for want of a better place. */
  skewed: boolean;
  gaveUp: boolean;
}

export interface Division {
  sites: Site[];
  /** By feed key. */
  shares: Map<string, Share>;
  /** The worst kind first, and 0 where there is none. */
  flaws: [stopped: number, tooNarrow: number, skewed: number, unplaced: number];
}

/** `running`: each workload's replicas so far, in all clusters. To stop one of those is the worst flaw. */
export function divisionOf(
  sites: Site[],
  shares: Map<string, Share>,
  running: Map<string, number>,
): Division {
  const total = (figure: (share: Share, feed: string) => number | boolean): number =>
    sum([...shares].map(([feed, share]) => Number(figure(share, feed))));
  const stopped = total(
    ({ counts, unplaced }, feed) =>
      unplaced && Math.max(0, Math.min(unplaced, (running.get(feed) ?? 0) - sum(counts))),
  );
  return {
    sites,
    shares,
    flaws: [
      stopped,
      total(({ tooNarrow }) => tooNarrow),
      total(({ skewed }) => skewed),
      total(({ unplaced }) => unplaced),
    ],
  };
}

export function isBetter({ flaws: a }: Division, { flaws: b }: Division): boolean {
  return (a.map((flaw, kind) => flaw - (b[kind] ?? 0)).find(Boolean) ?? 0) < 0;
}

/** Its only flaw, if any, is that new replicas are unplaced. */
export function isSound({ flaws: [stopped, tooNarrow, skewed] }: Division): boolean {
  return stopped + tooNarrow + skewed === 0;
}

export function unplacedIn({ flaws }: Division): number {
  return flaws[3];
}
