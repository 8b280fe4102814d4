import { groupBy, oncePerObject, uniqueBy } from "@/lib/model/collections";
import { partsOf, versionOf } from "@/lib/model/description";
import { feedKey, objectIdentity } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { keyOf } from "@/lib/model/object";
import type { RolloutPolicy, SubscriptionRevision } from "@/lib/model/resources";
import { asRendered } from "../delivery/descriptions";
import { contentHash } from "../delivery/layout";
import type { Plan } from "../plan";
import type { RenderedObject } from "../render";
import { policiesFor } from "./policy";
import { findRevision, revisionsOf } from "./revision";

/** Another Subscription that has a RolloutPolicy, and names one of a plan's feeds or may still deliver it. */
export interface Sharer {
  key: string;
  policy: RolloutPolicy;
  /** The revision that it is rolling out no longer has the feed. */
  drops?: boolean;
}

/** By feed key, each in the order of their keys. Feeds without any are left out. */
export function sharersOf(state: HubState, plan: Plan): Map<string, Sharer[]> {
  if (state.rolloutPolicies.derived(isEmpty)) return new Map();
  const revisions = revisionsOf(state, plan.key);
  const records = groupBy(feedsIn(revisions), feedKey);
  const [policy] = policiesFor(state, plan.key);
  const running = policy ? feedsIn(revisions.filter((each) => mayRun(each, policy))) : [];
  const feeds = new Set([...plan.found.map(({ key }) => key), ...running.map(feedKey)]);
  const all = [...feeds].map((feed): [string, Sharer[]] => [
    feed,
    sharersOfFeed(state, feed, records.get(feed)).filter(({ key }) => key !== plan.key),
  ]);
  return new Map(all.filter(([, sharers]) => sharers.length > 0));
}

const isEmpty = (policies: RolloutPolicy[]): boolean => policies.length === 0;

const ownerOf = oncePerObject(({ metadata, spec }: SubscriptionRevision) =>
  keyOf({ namespace: metadata.namespace, name: spec.subscription }),
);

type RecordedFeed = SubscriptionRevision["spec"]["feeds"][number];

function feedsIn(revisions: SubscriptionRevision[]): RecordedFeed[] {
  return uniqueBy(
    revisions.flatMap(({ spec }) => spec.feeds),
    ({ snapshot }) => snapshot,
  );
}

/** Whether a cluster may be on a revision, or return to it. */
function mayRun({ spec }: SubscriptionRevision, { status }: RolloutPolicy): boolean {
  return spec.sequence >= ((status?.phase === "Completed" ? status.revision : status?.stable) ?? 0);
}

/** A dropped feed leaves each cluster only with its stage. Until then, its snapshots lead to who has it. */
function sharersOfFeed(state: HubState, feed: string, records: RecordedFeed[] = []): Sharer[] {
  const naming = new Set(
    state.subscriptions.by("feed", feed).map(({ metadata }) => keyOf(metadata)),
  );
  const recording = groupBy(
    records.flatMap(({ snapshot }) => state.subscriptionRevisions.by("snapshot", snapshot)),
    ownerOf,
  );
  return [...new Set([...naming, ...recording.keys()])].sort().flatMap((key) => {
    const [policy] = policiesFor(state, key);
    const metadata = policy && state.subscriptions.get(key)?.metadata;
    if (!policy || !metadata || metadata.deletionTimestamp) return [];
    if (naming.has(key)) return { key, policy };
    if (!recording.get(key)?.some((each) => mayRun(each, policy))) return [];
    const latest = findRevision(state, key, policy.status?.revision);
    return { key, policy, drops: latest?.spec.feeds.every((each) => feedKey(each) !== feed) };
  });
}

export interface Copy {
  sharer: Sharer;
  copy: RenderedObject;
  /** The sharer's revision that the cluster is on. */
  revision: number;
}

/** An object as those of some Subscriptions deliver it that have it on a cluster. */
export function copiesOn(
  state: HubState,
  cluster: string,
  { feed, key }: RenderedObject,
  sharers: Sharer[] = [],
): Copy[] {
  if (sharers.length === 0) return [];
  const parts = partsOf(state.descriptions.by("object", `${cluster} ${objectIdentity(feed)}`));
  return sharers.flatMap((sharer) => {
    const part = parts.find(({ subscription }) => subscription === sharer.key);
    const theirs = part?.objects.find((each) => each.key === key);
    return part && theirs
      ? { sharer, copy: asRendered(theirs), revision: part.sources.revision }
      : [];
  });
}

/** Whether two copies are of different versions of a feed. Divided counts alone do not make them so. */
export function differInVersion(a: RenderedObject, b: RenderedObject): boolean {
  return (
    contentHash(a.object) !== contentHash(b.object) &&
    versionOf(a.object, a.sources) !== versionOf(b.object, b.sources)
  );
}
