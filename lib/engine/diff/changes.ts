import { groupBy } from "@/lib/model/collections";
import type { DeliveredObject, Delivery } from "@/lib/model/description";
import { digest, sameJson } from "@/lib/model/digest";
import { type Feed, identityOfShared, objectIdentity } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { type AnyObject, compareText, isRecord, parseKey } from "@/lib/model/object";
import { holdsExactly } from "../delivery/descriptions";
import { contentHash } from "../delivery/layout";
import { stageOf } from "../delivery/lifecycle";
import { byClusterName } from "../placement/cluster";
import { type Plan, removalsOf, type Target } from "../plan";
import type { RenderedObject } from "../render";
import { whyItStays } from "./claimants";
import { whyItIsSpared } from "./tenants";

export const ACTIONS = ["Delete", "Leave", "Create", "Update"] as const;

/** What a plan does to one object on one cluster. */
export interface ObjectDiff {
  cluster: string;
  feed: Feed;
  action: (typeof ACTIONS)[number];
  note?: string;
  before?: DeliveredObject;
  after?: RenderedObject;
}

export interface ClusterDiff {
  key: string;
  name: string;
  change: "Removed" | "Held" | "Added" | "Changed" | "Unchanged";
  target?: Target;
  delivery?: Delivery;
  objects: ObjectDiff[];
}

/** Sets a plan against what is delivered. `settled` is the hub once the whole change is through. */
export function diffPlan(plan: Plan, settled: HubState): ClusterDiff[] {
  const diffs = [
    ...plan.targets.map((target) => diffCluster(plan, settled, target.cluster.key, target)),
    ...removalsOf(plan)
      .filter(({ removing }) => !removing)
      .map(({ cluster }) => diffCluster(plan, settled, cluster)),
  ];
  return diffs.sort(byClusterName);
}

function diffCluster(plan: Plan, settled: HubState, key: string, target?: Target): ClusterDiff {
  const found = plan.deliveries.get(key);
  const delivery = found?.removing ? undefined : found;
  const common = { key, name: parseKey(key).name, target, delivery };
  if (target && !target.objects) return { change: "Held", objects: [], ...common };
  if (target?.objects && delivery && holdsExactly(delivery, target.objects))
    return { change: "Unchanged", objects: [], ...common };

  const old = new Map(
    [...(delivery?.objects.values() ?? [])].map((object) => [
      identityOfShared(object.feed),
      object,
    ]),
  );
  const objects: ObjectDiff[] = [];
  for (const after of target?.objects ?? []) {
    const before = old.get(identityOfShared(after.feed));
    old.delete(identityOfShared(after.feed));
    if (before && contentHash(before.object) === contentHash(after.object)) continue;
    objects.push({
      cluster: key,
      feed: after.feed,
      action: before ? "Update" : "Create",
      before,
      after,
    });
  }
  objects.push(...diffDropped(settled, key, [...old.values()]));
  const change = !target
    ? "Removed"
    : !delivery
      ? "Added"
      : objects.length > 0
        ? "Changed"
        : "Unchanged";
  return { change, objects, ...common };
}

function diffDropped(settled: HubState, cluster: string, dropped: DeliveredObject[]): ObjectDiff[] {
  const departures = dropped.map((before) => {
    const reason = whyItStays(settled, cluster, before.object, before.status?.preexisting);
    return { before, reason, object: before.object, stays: reason !== undefined };
  });
  return departures.map(({ before, reason, object }) => {
    const note = reason ?? whyItIsSpared(settled, cluster, object, departures);
    return { cluster, feed: before.feed, action: note ? "Leave" : "Delete", note, before };
  });
}

/** The same change to one object on several clusters. Each variant is one pair of whole objects. */
export type ChangeGroup = [Variant, ...Variant[]];
export type Variant = [ObjectDiff, ...ObjectDiff[]];

export function hashesOf({ before, after }: ObjectDiff): string {
  return `${before && contentHash(before.object)} ${after && contentHash(after.object)}`;
}

/** Deletions first, then in the order of delivery. */
export function groupChanges(clusters: ClusterDiff[]): ChangeGroup[] {
  const variants = groupBy(
    clusters.flatMap(({ objects }) => objects),
    (diff) => `${hashesOf(diff)} ${diff.note}`,
  );
  const groups = groupBy(variants.values(), ([{ feed, action, note, before, after }]) =>
    digest([feed, action, note, after && differences(before?.object, after.object)]),
  );
  return [...groups.values()].sort(
    ([[a]], [[b]]) =>
      ACTIONS.indexOf(a.action) - ACTIONS.indexOf(b.action) ||
      stageOf(a.feed.kind) - stageOf(b.feed.kind) ||
      compareText(objectIdentity(a.feed), objectIdentity(b.feed)),
  );
}

/** Each place where two values differ, with both sides. */
function differences(before: unknown, after: unknown, path: string[] = []): unknown[] {
  const areRecords = isRecord(before) && isRecord(after);
  const areLikeLists =
    Array.isArray(before) && Array.isArray(after) && before.length === after.length;
  if (!areRecords && !areLikeLists) return sameJson(before, after) ? [] : [{ path, before, after }];
  const [old, next] = [before, after].map((value) => new Map(Object.entries(value as AnyObject)));
  const keys = [...new Set([...(old?.keys() ?? []), ...(next?.keys() ?? [])])].sort();
  return keys.flatMap((key) => differences(old?.get(key), next?.get(key), [...path, key]));
}
