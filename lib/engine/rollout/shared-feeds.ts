import { readPart } from "@/lib/model/description";
import { sameJson } from "@/lib/model/digest";
import { describe, objectIdentity } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { keyOf } from "@/lib/model/object";
import { replicasOf, withReplicas } from "@/lib/model/workload";
import type { Plan, Target } from "../plan";
import type { Problem } from "../problem";
import type { RenderedObject } from "../render";
import { policiesFor } from "./policy";

/*
 * A cluster has one copy of an object, however many Subscriptions deliver it. One without a policy
 * would take a change past the gates of one that has, and keep it there after an abort.
 */

/** The keys of the other Subscriptions that name a feed and have a RolloutPolicy. */
function stagedSharers(state: HubState, own: string, feed: string): string[] {
  return state.subscriptions
    .by("feed", feed)
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .map(({ metadata }) => keyOf(metadata))
    .filter((key) => key !== own && policiesFor(state, key).length > 0)
    .sort();
}

function sharersByFeed(state: HubState, { key, found }: Plan): Map<string, string[]> {
  const all = found.map((feed) => [feed.key, stagedSharers(state, key, feed.key)] as const);
  return new Map(all.filter(([, sharers]) => sharers.length > 0));
}

/** An object as the first of some Subscriptions delivers it to a cluster, if any does. */
function copyOn(
  state: HubState,
  cluster: string,
  { feed, key }: RenderedObject,
  sharers: string[] = [],
): { sharer: string; copy: RenderedObject } | undefined {
  if (sharers.length === 0) return undefined;
  const parts = state.descriptions
    .by("object", `${cluster} ${objectIdentity(feed)}`)
    .flatMap((description) => readPart(description) ?? []);
  for (const sharer of sharers) {
    const theirs = parts
      .find(({ subscription }) => subscription === sharer)
      ?.objects.find((each) => each.key === key);
    if (!theirs) continue;
    const { object, snapshot, overrides, passed } = theirs;
    return { sharer, copy: { feed, key, object, sources: { snapshot, overrides, passed } } };
  }
  return undefined;
}

/** For a Subscription without a policy: a shared object changes when the staged Subscription's does. */
export function followingSharers(state: HubState, plan: Plan): Plan {
  const sharers = sharersByFeed(state, plan);
  if (sharers.size === 0) return plan;
  const follow = (target: Target): Target => {
    let waits: string | undefined;
    const objects = target.objects?.map((own) => {
      const { sharer, copy } = copyOn(state, target.cluster.key, own, sharers.get(own.key)) ?? {};
      const version = ({ sources }: RenderedObject): unknown => [
        sources.snapshot,
        sources.overrides,
      ];
      if (!copy || sameJson(version(copy), version(own))) return own;
      waits ??= `${describe(own.feed)} follows the rollout of Subscription ${sharer}, which delivers it here too.`;
      const count = target.replicas.has(own.key) ? replicasOf(own.object) : undefined;
      return count === undefined ? copy : { ...copy, object: withReplicas(copy.object, count) };
    });
    return waits ? { ...target, objects, waits, isBehind: true } : target;
  };
  return { ...plan, targets: plan.targets.map(follow) };
}

/** For a preview: the changes that meet another Subscription's stages. `state` is the hub before them. */
export function sharingWarnings(state: HubState, plan: Plan): Problem[] {
  const isStaged = policiesFor(state, plan.key).length > 0;
  return [...sharersByFeed(state, plan)].flatMap(([feed, sharers]): Problem[] => {
    for (const { cluster, objects } of plan.targets) {
      const own = objects?.find(({ key }) => key === feed);
      const { sharer, copy } = (own && copyOn(state, cluster.key, own, sharers)) ?? {};
      if (!own || !copy || sameJson(copy.object, own.object)) continue;
      const outcome = isStaged
        ? "Both have a RolloutPolicy, and whichever delivered it there first decides when it changes. Stage them alike."
        : "It changes there with that Subscription's stages.";
      const message = `Subscription ${sharer} delivers ${describe(own.feed)} to ${cluster.name} too. ${outcome}`;
      return [{ code: "SharedFeed", feed, message }];
    }
    return [];
  });
}
