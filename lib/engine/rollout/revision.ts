import { uniqueBy } from "@/lib/model/collections";
import { sameJson } from "@/lib/model/digest";
import type { HubState } from "@/lib/model/hub-state";
import { subscriptionRevisionName } from "@/lib/model/names";
import { keyOf, type KubeObject, writeOrder } from "@/lib/model/object";
import {
  type OverrideRevision,
  type Subscription,
  type SubscriptionRevision,
  subscriptionRevisions,
  type UpdateCause,
} from "@/lib/model/resources";
import { authorOf } from "../authorship";
import { ownedBy, subscriptionLabels } from "../delivery/metadata";
import type { FoundFeed } from "../feeds";
import { ridersOf } from "../overrides/release";

export interface PlannedRevision {
  object: SubscriptionRevision;
  /** It is not on the hub yet. */
  isNew: boolean;
  /** The waiting override revisions that it releases, each with that already noted in its status. */
  riders: OverrideRevision[];
}

/** Oldest first. */
export function revisionsOf(state: HubState, subscription: string): SubscriptionRevision[] {
  return state.subscriptionRevisions
    .by("subscription", subscription)
    .sort((a, b) => a.spec.sequence - b.spec.sequence || writeOrder(a) - writeOrder(b));
}

/** The revision that holds a Subscription and its feeds as they are now. */
export function planRevision(
  state: HubState,
  subscription: Subscription,
  found: FoundFeed[],
  now: number,
): PlannedRevision {
  const key = keyOf(subscription.metadata);
  const latest = revisionsOf(state, key).at(-1);
  const known = new Set(latest?.spec.feeds.map(({ snapshot }) => snapshot));
  const updated = found.filter(({ snapshot }) => !known.has(snapshot.metadata.name));
  const edited = !sameJson(latest?.spec.content, subscription.spec);
  if (latest && !edited && updated.length === 0)
    return { object: latest, isNew: false, riders: [] };

  const updatesOf = (feed: FoundFeed): KubeObject[] => [
    ...(edited ? [subscription] : []),
    ...(updated.includes(feed) ? [feed.manifest] : []),
  ];
  const lastUpdate = (updates: KubeObject[]): KubeObject | undefined =>
    updates.sort((a, b) => writeOrder(a) - writeOrder(b)).at(-1);

  const sequence = (latest?.spec.sequence ?? 0) + 1;
  const cause: UpdateCause = !latest ? "Created" : edited ? "SubscriptionUpdate" : "FeedUpdate";
  const author = authorOf(lastUpdate(found.flatMap(updatesOf)) ?? subscription);
  const ride = { subscription: key, revision: sequence, cause, time: new Date(now).toISOString() };
  const riders = found.flatMap((feed) => {
    const update = lastUpdate(updatesOf(feed));
    return update ? ridersOf(state, key, feed.key, writeOrder(update)) : [];
  });
  return {
    object: revisionOf(subscription, found, { sequence, cause, author }),
    isNew: true,
    riders: uniqueBy(riders, ({ metadata }) => metadata.name).map((rider) => ({
      ...rider,
      status: { rides: [...(rider.status?.rides ?? []), ride] },
    })),
  };
}

function revisionOf(
  subscription: Subscription,
  found: FoundFeed[],
  facts: Pick<SubscriptionRevision["spec"], "sequence" | "cause" | "author">,
): SubscriptionRevision {
  const { apiVersion, kind } = subscriptionRevisions;
  const { name, namespace } = subscription.metadata;
  const feeds = found.map(({ feed, snapshot }) => ({ ...feed, snapshot: snapshot.metadata.name }));
  return {
    apiVersion,
    kind,
    metadata: {
      namespace,
      name: subscriptionRevisionName(name, facts.sequence, [subscription.spec, feeds]),
      labels: subscriptionLabels(subscription),
      ownerReferences: ownedBy(subscription),
    },
    spec: { ...facts, subscription: name, content: subscription.spec, feeds },
  };
}
