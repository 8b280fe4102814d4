import { withCondition } from "@/lib/engine/conditions";
import { labelsOf, SILENT, silentAt } from "@/lib/engine/placement/cluster";
import { patchMetadata, putStatus } from "@/lib/kube/cached-writes";
import type { Next } from "@/lib/kube/work-queue";
import { sameJson } from "@/lib/model/digest";
import { keyOf } from "@/lib/model/object";
import { queueFor, type Runtime, whenFresh } from "../runtime";

/** Gives clusters their identity labels, and marks those whose heartbeats have stopped. */
export function startClusterMonitor(runtime: Runtime): void {
  const { clusters } = runtime.fleet.state;
  let listeningSince = Date.now();
  const queue = queueFor(runtime, "clusters", (key) => check(key, runtime, listeningSince), {
    concurrency: 4,
  });
  clusters.onChange((now) => now && queue.add(keyOf(now.metadata)));
  whenFresh(runtime, () => {
    listeningSince = Date.now();
    for (const { metadata } of clusters.all()) queue.add(keyOf(metadata));
  });
}

async function check(key: string, { fleet }: Runtime, listeningSince: number): Promise<Next> {
  const { clusters } = fleet.state;
  let cluster = clusters.get(key);
  if (!cluster || !fleet.fresh) return undefined;
  const labels = labelsOf(cluster);
  if (!sameJson(labels, cluster.metadata.labels))
    cluster = await patchMetadata(clusters, cluster, { labels });

  const { conditions } = cluster.status ?? {};
  const ready = conditions?.find(({ type }) => type === "Ready");
  if (!ready || ready.status === "Unknown") return undefined;

  // Beats that were missed while the hub itself was away say nothing about the cluster.
  const remaining = silentAt(cluster, listeningSince) - Date.now();
  if (remaining > 0) return { afterMs: remaining };

  await putStatus(clusters, cluster, {
    ...cluster.status,
    conditions: withCondition(conditions, SILENT, Date.now()),
  });
  return undefined;
}
