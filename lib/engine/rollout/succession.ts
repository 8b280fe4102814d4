import type { Delivery } from "@/lib/model/description";
import { feedKey } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { keyOf } from "@/lib/model/object";
import { isPaused } from "@/lib/model/pause";
import type { Subscription } from "@/lib/model/resources";
import { deliveriesFor, type Plan, removalsOf } from "../plan";
import type { RenderedObject } from "../render";

/*
 * An object that moves to another Subscription must be claimed there before it is dropped here, or
 * it would be deleted in between. Only the dropping waits, never the rest of a plan, so two
 * Subscriptions that swap objects do not wait for each other.
 */

/** The keys of the feeds that a plan drops, and that another Subscription has yet to take up. */
export function feedsInTransit(state: HubState, plan: Plan): Set<string> {
  const kept = new Set(plan.subscription.spec.feeds.map(feedKey));
  const feedsIn = ({ objects }: Delivery): string[] => [...objects.keys()];
  const dropped = new Set([
    ...removalsOf(plan).flatMap(feedsIn),
    ...[...plan.deliveries.values()].flatMap(feedsIn).filter((feed) => !kept.has(feed)),
  ]);
  const isSuccessor = (other: Subscription, feed: string): boolean => {
    const { metadata, status } = other;
    if (keyOf(metadata) === plan.key || metadata.deletionTimestamp) return false;
    if (status?.observedGeneration !== metadata.generation) return true;
    const waits = status?.conditions?.some(({ reason }) => reason === "AwaitingChart") ?? false;
    return (
      (waits || isPaused(other)) &&
      ![...deliveriesFor(state, keyOf(metadata)).values()].some(({ objects }) => objects.has(feed))
    );
  };
  return new Set(
    [...dropped].filter((feed) =>
      state.subscriptions.by("feed", feed).some((other) => isSuccessor(other, feed)),
    ),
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
    .map(({ feed, key, object, status, ...sources }) => ({ feed, key, object, sources }));
  return [...objects, ...lingering];
}
