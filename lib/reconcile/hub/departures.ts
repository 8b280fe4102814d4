import { isVacating } from "@/lib/engine/membership";
import { remove } from "@/lib/kube/cached-writes";
import { dismiss } from "@/lib/kube/revocation";
import { keyOf, type KubeObject } from "@/lib/model/object";
import { HUB_NAME, type ManagedCluster } from "@/lib/model/resources";
import { queueFor, type Runtime, whenFresh } from "../runtime";

/**
 * Sees off the clusters whose workloads are to be removed. Subscriptions withdraw by their own plans.
 * No finalizer holds the cluster meanwhile, so deleting it is always a way out.
 */
export function startDepartures(runtime: Runtime): void {
  const { clusters, descriptions, releases, works } = runtime.fleet.state;
  const queue = queueFor(runtime, "departures", (key) => seeOff(key, runtime), { concurrency: 4 });
  const enqueue = (cluster: ManagedCluster | undefined): void => {
    if (cluster && isVacating(cluster)) queue.add(keyOf(cluster.metadata));
  };
  const nearby = (now?: KubeObject, before?: KubeObject): void =>
    clusters.by("namespace", (now ?? before)?.metadata.namespace ?? "").forEach(enqueue);
  clusters.onChange(enqueue);
  for (const cache of [descriptions, releases, works]) cache.onChange(nearby);
  whenFresh(runtime, () => clusters.all().forEach(enqueue));
}

async function seeOff(key: string, { fleet, log }: Runtime): Promise<void> {
  const { clusters, descriptions, hubs, releases, works } = fleet.state;
  const cluster = clusters.get(key);
  const hubId = hubs.get(HUB_NAME)?.spec.id;
  if (!fleet.fresh || !hubId || !cluster || !isVacating(cluster)) return;
  const { namespace = "" } = cluster.metadata;
  // Works belong to a namespace. If the cluster shares it, they are the other's too.
  const isAlone = clusters.by("namespace", namespace).length === 1;
  if (isAlone) for (const work of works.by("namespace", namespace)) await remove(works, work);

  const others = isAlone
    ? [works, releases].flatMap((cache) => cache.by("namespace", namespace).length)
    : [];
  if ([descriptions.by("cluster", key).length, ...others].some(Boolean)) return;
  const advice = await dismiss(fleet.hub, cluster, hubId);
  if (advice) log.warn({ cluster: key }, advice);
}
