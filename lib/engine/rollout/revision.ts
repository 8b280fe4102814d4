import { secretNamesOf } from "@/lib/model/chart";
import { uniqueBy } from "@/lib/model/collections";
import type { Delivery } from "@/lib/model/description";
import { canonicalJson, digest, sameJson } from "@/lib/model/digest";
import { feedKey } from "@/lib/model/feed";
import { draftOf, type HubState } from "@/lib/model/hub-state";
import { subscriptionRevisionName } from "@/lib/model/names";
import {
  type AnyObject,
  byWriteOrder,
  keyOf,
  type KubeObject,
  writeOrder,
} from "@/lib/model/object";
import {
  type HelmChart,
  type OverrideRevision,
  type ReleasedOverride,
  type Subscription,
  type SubscriptionRevision,
  subscriptionRevisions,
  type UpdateCause,
} from "@/lib/model/resources";
import { authorOf, writtenPart } from "../authorship";
import { holdsExactly } from "../delivery/descriptions";
import { ownedBy, subscriptionLabels } from "../delivery/metadata";
import { findFeeds, type FoundFeed } from "../feeds";
import { copyFor, usesSecrets } from "../helm/lookups";
import { ridersOf } from "../overrides/release";
import { historyOf } from "../overrides/revisions";
import type { RenderedObject } from "../render";
import { recordedIn, releasedOverrides } from "./released";
import { restoredBy, ridersOfRestore } from "./restore-mark";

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
    .sort((a, b) => a.spec.sequence - b.spec.sequence || byWriteOrder(a, b));
}

export function findRevision(
  state: HubState,
  subscription: string,
  sequence: number | undefined,
): SubscriptionRevision | undefined {
  return revisionsOf(state, subscription).find(({ spec }) => spec.sequence === sequence);
}

function basisOf({ spec }: SubscriptionRevision): number {
  return spec.basis ?? spec.sequence;
}

/** The latest revision, up to `limit`, with the spec and the feeds of the one that a Description names. */
export function revisionAt(
  state: HubState,
  subscription: string,
  named: number,
  limit = Infinity,
): SubscriptionRevision | undefined {
  return revisionsOf(state, subscription).findLast(
    (each) => basisOf(each) <= named && each.spec.sequence <= limit,
  );
}

/**
 * The number for a cluster's Descriptions. It stays if only overrides have changed since, and not
 * for this cluster; otherwise one Localization would rewrite the Descriptions of a whole fleet.
 */
export function numberFor(
  revision: SubscriptionRevision,
  objects: RenderedObject[],
  delivery: Delivery | undefined,
): number {
  const { sequence } = revision.spec;
  const named = delivery?.whole ? delivery.parts[0].sources.revision : sequence;
  const mayStay = named < sequence && named >= basisOf(revision);
  return mayStay && delivery && holdsExactly(delivery, objects) ? named : sequence;
}

/** The revision that holds a Subscription, its feeds and its released overrides as they are now. */
export function planRevision(
  state: HubState,
  subscription: Subscription,
  found: FoundFeed[],
  now: number,
): PlannedRevision {
  const key = keyOf(subscription.metadata);
  const history = revisionsOf(state, key);
  const latest = history.at(-1);
  const known = new Set(latest?.spec.feeds.map(({ snapshot }) => snapshot));
  const updated = found.filter(({ snapshot }) => !known.has(snapshot.metadata.name));
  const edited = !sameJson(latest?.spec.content, subscription.spec);
  const restored = restoredBy(subscription, history);
  const feeds = found.map((each) => recordOf(each, latest));
  const keys = found.map((each) => each.key);
  const isSame = latest && !edited && sameJson(latest.spec.feeds, feeds);
  if (isSame && !restored && sameJson(latest.spec.overrides, releasedOverrides(state, key, keys)))
    return { object: latest, isNew: false, riders: [] };

  const updatesOf = (feed: FoundFeed): KubeObject[] => [
    ...(edited ? [asEdited(subscription)] : []),
    ...(updated.includes(feed) ? [updateOf(feed)] : []),
  ];
  const isUpgrade = latest && !latest.spec.overrides && !edited && updated.length === 0;
  const cause: UpdateCause = !latest
    ? "Created"
    : restored
      ? "Rollback"
      : edited
        ? "SubscriptionUpdate"
        : isUpgrade
          ? "Upgrade"
          : isSame
            ? "OverrideUpdate"
            : "FeedUpdate";
  const sequence = (latest?.spec.sequence ?? 0) + 1;
  const update =
    restored || found.length === 0
      ? subscription
      : found.flatMap(updatesOf).sort(byWriteOrder).at(-1);
  const author = update && authorOf(update);
  const time = new Date(now).toISOString();
  const ride = { subscription: key, revision: sequence, cause, author, time };
  const waiting = restored
    ? ridersOfRestore(state, subscription, restored)
    : found.flatMap((feed) => ridersOf(state, key, feed.key, updatesOf(feed)));
  const riders = uniqueBy(waiting, ({ metadata }) => metadata.name).map((rider) => ({
    ...rider,
    status: { ...rider.status, rides: [...(rider.status?.rides ?? []), ride] },
  }));
  const overrides = releasedOverrides(afterRides(state, riders), key, keys);
  const object = revisionOf(subscription, {
    sequence,
    cause,
    author: cause === "OverrideUpdate" ? overriderOf(state, latest, overrides) : author,
    feeds,
    overrides,
    basis: latest && (isSame || isUpgrade) ? basisOf(latest) : undefined,
    restores: restored?.spec.sequence,
  });
  return { object, isNew: true, riders };
}

/** The revision that the controller's next plan will have. */
export function upcomingRevision(
  state: HubState,
  subscription: Subscription,
  now: number,
): PlannedRevision | undefined {
  if (subscription.metadata.deletionTimestamp) return undefined;
  const { found, problems } = findFeeds(state, subscription, false);
  return problems.length === 0 ? planRevision(state, subscription, found, now) : undefined;
}

export function afterRides(state: HubState, riders: OverrideRevision[]): HubState {
  if (riders.length === 0) return state;
  const draft = draftOf(state);
  for (const rider of riders) draft.overrideRevisions.put(rider);
  return draft;
}

/** A chart's secret values are part of it, although its snapshot only names them. */
function recordOf(
  { feed, key, snapshot, stored }: FoundFeed,
  latest: SubscriptionRevision | undefined,
): SubscriptionRevision["spec"]["feeds"][number] {
  const record = { ...feed, snapshot: snapshot.metadata.name };
  if ("template" in stored || !usesSecrets(secretNamesOf(stored))) return record;
  // A preview does not wait for the copy to be made.
  const copy =
    copyFor(stored, secretNamesOf(stored)) ??
    latest?.spec.feeds.find((each) => feedKey(each) === key);
  return { ...record, sealed: copy?.sealed };
}

/** Who wrote the last of the override revisions that make the difference. */
function overriderOf(
  state: HubState,
  latest: SubscriptionRevision | undefined,
  overrides: ReleasedOverride[],
): string | undefined {
  const missingFrom = (others: ReleasedOverride[], all: ReleasedOverride[]): OverrideRevision[] => {
    const known = new Set(others.map(canonicalJson));
    const entries = all.filter((entry) => !known.has(canonicalJson(entry)));
    return recordedIn(state, entries).map(({ revision }) => revision);
  };
  const before = latest?.spec.overrides ?? [];
  const added = missingFrom(before, overrides);
  const ended = missingFrom(overrides, before).flatMap(
    ({ spec }) => historyOf(state, spec.override).at(-1) ?? [],
  );
  return (added.length > 0 ? added : ended).sort(byWriteOrder).at(-1)?.spec.author;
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
  facts: Omit<SubscriptionRevision["spec"], "subscription" | "content">,
): SubscriptionRevision {
  const { apiVersion, kind } = subscriptionRevisions;
  const { name, namespace } = subscription.metadata;
  const content = [subscription.spec, facts.feeds, facts.overrides];
  return {
    apiVersion,
    kind,
    metadata: {
      namespace,
      name: subscriptionRevisionName(name, facts.sequence, content),
      labels: subscriptionLabels(subscription),
      ownerReferences: ownedBy(subscription),
    },
    spec: { ...facts, subscription: name, content: subscription.spec },
  };
}
