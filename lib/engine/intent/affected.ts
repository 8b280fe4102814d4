import { uniqueBy } from "@/lib/model/collections";
import { readPart } from "@/lib/model/description";
import { type Feed, feedKey, feedOf } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { overrideKey, overrideNameOf } from "@/lib/model/names";
import { type AnyObject, byText, keyOf, type KubeObject } from "@/lib/model/object";
import type {
  ManagedCluster,
  OverrideName,
  RolloutPolicy,
  Subscription,
} from "@/lib/model/resources";
import { matches } from "@/lib/model/selector";
import { writtenPart } from "../authorship";
import { subscriptionsUnder } from "../grants";
import { historyOf } from "../overrides/revisions";
import { labelsOf } from "../placement/cluster";
import { subscriptionKeyOf } from "../rollout/policy";
import { type HubWrite, isOverrideTable } from "./writes";

export function overridesOfFeeds(state: HubState, feeds: Feed[]): OverrideName[] {
  const names = feeds
    .map(feedKey)
    .flatMap((feed) => [
      ...[...state.globalizations.by("feed", feed), ...state.localizations.by("feed", feed)].map(
        overrideNameOf,
      ),
      ...state.overrideRevisions.by("feed", feed).map(({ spec }) => spec.override),
    ]);
  return uniqueBy(names, overrideKey);
}

/** Any of an override's revisions may be in use, so each feed that one names counts. */
export function feedsOfOverride(state: HubState, override: OverrideName): Feed[] {
  return uniqueBy(
    historyOf(state, override).flatMap(({ spec }) => spec.content.feed ?? []),
    feedKey,
  );
}

export function usersOf(state: HubState, feeds: Feed[]): Subscription[] {
  return inOrder(feeds.flatMap((feed) => state.subscriptions.by("feed", feedKey(feed))));
}

export function inOrder(subscriptions: Subscription[]): Subscription[] {
  const key = ({ metadata }: Subscription): string => keyOf(metadata);
  return uniqueBy(subscriptions, key).sort(byText(key));
}

/** The Subscriptions that some writes are about, as the draft has them. */
export function affectedBy(draft: HubState, writes: HubWrite[]): Subscription[] {
  const named = writes.flatMap(
    ({ table, subject }) =>
      (table === "subscriptions" && draft.subscriptions.get(keyOf(subject))) || [],
  );
  const sides = ({ before, after }: HubWrite): AnyObject[] =>
    [before, after].filter((side) => side !== undefined);
  const feeds = writes.flatMap((write) => {
    if (isOverrideTable(write.table))
      return sides(write).flatMap((side) => feedsOfOverride(draft, overrideNameOf(side)));
    return sides(write).map((side) => feedOf(writtenPart(side)));
  });
  const clusters = writes
    .filter(({ table }) => table === "clusters")
    .flatMap(sides) as KubeObject[] as ManagedCluster[];
  const policies = writes
    .filter(({ table }) => table === "rolloutPolicies")
    .flatMap(sides) as KubeObject[] as RolloutPolicy[];
  return inOrder([
    ...named,
    ...policies.flatMap((policy) => draft.subscriptions.get(subscriptionKeyOf(policy)) ?? []),
    ...writes
      .filter(({ table }) => table === "grants")
      .flatMap(sides)
      .flatMap((grant) => subscriptionsUnder(draft, grant)),
    ...usersOf(draft, uniqueBy(feeds, feedKey)),
    ...concernedWith(draft, clusters),
  ]);
}

export function concernedWith(state: HubState, clusters: ManagedCluster[]): Subscription[] {
  if (clusters.length === 0) return [];
  const labels = clusters.map(labelsOf);
  const placed = new Set(
    clusters
      .flatMap(({ metadata }) => state.descriptions.by("cluster", keyOf(metadata)))
      .map((each) => readPart(each)?.subscription),
  );
  return state.subscriptions
    .all()
    .filter(
      ({ metadata, spec }) =>
        placed.has(keyOf(metadata)) ||
        spec.subscribers.some(({ clusterAffinity }) =>
          labels.some((each) => matches(clusterAffinity, each)),
        ),
    );
}
