import type { Delivery } from "@/lib/model/description";
import { replicasIn, replicasOf, withReplicas } from "@/lib/model/workload";
import { floorOf } from "../delivery/autoscaling";
import { asRendered } from "../delivery/descriptions";
import type { Replicas } from "../placement/binding";
import type { Plan, Target } from "../plan";
import type { RenderedObject } from "../render";
import type { Earlier } from "./earlier";
import { runningOn } from "./members";

/*
 * What a cluster gets while the new revision is kept from it. Its content stands still, but its
 * share of divided replicas goes on following the fleet, or a lost cluster could not be made up for.
 */

export interface Holdback {
  plan: Plan;
  earlier: Earlier;
  /** The rollout is over, and clusters that it reached go back. */
  withdrawn: boolean;
}

/**
 * `wanted` is what the new revision has for the cluster, and `was` the revision that its stage is
 * on. Undefined if the app is not to be there at all.
 */
export function heldBack(
  { plan, earlier, withdrawn }: Holdback,
  key: string,
  wanted: Target | undefined,
  was: number | undefined,
): Target | undefined {
  const delivery = runningOn(plan, key);
  const placed = earlier.placesDifferently ? earlier.targetOn(key) : wanted;
  const target = placed ?? (withdrawn ? undefined : wanted);
  if (!target) return undefined;
  const still = { ...target, objects: undefined, problems: [], isBehind: true };
  if (target.leaving) return still;

  const goesBack =
    withdrawn &&
    delivery?.parts.some(({ sources }) => sources.revision > (earlier.stable ?? Infinity));
  const content =
    delivery?.whole && !goesBack ? kept(earlier, delivery, target) : renderedAs(earlier, key, was);
  const isExact = withdrawn || !earlier.placesDifferently;
  const counts = isExact ? target.replicas : countsBetween(placed, wanted, delivery);
  if ("problems" in content) return { ...still, replicas: counts, problems: content.problems };
  return {
    ...still,
    revision: content.revision,
    objects: content.objects.map((each) => recounted(each, counts)),
    replicas: counts,
  };
}

/** An autoscaler's floor comes and goes with a move of replicas, so that takes rendering afresh. */
function kept(
  earlier: Earlier,
  { cluster, objects, parts }: Delivery,
  target: Target,
): { revision: number; objects: RenderedObject[] } {
  const { revision } = parts[0].sources;
  const own = [...objects.values()].map(asRendered);
  const hasFloor = [...own, ...(target.objects ?? [])].some(({ object }) => floorOf(object));
  const afresh = hasFloor
    ? earlier.targetOn(cluster, Math.max(revision, earlier.stable ?? 0))
    : undefined;
  return { revision, objects: afresh?.objects ?? own };
}

function renderedAs(
  earlier: Earlier,
  cluster: string,
  was: number | undefined,
): { revision: number; objects: RenderedObject[] } | Pick<Target, "problems"> {
  for (const revision of [was, earlier.stable]) {
    const objects = revision !== undefined && earlier.targetOn(cluster, revision)?.objects;
    if (objects) return { revision, objects };
  }
  return { problems: earlier.targetOn(cluster)?.problems ?? [] };
}

/** The stable revision's count. Replicas beyond it go only if the new revision does not want them either. */
function countsBetween(
  placed: Target | undefined,
  wanted: Target | undefined,
  delivery: Delivery | undefined,
): Replicas {
  const running = replicasIn(delivery?.objects.values() ?? []);
  const feeds = [placed, wanted].flatMap((target) => [...(target?.replicas.keys() ?? [])]);
  const countOf = (feed: string): number => {
    const kept = Math.min(running.get(feed) ?? 0, wanted?.replicas.get(feed) ?? 0);
    return Math.max(placed?.replicas.get(feed) ?? 0, kept);
  };
  // A workload that only the new revision divides keeps its own count.
  const divided = feeds.filter((feed) => !placed || placed.replicas.has(feed));
  return new Map(divided.map((feed) => [feed, countOf(feed)]));
}

export function recounted(rendered: RenderedObject, counts: Replicas): RenderedObject {
  const count = counts.get(rendered.key);
  const stays = count === undefined || count === replicasOf(rendered.object);
  return stays ? rendered : { ...rendered, object: withReplicas(rendered.object, count) };
}
