import { withCondition } from "@/lib/engine/conditions";
import { patienceWith } from "@/lib/engine/duty";
import { labelsOf, SILENT } from "@/lib/engine/placement/cluster";
import { patchMetadata, putStatus } from "@/lib/kube/cached-writes";
import type { Next } from "@/lib/kube/work-queue";
import { sameJson } from "@/lib/model/digest";
import { ANNOTATION } from "@/lib/model/labels";
import { keyOf } from "@/lib/model/object";
import { HUB_NAME } from "@/lib/model/resources";
import { listenForBeats } from "../heard";
import { queueFor, type Runtime, whenFresh } from "../runtime";

/** Gives clusters their identity labels and the hub's ID, and marks those whose heartbeats have stopped. */
export function startClusterMonitor(runtime: Runtime): void {
  const { clusters, hubs } = runtime.fleet.state;
  const heardAt = listenForBeats(runtime.fleet);
  const queue = queueFor(runtime, "clusters", (key) => check(key, runtime, heardAt(key)), {
    concurrency: 4,
  });
  clusters.onChange((now) => now && queue.add(keyOf(now.metadata)));
  const checkAll = (): void => clusters.all().forEach(({ metadata }) => queue.add(keyOf(metadata)));
  hubs.onChange(checkAll);
  whenFresh(runtime, checkAll);
}

async function check(key: string, { fleet }: Runtime, heardAt: number): Promise<Next> {
  const { clusters, hubs } = fleet.state;
  let cluster = clusters.get(key);
  if (!cluster || !fleet.fresh) return undefined;
  const labels = labelsOf(cluster);
  if (!sameJson(labels, cluster.metadata.labels))
    cluster = await patchMetadata(clusters, cluster, { labels });
  const hubId = hubs.get(HUB_NAME)?.spec.id;
  if (
    cluster.spec.syncMode !== "Push" &&
    hubId !== cluster.metadata.annotations?.[ANNOTATION.hubId]
  )
    cluster = await patchMetadata(clusters, cluster, {
      annotations: { [ANNOTATION.hubId]: hubId ?? null },
    });

  const { conditions } = cluster.status ?? {};
  const ready = conditions?.find(({ type }) => type === "Ready");
  if (!ready || ready.status === "Unknown") return undefined;

  const remaining = heardAt + patienceWith(cluster) - Date.now();
  if (remaining > 0) return { afterMs: remaining };

  await putStatus(clusters, cluster, {
    ...cluster.status,
    conditions: withCondition(conditions, SILENT, Date.now()),
  });
  return undefined;
}
