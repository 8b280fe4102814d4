import { withCondition } from "@/lib/engine/conditions";
import { patienceWith, SILENT } from "@/lib/engine/heartbeats";
import { boundUid, notesFor } from "@/lib/engine/membership";
import { labelsOf } from "@/lib/engine/placement/cluster";
import { patchMetadata, putStatus } from "@/lib/kube/cached-writes";
import type { Next } from "@/lib/kube/work-queue";
import { sameJson } from "@/lib/model/digest";
import { keyOf } from "@/lib/model/object";
import { listenForBeats } from "../heard";
import { queueFor, type Runtime, whenFresh } from "../runtime";

/** Gives clusters their identity labels and the hub's notes, and marks those whose heartbeats have stopped. */
export function startClusterMonitor(runtime: Runtime): void {
  const { clusters, hubs, inventories } = runtime.fleet.state;
  const heardAt = listenForBeats(runtime.fleet);
  const queue = queueFor(runtime, "clusters", (key) => check(key, runtime, heardAt(key)), {
    concurrency: 4,
  });
  clusters.onChange((now) => now && queue.add(keyOf(now.metadata)));
  const checkAll = (): void => clusters.all().forEach(({ metadata }) => queue.add(keyOf(metadata)));
  hubs.onChange(checkAll);
  inventories.onChange((now) => now && queue.add(keyOf(now.metadata)));
  // The member of a cluster that has left may be waiting under another name.
  clusters.onChange((now) => {
    const unbound = now ? [] : clusters.all().filter((cluster) => !boundUid(cluster));
    for (const { metadata } of unbound) queue.add(keyOf(metadata));
  });
  whenFresh(runtime, checkAll);
}

async function check(key: string, { fleet }: Runtime, heardAt: number): Promise<Next> {
  const { clusters } = fleet.state;
  let cluster = clusters.get(key);
  if (!cluster || !fleet.fresh) return undefined;
  const labels = labelsOf(cluster);
  if (!sameJson(labels, cluster.metadata.labels))
    cluster = await patchMetadata(clusters, cluster, { labels });
  const { annotations } = cluster.metadata;
  const notes = cluster.spec.syncMode === "Push" ? {} : notesFor(fleet.state, cluster);
  const news = Object.entries(notes).filter(([key, note]) => note !== annotations?.[key]);
  if (news.length > 0) {
    const changes = Object.fromEntries(news.map(([key, note]) => [key, note ?? null]));
    cluster = await patchMetadata(clusters, cluster, { annotations: changes });
  }

  const { conditions } = cluster.status ?? {};
  const ready = conditions?.find(({ type }) => type === "Ready");
  if (!ready || ready.status === "Unknown") return undefined;

  // An agent that reports a refusal sends no heartbeat, but has been heard all the same.
  const refusedAt = ready.status === "False" ? Date.parse(ready.lastTransitionTime) : 0;
  const remaining = Math.max(heardAt, refusedAt) + patienceWith(cluster) - Date.now();
  if (remaining > 0) return { afterMs: remaining };

  await putStatus(clusters, cluster, {
    ...cluster.status,
    conditions: withCondition(conditions, SILENT, Date.now()),
  });
  return undefined;
}
