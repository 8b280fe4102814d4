import { sum } from "@/lib/model/collections";
import { listNames } from "@/lib/model/wording";
import type { Problem } from "../problem";
import { type Bound, type Excluded, type Placement, placementOf, previousCounts } from "./binding";
import type { PlacementInput } from "./place";

/** Takes the binding that another scheduler has written into the status, as it is. */
export function followBinding(input: PlacementInput): Placement {
  const { spec, clusters, totals, status, isGranted } = input;
  const scheduler = spec.schedulerName;
  const written = previousCounts(status);
  const bound: Bound[] = [];
  const excluded: Excluded[] = [];
  for (const cluster of clusters) {
    const counts = written.get(cluster.key);
    if (cluster.vacating) excluded.push({ cluster, reason: { code: "ClusterDeleting" } });
    else if (isGranted?.(cluster) === false)
      excluded.push({ cluster, reason: { code: "NotGranted" } });
    else if (counts)
      bound.push({
        cluster,
        weight: 0,
        replicas: new Map([...counts].filter(([feed]) => totals.has(feed))),
      });
    else excluded.push({ cluster, reason: { code: "NotInBinding", scheduler } });
  }
  if (written.size === 0) {
    return placementOf(bound, excluded, {
      blockers: [
        {
          code: "AwaitingScheduler",
          message: `The scheduler ${scheduler} has not bound any cluster.`,
        },
      ],
    });
  }

  const invalid = (text: string, feed?: string): Problem => ({
    code: "InvalidBinding",
    feed,
    message: `The scheduler ${scheduler} ${text}.`,
  });
  const isCounted = (feed: string): boolean => {
    const counts = status?.replicas?.[feed];
    return (
      counts?.length === status?.bindingClusters?.length &&
      Boolean(counts?.every((count) => count >= 0))
    );
  };
  const known = new Set(clusters.filter((each) => isGranted?.(each) ?? true).map(({ key }) => key));
  const unknown = [...written.keys()].filter((key) => !known.has(key));
  const strangers =
    unknown.length > 0
      ? [
          invalid(
            `has bound ${listNames(unknown)}, which ${isGranted ? "its Grant" : "the fleet"} does not have`,
          ),
        ]
      : [];
  // Without its counts, a divided workload would go whole to every cluster.
  const uncounted = [...totals.keys()]
    .filter((feed) => !isCounted(feed))
    .map((feed) => invalid(`has not written a count of ${feed} for each cluster`, feed));
  const missing = ([feed, total]: [string, number]): [string, number] => [
    feed,
    Math.max(0, total - sum(bound.map(({ replicas }) => replicas.get(feed) ?? 0))),
  ];
  return placementOf(bound, excluded, {
    unplaced: new Map([...totals].map(missing)),
    blockers: bound.length > 0 ? uncounted : strangers,
    problems: strangers,
  });
}
