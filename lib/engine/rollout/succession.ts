import { isChart } from "@/lib/model/chart";
import { type Delivery, readPart } from "@/lib/model/description";
import { describe, type Feed, feedKey, feedOf, objectIdentity } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { ANNOTATION } from "@/lib/model/labels";
import { keyOf } from "@/lib/model/object";
import { isPaused } from "@/lib/model/pause";
import type { Subscription } from "@/lib/model/resources";
import { matches } from "@/lib/model/selector";
import { asRendered } from "../delivery/descriptions";
import { contentHash } from "../delivery/layout";
import { storedFeed } from "../feeds";
import { releasedObjects } from "../helm/releases";
import { clusterOf } from "../placement/cluster";
import { type Plan, removalsOf, type Target } from "../plan";
import type { RenderedObject } from "../render";
import { isUnfinished, policiesFor } from "./policy";

/*
 * An object that moves to a Subscription must be claimed there before its holder drops it, or it
 * would be deleted in between. Only the dropping waits, never the rest of a plan, so two
 * Subscriptions that swap objects do not wait for each other.
 */

/** An object, and a Subscription that has yet to take it up. */
interface Transit {
  feed: Feed;
  heir: Subscription;
}

/**
 * The keys of the feeds that a plan drops, and that another Subscription has yet to take up. A chart
 * counts if one of its objects does. A change to a chart that must wait is there by its `changeKey`.
 */
export function feedsInTransit(state: HubState, plan: Plan): Set<string> {
  const kept = new Set(plan.subscription.spec.feeds.map(feedKey));
  const removed = new Set(removalsOf(plan));
  const dropped = [...plan.deliveries.values()].flatMap((delivery) =>
    [...delivery.objects.values()]
      .filter(({ key }) => removed.has(delivery) || !kept.has(key))
      .flatMap(({ key, feed }) => {
        const inside = isChart(feed) ? releasedObjects(state, delivery, feed) : [];
        return keysFor(key, transitsOf(state, plan, delivery.cluster, [feed, ...inside]));
      }),
  );
  const changed = plan.targets.flatMap((target) =>
    waitingChanges(state, plan, target).flatMap(({ key, transits }) =>
      keysFor(changeKey(target.cluster.key, key), transits),
    ),
  );
  return new Set([...dropped, ...changed]);
}

function changeKey(cluster: string, chart: string): string {
  return `${cluster} ${chart}`;
}

/** The objects' own keys are what wakes the holder when their heirs change. */
function keysFor(held: string, transits: Transit[]): string[] {
  return transits.length > 0 ? [held, ...transits.map(({ feed }) => feedKey(feed))] : [];
}

function transitsOf(state: HubState, plan: Plan, cluster: string, feeds: Feed[]): Transit[] {
  return feeds.flatMap((feed) =>
    heirsOf(state, plan, cluster, feed).map((heir) => ({ feed, heir })),
  );
}

/** The successors, less the plan's own Subscription. */
export function heirsOf(state: HubState, plan: Plan, cluster: string, feed: Feed): Subscription[] {
  return successorsFor(state, feed, cluster).filter(({ metadata }) => keyOf(metadata) !== plan.key);
}

/** Only a member can tell which objects an upgrade drops, so any change to a chart waits for the heirs of all. */
function waitingChanges(
  state: HubState,
  plan: Plan,
  { cluster, objects = [] }: Target,
): { key: string; transits: Transit[] }[] {
  const delivery = plan.deliveries.get(cluster.key);
  if (!delivery) return [];
  return objects
    .filter(({ feed }) => isChart(feed))
    .flatMap(({ key, feed, object }) => {
      const held = delivery.objects.get(key);
      if (!held || contentHash(held.object) === contentHash(object)) return [];
      const inside = releasedObjects(state, delivery, feed);
      return [{ key, transits: transitsOf(state, plan, cluster.key, inside) }];
    });
}

export function whyChartWaits(state: HubState, plan: Plan, target: Target): string | undefined {
  const [first] = waitingChanges(state, plan, target).flatMap(({ transits }) => transits);
  return (
    first &&
    `A change to its chart waits for ${describe(feedOf(first.heir))} to take ${describe(first.feed)} over.`
  );
}

/** The Subscriptions that name a feed, and may be about to deliver it to a cluster. */
export function successorsFor(state: HubState, feed: Feed, cluster: string): Subscription[] {
  return state.subscriptions.by("feed", feedKey(feed)).filter((subscription) => {
    const { metadata, spec, status } = subscription;
    if (metadata.deletionTimestamp) return false;
    if (status?.observedGeneration !== metadata.generation) return true;
    const stored = state.clusters.get(cluster);
    if (!stored || !isBehind(state, subscription)) return false;
    const { labels } = clusterOf(stored);
    return (
      spec.subscribers.some(({ clusterAffinity }) => matches(clusterAffinity, labels)) &&
      !state.descriptions
        .by("object", `${cluster} ${objectIdentity(feed)}`)
        .some((description) => readPart(description)?.subscription === keyOf(metadata))
    );
  });
}

/** Its spec is planned, but not written out. The status says so until the Descriptions are. */
function isBehind(state: HubState, subscription: Subscription): boolean {
  const { metadata, spec, status } = subscription;
  const says = (reason: string): boolean =>
    status?.conditions?.some((each) => each.reason === reason) ?? false;
  return (
    isPaused(subscription) ||
    policiesFor(state, keyOf(metadata)).some(isUnfinished) ||
    metadata.annotations?.[ANNOTATION.applying] !== undefined ||
    says("Paused") ||
    says("AwaitingChart") ||
    says("AwaitingInspection") ||
    (says("MissingFeed") && spec.feeds.every((feed) => storedFeed(state, feed)))
  );
}

/** A cluster's objects, and those in transit as it has them. */
export function keepingInTransit(
  objects: RenderedObject[],
  delivery: Delivery | undefined,
  inTransit: Set<string>,
): RenderedObject[] {
  if (!delivery || inTransit.size === 0) return objects;
  const planned = new Set(objects.map(({ key }) => key));
  const lingering = [...delivery.objects.values()]
    .filter(({ key }) => inTransit.has(key) && !planned.has(key))
    .map(asRendered);
  const current = objects.map((object) => {
    const waits = inTransit.has(changeKey(delivery.cluster, object.key));
    const held = waits && delivery.objects.get(object.key);
    return held ? asRendered(held) : object;
  });
  return [...current, ...lingering];
}
