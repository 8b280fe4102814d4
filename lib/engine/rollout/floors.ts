import { remember, sum } from "@/lib/model/collections";
import type { DeliveredObject, Delivery } from "@/lib/model/description";
import { objectIdentity } from "@/lib/model/feed";
import { ANNOTATION } from "@/lib/model/labels";
import { type AnyObject, dig, withAnnotations } from "@/lib/model/object";
import { timestamp } from "@/lib/model/time";
import { fieldsOf, replicasOf } from "@/lib/model/workload";
import { floorOf, targetOf } from "../delivery/autoscaling";
import type { Timing } from "../placement/place";
import type { Plan, Target } from "../plan";
import type { RenderedObject } from "../render";

/*
 * An autoscaler ignores a workload's count, and sees no load on replicas that are yet to take over.
 * So a workload that is to take over gets a floor: its agent scales it up, and where the autoscaler
 * is one of the feeds, minReplicas rises too. The floor outlasts the move until the load shows.
 */

/** Kubernetes' own wait before it scales down. */
export const FLOOR_MS = 300_000;

type Placed = Pick<Plan, "subscription" | "targets" | "deliveries">;

/** How much of one workload is on its way out of some clusters and into others. */
interface Move {
  /** Divided replicas that clusters are to give up, and that others are to gain. */
  given: number;
  gained: number;
  /** The pods that will stop for it. */
  stopping: number;
}

export function withFloors(plan: Placed, { now, floorMs = FLOOR_MS }: Timing): Target[] {
  if (plan.subscription.spec.schedulingStrategy !== "Dividing") return plan.targets;
  const moves = new Map<string, Move>();
  const awaited = new Set(plan.subscription.status?.arriving);
  return plan.targets.map((target) => {
    const delivery = plan.deliveries.get(target.cluster.key);
    let result = target;
    for (const rendered of target.objects ?? []) {
      const share = target.replicas.get(rendered.key);
      const delivered = delivery?.objects.get(rendered.key);
      if (!share || !isAutoscaled(rendered, delivered, target)) continue;
      const move = remember(moves, rendered.key, () => moveOf(plan, rendered.key));
      const replicas = floorFor(share, delivered, move, awaited.has(target.cluster.key));
      const until = move.given > 0 ? undefined : (endOfFloor(delivered) ?? now + floorMs);
      if (replicas > 0 && now < (until ?? Infinity))
        result = raised(result, rendered, replicas, until);
    }
    return result;
  });
}

function scales({ object }: RenderedObject, workload: RenderedObject): boolean {
  return (
    object.kind === "HorizontalPodAutoscaler" && targetOf(object) === objectIdentity(workload.feed)
  );
}

function isAutoscaled(
  workload: RenderedObject,
  delivered: DeliveredObject | undefined,
  { objects = [] }: Target,
): boolean {
  return (
    Boolean(delivered && (delivered.status?.autoscaler || floorOf(delivered.object))) ||
    objects.some((each) => scales(each, workload))
  );
}

function shareIn(delivered: DeliveredObject | undefined): number {
  return (delivered && replicasOf(delivered.object)) ?? 0;
}

function runningIn(delivered: DeliveredObject | undefined): number {
  const { autoscaler, observedStatus } = delivered?.status ?? {};
  return autoscaler ? Number(dig(observedStatus, "replicas") ?? 0) : shareIn(delivered);
}

function moveOf({ targets, deliveries }: Placed, feed: string): Move {
  const shares = new Map(targets.map(({ cluster, replicas }) => [cluster.key, replicas.get(feed)]));
  const held = (cluster: string): DeliveredObject | undefined =>
    deliveries.get(cluster)?.objects.get(feed);
  const losses = [...deliveries.keys()].map((cluster) => {
    const share = shares.get(cluster) ?? 0;
    const given = Math.max(0, shareIn(held(cluster)) - share);
    if (!held(cluster)?.status?.autoscaler) return { given, stopping: given };
    // An autoscaled workload follows its count only to zero.
    return { given, stopping: share === 0 ? runningIn(held(cluster)) : 0 };
  });
  return {
    given: sum(losses.map(({ given }) => given)),
    stopping: sum(losses.map(({ stopping }) => stopping)),
    gained: sum([...shares].map(([key, share = 0]) => Math.max(0, share - shareIn(held(key))))),
  };
}

/** What runs here now, and this cluster's part of what stops elsewhere. 0 for no floor. */
function floorFor(
  share: number,
  delivered: DeliveredObject | undefined,
  { given, gained, stopping }: Move,
  isAwaited: boolean,
): number {
  const gain = share - shareIn(delivered);
  // Replicas that go back, or are scaled away, take their floor with them.
  if (gain < 0) return 0;
  const old = (delivered && floorOf(delivered.object)) ?? 0;
  if (stopping === 0) return old;
  if (gain > 0)
    return (
      Math.max(old, runningIn(delivered)) + Math.ceil((gain * stopping) / Math.max(given, gained))
    );
  // Its autoscaler showed only after the count had risen, as one does for a workload that had none.
  return old || (isAwaited ? Math.ceil((share * stopping) / given) : 0);
}

function endOfFloor(delivered: DeliveredObject | undefined): number | undefined {
  const until = delivered?.object.metadata.annotations?.[ANNOTATION.floorUntil];
  return until ? Date.parse(until) : undefined;
}

function raised(target: Target, workload: RenderedObject, floor: number, until?: number): Target {
  const marks = {
    [ANNOTATION.floor]: String(floor),
    ...(until !== undefined && { [ANNOTATION.floorUntil]: timestamp(until) }),
  };
  const objects = target.objects?.map((each) => {
    const { object } = each;
    if (scales(each, workload)) return { ...each, object: withMinimum(object, floor) };
    return each.key === workload.key ? { ...each, object: withAnnotations(object, marks) } : each;
  });
  const floorsEnd = Math.min(target.floorsEnd ?? Infinity, until ?? Infinity);
  return { ...target, objects, floorsEnd };
}

function withMinimum(autoscaler: AnyObject, floor: number): AnyObject {
  const spec = fieldsOf(autoscaler.spec);
  const allowed = Math.min(floor, Number(spec.maxReplicas ?? floor));
  const minReplicas = Math.max(allowed, Number(spec.minReplicas ?? 1));
  return { ...autoscaler, spec: { ...spec, minReplicas } };
}

/** What an autoscaler still owes, in words. Undefined once every workload has reached its floor. */
export function belowFloor({ objects = [] }: Target, delivery?: Delivery): string | undefined {
  for (const { key, feed, object } of objects) {
    const floor = floorOf(object) ?? 0;
    const { autoscaler, observedStatus } = delivery?.objects.get(key)?.status ?? {};
    const ready = Number(dig(observedStatus, "availableReplicas") ?? 0);
    if (autoscaler && ready < floor)
      return `${feed.name} needs ${floor} ready replicas to take over, and has ${ready}. The autoscaler ${autoscaler} must allow that many.`;
  }
  return undefined;
}
