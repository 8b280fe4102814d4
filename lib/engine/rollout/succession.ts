import { type Delivery, readPart } from "@/lib/model/description";
import { type Feed, feedKey, objectIdentity } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { ANNOTATION } from "@/lib/model/labels";
import { keyOf } from "@/lib/model/object";
import { isPaused } from "@/lib/model/pause";
import type { Subscription } from "@/lib/model/resources";
import { matches } from "@/lib/model/selector";
import { asRendered } from "../delivery/descriptions";
import { storedFeed } from "../feeds";
import { clusterOf } from "../placement/cluster";
import { type Plan, removalsOf } from "../plan";
import type { RenderedObject } from "../render";
import { isUnfinished, policiesFor } from "./policy";

/*
 * An object that moves to a Subscription must be claimed there before its holder drops it, or it
 * would be deleted in between. Only the dropping waits, never the rest of a plan, so two
 * Subscriptions that swap objects do not wait for each other.
 */

/** The keys of the feeds that a plan drops, and that another Subscription has yet to take up. */
export function feedsInTransit(state: HubState, plan: Plan): Set<string> {
  const kept = new Set(plan.subscription.spec.feeds.map(feedKey));
  const removed = new Set(removalsOf(plan));
  const moving = [...plan.deliveries.values()].flatMap((delivery) =>
    [...delivery.objects.values()]
      .filter(({ key }) => removed.has(delivery) || !kept.has(key))
      .filter(({ feed }) =>
        successorsFor(state, feed, delivery.cluster).some(
          ({ metadata }) => keyOf(metadata) !== plan.key,
        ),
      ),
  );
  return new Set(moving.map(({ key }) => key));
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
  return [...objects, ...lingering];
}
