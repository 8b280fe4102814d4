import { sum } from "@/lib/model/collections";
import type { Target } from "../plan";
import { recounted } from "./holdback";

/**
 * While a revision divides replicas anew, early stages are on its shares and later ones on the
 * stable revision's. Those need not add up. So clusters that have the revision keep, or get, their
 * stable share for as long as the total would fall short of both revisions'.
 *
 * `asStable` gives what a cluster that the revision leaves would have without it.
 */
export function makingUpTheTotal(
  targets: Target[],
  { stable, intended }: { stable: Target[]; intended: Target[] },
  asStable: (cluster: string) => Target | undefined,
): Target[] {
  const result = new Map(targets.map((target) => [target.cluster.key, target]));
  for (const feed of new Set(stable.flatMap(({ replicas }) => [...replicas.keys()]))) {
    const countOn = (target?: Target): number => target?.replicas.get(feed) ?? 0;
    const total = (all: Target[]): number => sum(all.map(countOn));
    let missing = Math.min(total(stable), total(intended)) - total([...result.values()]);
    for (const share of stable) {
      const { key } = share.cluster;
      const target = result.get(key);
      if (missing <= 0 || countOn(share) <= countOn(target)) continue;
      const raised = target ? withCount(target, feed, countOn(share)) : asStable(key);
      if (raised) result.set(key, raised);
      missing -= countOn(raised) - countOn(target);
    }
  }
  return [...result.values()];
}

function withCount(target: Target, feed: string, count: number): Target {
  const replicas = new Map(target.replicas).set(feed, count);
  return {
    ...target,
    replicas,
    objects: target.objects?.map((each) => recounted(each, new Map([[feed, count]]))),
    waits: target.waits ?? "It keeps its replicas until a later stage has taken them over.",
  };
}
