import { feedKey } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { ANNOTATION } from "@/lib/model/labels";
import { overrideKey } from "@/lib/model/names";
import { keyOf } from "@/lib/model/object";
import type { OverrideRevision, Subscription, SubscriptionRevision } from "@/lib/model/resources";
import { isReleased, mayRide } from "../overrides/release";
import { historiesOver, recordedIn, saySame } from "./released";

/*
 * A rollback is an ordinary edit of feeds, overrides and the spec. An annotation tells the
 * controller what it is. It names the revision that it follows, so it counts only once.
 */

export function restoreMark(
  target: SubscriptionRevision,
  latest: SubscriptionRevision,
): Record<string, string> {
  return { [ANNOTATION.restores]: `${target.spec.sequence} after ${latest.metadata.name}` };
}

/** The revision that the next one restores, if it is a rollback. */
export function restoredBy(
  { metadata }: Subscription,
  history: SubscriptionRevision[],
): SubscriptionRevision | undefined {
  const [sequence, , follows] = metadata.annotations?.[ANNOTATION.restores]?.split(" ") ?? [];
  if (!follows || follows !== history.at(-1)?.metadata.name) return undefined;
  return history.find(({ spec }) => spec.sequence === Number(sequence));
}

/** A rollback takes along the waiting revisions that bring back what it restores, and no others. */
export function ridersOfRestore(
  state: HubState,
  { metadata, spec }: Subscription,
  target: SubscriptionRevision,
): OverrideRevision[] {
  if (!target.spec.overrides) return [];
  const subscription = keyOf(metadata);
  const wanted = generalOverridesOf(state, target);
  return historiesOver(state, spec.feeds.map(feedKey)).flatMap((history) => {
    const head = history.at(-1);
    if (!head || !mayRide(state, head) || isReleased(state, head, { subscription })) return [];
    const then = wanted.get(overrideKey(head.spec.override));
    return (then ? saySame(then, head) : head.spec.deleted) ? [head] : [];
  });
}

/** What a revision had in force for all clusters, by the override's key. */
export function generalOverridesOf(
  state: HubState,
  { spec }: SubscriptionRevision,
): Map<string, OverrideRevision> {
  return new Map(
    recordedIn(state, spec.overrides)
      .filter(({ entry }) => !entry.clusters)
      .map(({ revision }) => [overrideKey(revision.spec.override), revision]),
  );
}
