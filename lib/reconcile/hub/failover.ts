import pLimit from "p-limit";
import { withCondition } from "@/lib/engine/conditions";
import { clusterOf } from "@/lib/engine/placement/cluster";
import { decideFailover, type FailoverVerdict, type Watched } from "@/lib/engine/rollout/failover";
import type { Caches } from "@/lib/fleet/fleet";
import { putStatus } from "@/lib/kube/cached-writes";
import type { Next } from "@/lib/kube/work-queue";
import { sameJson } from "@/lib/model/digest";
import type { Condition } from "@/lib/model/kinds/fields";
import { CONDITION, isUnreachable, maintenanceOf, UNREACHABLE } from "@/lib/model/maintenance";
import { keyOf } from "@/lib/model/object";
import type { ManagedCluster } from "@/lib/model/resources";
import { timestamp } from "@/lib/model/time";
import { queueFor, type Runtime, whenFresh } from "../runtime";

const PARALLEL_CLUSTERS = 8;

/** Taints clusters that stay silent, lifts the taint when they are back, and dates each drain. */
export function startFailover(runtime: Runtime): void {
  const { fleet, settings } = runtime;
  const { clusters } = fleet.state;
  const rules = {
    afterMs: settings.failoverMs,
    limit: settings.failoverLimit,
    settleMs: settings.graceMs,
  };
  const changedAt = new Map<string, number>();
  let listeningSince = Date.now();
  let crowdedAt = 0;
  let wasCrowded = false;

  async function review(): Promise<Next> {
    if (!fleet.fresh) return undefined;
    const now = Date.now();
    if (wasCrowded) crowdedAt = now;
    const stored = clusters.all();
    const all = stored.map((cluster) => watched(cluster, changedAt, listeningSince));
    const { verdicts, crowded } = decideFailover(all, { now, listeningSince, crowdedAt }, rules);
    wasCrowded = crowded;
    await pLimit(PARALLEL_CLUSTERS).map(stored, (cluster) =>
      carryOut(runtime, cluster, verdicts.get(keyOf(cluster.metadata)) as FailoverVerdict, now),
    );
    const until = [...verdicts.values()].reduce((a, b) => Math.min(a, b.until ?? a), Infinity);
    return until < Infinity ? { afterMs: until - Date.now() } : undefined;
  }

  // One verdict depends on all clusters, so there is one key. A heartbeat does not wake it.
  const queue = queueFor(runtime, "failover", review, { concurrency: 1 });
  clusters.onChange((now, before) => {
    const key = keyOf((now ?? before)?.metadata ?? { name: "" });
    if (!now) changedAt.delete(key);
    else if (!before || stateOf(now) !== stateOf(before)) changedAt.set(key, Date.now());
    if (!now || !before || !sameJson(factsOf(now), factsOf(before))) queue.add("fleet");
  });
  whenFresh(runtime, () => {
    listeningSince = Date.now();
    queue.add("fleet");
  });
}

function stateOf(cluster: ManagedCluster): Watched["state"] {
  const { health } = clusterOf(cluster);
  if (health === "Ready") return "Ready";
  return health === "Unknown" && cluster.status?.lastObservedTime ? "Silent" : "Other";
}

function factsOf(cluster: ManagedCluster): unknown {
  const own = cluster.status?.conditions?.filter(({ type }) => type !== "Ready");
  return [stateOf(cluster), cluster.spec.taints, maintenanceOf(cluster), own];
}

function watched(
  cluster: ManagedCluster,
  changedAt: Map<string, number>,
  listeningSince: number,
): Watched {
  const key = keyOf(cluster.metadata);
  const heard = Date.parse(cluster.status?.lastObservedTime ?? "");
  return {
    key,
    state: stateOf(cluster),
    since: changedAt.get(key) ?? 0,
    tainted: cluster.spec.taints?.some(isUnreachable) ?? false,
    // A heartbeat's time is in whole seconds.
    missed: heard + 1000 <= listeningSince,
  };
}

/** Fails with 409 if the cluster has changed since the verdict. */
async function carryOut(
  { fleet, log }: Runtime,
  stored: ManagedCluster,
  verdict: FailoverVerdict,
  now: number,
): Promise<void> {
  const { clusters } = fleet.state;
  const key = keyOf(stored.metadata);
  const cluster = await putTaint(clusters, stored, verdict.tainted, now);
  if (verdict.tainted !== Boolean(stored.spec.taints?.some(isUnreachable)))
    log.info({ cluster: key }, verdict.tainted ? "It is failed over." : "It is back.");

  const old = cluster.status?.conditions ?? [];
  const drain = maintenanceOf(cluster) === "draining" ? DRAINING : undefined;
  const noted = withNotice(old, CONDITION.failedOver, verdict.notice, now);
  const conditions = withNotice(noted, CONDITION.draining, drain, now);
  if (!sameJson(conditions, old))
    await putStatus(clusters, cluster, { ...cluster.status, conditions });
}

const DRAINING = {
  status: "True",
  reason: "Requested",
  message: "Its divided replicas are moved to other clusters.",
} as const;

function withNotice(
  conditions: Condition[],
  type: string,
  notice: FailoverVerdict["notice"],
  now: number,
): Condition[] {
  return notice
    ? withCondition(conditions, { type, ...notice }, now)
    : conditions.filter((each) => each.type !== type);
}

/** A taint that an operator has set gets its time here, since tolerations count from it. */
async function putTaint(
  clusters: Caches["clusters"],
  cluster: ManagedCluster,
  tainted: boolean,
  now: number,
): Promise<ManagedCluster> {
  const { metadata, spec } = cluster;
  const old = spec.taints?.find(isUnreachable);
  if (tainted ? old?.timeAdded : !old) return cluster;
  const taints = [
    ...(spec.taints ?? []).filter((taint) => !isUnreachable(taint)),
    ...(tainted ? [{ ...UNREACHABLE, ...old, timeAdded: timestamp(now) }] : []),
  ];
  const patch = {
    metadata: { resourceVersion: metadata.resourceVersion },
    spec: { taints: taints.length > 0 ? taints : null },
  };
  return clusters.observe(await clusters.client.mergePatch(clusters.resource, metadata, patch));
}
