import { isChart } from "@/lib/model/chart";
import type { DeliveredObject, Delivery } from "@/lib/model/description";
import { isUnreachable } from "@/lib/model/maintenance";
import { dig } from "@/lib/model/object";
import { isDivisible, replicasOf, withReplicas } from "@/lib/model/workload";
import { previousCounts } from "../placement/binding";
import type { Plan, Target } from "../plan";
import type { RenderedObject } from "../render";
import { belowFloor } from "./floors";

/** Make before break: the part of a plan that has to wait until other clusters serve. */
export interface Handover {
  /** The keys of the clusters that are waited for. */
  arriving: string[];
  /** The keys of the clusters that keep replicas, or the whole app, until then. */
  giving: Set<string>;
}

export function planHandover(plan: Plan): Handover {
  const targets = new Map(plan.targets.map((target) => [target.cluster.key, target]));
  const giving = [...plan.deliveries.values()].filter((delivery) =>
    givesUp(delivery, targets.get(delivery.cluster)),
  );
  const arriving =
    giving.length > 0
      ? arrivals(
          plan,
          giving.some(({ cluster }) => !targets.has(cluster)),
        )
      : [];
  // A cluster whose replicas have no place to go keeps them too.
  const isShort = ({ objects }: Delivery): boolean =>
    [...plan.unplaced].some(([feed, count]) => count > 0 && countIn(objects.get(feed)));
  const waiting = giving.filter((delivery) => arriving.length > 0 || isShort(delivery));
  const away = [...plan.deliveries.values()].filter((delivery) =>
    keepsWhileAway(plan, delivery, targets.get(delivery.cluster)),
  );
  return { arriving, giving: new Set([...waiting, ...away].map(({ cluster }) => cluster)) };
}

/** A cluster that has been failed over may well be serving, and may be all that is left when it returns. */
function keepsWhileAway(plan: Plan, delivery: Delivery, target: Target | undefined): boolean {
  const { cluster } =
    target ?? plan.excluded.find((each) => each.cluster.key === delivery.cluster) ?? {};
  if (!cluster?.taints.some(isUnreachable)) return false;
  return shrinks([...delivery.objects.values()].filter(runsPods), target);
}

function countIn(delivered: DeliveredObject | undefined): number | undefined {
  return delivered && replicasOf(delivered.object);
}

const SERVING_KINDS = ["DaemonSet", "ReplicationController", "Pod"];

function runsPods({ feed }: DeliveredObject): boolean {
  return isDivisible(feed) || isChart(feed) || SERVING_KINDS.includes(feed.kind);
}

/** Replicas that are known not to be ready serve nobody, so nothing is gained by keeping them. */
function mayServe({ feed, status }: DeliveredObject): boolean {
  // Part of a release may serve, whatever its health.
  if (isChart(feed)) return true;
  if (feed.kind === "Pod") return !status || status.health === "Ready";
  const observed = status?.observedStatus;
  return !observed || Boolean(dig(observed, "readyReplicas") ?? dig(observed, "numberReady"));
}

function givesUp(delivery: Delivery, target: Target | undefined): boolean {
  if (target?.replicas.size === 0) return false;
  const workloads = [...delivery.objects.values()].filter(
    (object) => runsPods(object) && mayServe(object),
  );
  return shrinks(workloads, target);
}

function shrinks(workloads: DeliveredObject[], target: Target | undefined): boolean {
  if (!target) return workloads.length > 0;
  return workloads.some(
    ({ key, object }) => (replicasOf(object) ?? 0) > (target.replicas.get(key) ?? Infinity),
  );
}

function arrivals(
  { subscription: { status }, targets, deliveries, rollout }: Plan,
  aClusterLeaves: boolean,
): string[] {
  const previous = previousCounts(status);
  const awaited = new Set(status?.arriving);
  const isReplacing = rollout?.status.stableBinding !== undefined;
  const gains = (target: Target): boolean => {
    const { cluster, replicas } = target;
    if (isReplacing) return lacks(target, deliveries.get(cluster.key), aClusterLeaves);
    if (isCatchingUp(target, deliveries.get(cluster.key))) return true;
    const before = previous.get(cluster.key);
    // Another scheduler's binding is new already, so only what was delivered shows its gains.
    const objects = deliveries.get(cluster.key)?.objects;
    const had = (feed: string): number =>
      Math.min(before?.get(feed) ?? Infinity, countIn(objects?.get(feed)) ?? Infinity);
    return !before || !objects || [...replicas].some(([feed, count]) => count > had(feed));
  };
  const unready = targets.filter((target) => !serves(target, deliveries.get(target.cluster.key)));
  // Whatever else has changed, the last cluster that serves never goes first.
  const noneServes = aClusterLeaves && unready.length === targets.length;
  return unready
    .filter((target) => noneServes || gains(target) || awaited.has(target.cluster.key))
    .map(({ cluster }) => cluster.key);
}

/**
 * While a rollout changes the placement, the stored binding is ahead of the clusters and shows no
 * gains, so their reports must. One whose turn to get the app has not come takes no replicas yet.
 */
function lacks(target: Target, delivery: Delivery | undefined, aClusterLeaves: boolean): boolean {
  if (!delivery || delivery.removing) return aClusterLeaves || target.objects !== undefined;
  if (target.replicas.size === 0) return true;
  return [...target.replicas].some(([feed, count]) => {
    const delivered = delivery.objects.get(feed);
    return count > Math.min(readyIn(delivered), countIn(delivered) ?? 0);
  });
}

/** It is still starting replicas that it was given earlier, when no other cluster had to wait. */
function isCatchingUp({ cluster, replicas }: Target, delivery: Delivery | undefined): boolean {
  if (cluster.health !== "Ready") return false;
  return [...replicas].some(([feed, count]) => {
    const delivered = delivery?.objects.get(feed);
    const isStarting = (delivered?.status?.health ?? "Progressing") === "Progressing";
    return isStarting && count === countIn(delivered) && readyIn(delivered) < count;
  });
}

function readyIn(delivered: DeliveredObject | undefined): number {
  return Number(dig(delivered?.status?.observedStatus, "readyReplicas") ?? 0);
}

function serves(target: Target, delivery: Delivery | undefined): boolean {
  const { cluster, replicas } = target;
  if (belowFloor(target, delivery)) return false;
  if (cluster.health !== "Ready" || !delivery?.accepted || delivery.removing) return false;
  return [...delivery.objects.values()]
    .filter(runsPods)
    .every(
      ({ key, object, status }) =>
        status?.health === "Ready" && (replicasOf(object) ?? 0) >= (replicas.get(key) ?? 0),
    );
}

/** A giving cluster's objects: the new content, at no fewer replicas than it has. */
export function keepingReplicas(
  objects: RenderedObject[],
  target: Target,
  delivery: Delivery | undefined,
): RenderedObject[] {
  return objects.map((rendered) => {
    const count = countIn(delivery?.objects.get(rendered.key)) ?? 0;
    const isCut = count > (target.replicas.get(rendered.key) ?? Infinity);
    return isCut ? { ...rendered, object: withReplicas(rendered.object, count) } : rendered;
  });
}
