import type { DeliveredObject, Delivery } from "@/lib/model/description";
import { dig } from "@/lib/model/object";
import { isDivisible, replicasOf, withReplicas } from "@/lib/model/workload";
import { previousCounts } from "../placement/binding";
import type { Plan, Target } from "../plan";
import type { RenderedObject } from "../render";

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
  const waiting = giving.filter(
    (delivery) => arriving.length > 0 || (!targets.has(delivery.cluster) && isShort(delivery)),
  );
  return { arriving, giving: new Set(waiting.map(({ cluster }) => cluster)) };
}

function countIn(delivered: DeliveredObject | undefined): number | undefined {
  return delivered && replicasOf(delivered.object);
}

function runsPods({ feed }: DeliveredObject): boolean {
  return isDivisible(feed) || feed.kind === "DaemonSet";
}

/** Replicas that are known not to be ready serve nobody, so nothing is gained by keeping them. */
function mayServe({ status }: DeliveredObject): boolean {
  const observed = status?.observedStatus;
  return !observed || Boolean(dig(observed, "readyReplicas") ?? dig(observed, "numberReady"));
}

function givesUp(delivery: Delivery, target: Target | undefined): boolean {
  const workloads = [...delivery.objects.values()].filter(
    (object) => runsPods(object) && mayServe(object),
  );
  if (!target) return workloads.length > 0;
  return workloads.some(
    ({ key, object }) => (replicasOf(object) ?? 0) > (target.replicas.get(key) ?? Infinity),
  );
}

function arrivals(
  { subscription: { status }, targets, deliveries }: Plan,
  aClusterLeaves: boolean,
): string[] {
  const previous = previousCounts(status);
  const awaited = new Set(status?.arriving);
  const gains = ({ cluster, replicas }: Target): boolean => {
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

function serves({ cluster, replicas }: Target, delivery: Delivery | undefined): boolean {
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
    const shrinks = count > (target.replicas.get(rendered.key) ?? Infinity);
    return shrinks ? { ...rendered, object: withReplicas(rendered.object, count) } : rendered;
  });
}
