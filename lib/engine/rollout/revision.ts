import { uniqueBy } from "@/lib/model/collections";
import { digest, sameJson } from "@/lib/model/digest";
import type { HubState } from "@/lib/model/hub-state";
import { subscriptionRevisionName } from "@/lib/model/names";
import { type AnyObject, keyOf, type KubeObject, writeOrder } from "@/lib/model/object";
import {
  type HelmChart,
  type OverrideRevision,
  type Subscription,
  type SubscriptionRevision,
  subscriptionRevisions,
  type UpdateCause,
} from "@/lib/model/resources";
import { authorOf, writtenPart } from "../authorship";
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
    ...(edited ? [asEdited(subscription)] : []),
    ...(updated.includes(feed) ? [updateOf(feed)] : []),
  ];
  const lastUpdate = (updates: KubeObject[]): KubeObject | undefined =>
    updates.sort((a, b) => writeOrder(a) - writeOrder(b)).at(-1);

  const sequence = (latest?.spec.sequence ?? 0) + 1;
  const cause: UpdateCause = !latest ? "Created" : edited ? "SubscriptionUpdate" : "FeedUpdate";
  const author = authorOf(lastUpdate(found.flatMap(updatesOf)) ?? subscription);
  const ride = {
    subscription: key,
    revision: sequence,
    cause,
    author,
    time: new Date(now).toISOString(),
  };
  const riders = found.flatMap((feed) => ridersOf(state, key, feed.key, updatesOf(feed)));
  return {
    object: revisionOf(subscription, found, { sequence, cause, author }),
    isNew: true,
    riders: uniqueBy(riders, ({ metadata }) => metadata.name).map((rider) => ({
      ...rider,
      status: { ...rider.status, rides: [...(rider.status?.rides ?? []), ride] },
    })),
  };
}

/** While a missing feed holds an edit back, status writes make the Subscription look newer than the edit is. */
function asEdited(subscription: Subscription): Subscription {
  const { metadata, status } = subscription;
  const noted = status?.observedGeneration === metadata.generation ? status?.editedBy : undefined;
  return {
    ...subscription,
    metadata: {
      ...metadata,
      resourceVersion: `${Math.min(noted ?? Infinity, writeOrder(subscription))}`,
    },
  };
}

/** The same holds for a chart, whose status is written after each edit. */
export function chartEdit(chart: HelmChart): number {
  const { observedContent, editedBy = Infinity } = chart.status ?? {};
  const isNoted = observedContent === digest(writtenPart(chart as KubeObject as AnyObject));
  return Math.min(isNoted ? editedBy : Infinity, writeOrder(chart));
}

function updateOf({ stored }: FoundFeed): KubeObject {
  if ("template" in stored) return stored;
  return { ...stored, metadata: { ...stored.metadata, resourceVersion: `${chartEdit(stored)}` } };
}

/** For the status of a Subscription whose edit has no revision yet. */
export function editVersionOf(subscription: Subscription): number {
  return writeOrder(asEdited(subscription));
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
