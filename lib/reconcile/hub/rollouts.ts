import type { Plan } from "@/lib/engine/plan";
import { policiesFor, subscriptionKeyOf } from "@/lib/engine/rollout/policy";
import { isWithdrawn } from "@/lib/engine/rollout/situation";
import type { Caches } from "@/lib/fleet/fleet";
import { putStatus, remove } from "@/lib/kube/cached-writes";
import { type Part, readPart, versionOf } from "@/lib/model/description";
import { sameJson } from "@/lib/model/digest";
import { feedKey } from "@/lib/model/feed";
import { keyOf, parseKey } from "@/lib/model/object";
import type { RolloutPolicy, SubscriptionRevision } from "@/lib/model/resources";

/**
 * Stores a rollout's progress. This comes before any Description, so that no crash can make Berth
 * forget a failure that it has begun to undo. Without a plan, the Subscription is not there.
 */
export async function recordRollout(state: Caches, key: string, plan?: Plan): Promise<void> {
  const [first, ...others] = policiesFor(state, key);
  if (!first) return;
  const idle = (policy: RolloutPolicy, message: string): Promise<unknown> =>
    putStatus(state.rolloutPolicies, policy, {
      phase: "Idle",
      message,
      observedGeneration: policy.metadata.generation,
    });
  if (plan?.rollout) {
    // The policy as it was planned on: if it has been edited since, this fails and all is planned anew.
    await putStatus(state.rolloutPolicies, plan.rollout.policy, plan.rollout.status);
  } else if (!plan || plan.subscription.metadata.deletionTimestamp) {
    await idle(first, `There is no Subscription ${key}.`);
  } else if (first.status?.revision === undefined) {
    await idle(first, "The Subscription has no revision that can be delivered yet.");
  }
  for (const other of others)
    await idle(other, `The older RolloutPolicy ${first.metadata.name} is in force instead.`);
}

/** Orders go first: a Subscription that is created again could bring a revision's name back. */
export async function removeRevision(state: Caches, revision: SubscriptionRevision): Promise<void> {
  const key = keyOf(revision.metadata);
  for (const decision of state.approvals.by("revision", key))
    await remove(state.approvals, decision);
  for (const action of state.rolloutActions.by("revision", key))
    await remove(state.rolloutActions, action);
  await remove(state.subscriptionRevisions, revision);
}

export function watchForRollouts(state: Caches, enqueue: (subscription: string) => void): void {
  // A staged Subscription holds up the others in the feeds that they share with it.
  const wakeSharers = (own: string, feeds: string[]): void => {
    for (const { metadata } of feeds.flatMap((feed) => state.subscriptions.by("feed", feed)))
      if (keyOf(metadata) !== own) enqueue(keyOf(metadata));
  };
  state.rolloutPolicies.onChange((now, before) => {
    const policy = now ?? before;
    if (!policy) return;
    const key = subscriptionKeyOf(policy);
    const isOwnWrite = now?.status && now.metadata.generation === before?.metadata.generation;
    if (!isOwnWrite) enqueue(key);
    if (!isOwnWrite || !sameJson(newsForSharers(now), newsForSharers(before)))
      wakeSharers(key, state.subscriptions.get(key)?.spec.feeds.map(feedKey) ?? []);
  });
  state.descriptions.onChange((now, before) => {
    if (now?.metadata.generation === before?.metadata.generation) return;
    const [next, old] = [now && readPart(now), before && readPart(before)];
    const key = (next ?? old)?.subscription;
    if (key && policiesFor(state, key).length > 0) wakeSharers(key, changedFeeds(old, next));
  });
  const ownerOf = (revision: string): void => {
    const name = state.subscriptionRevisions.get(revision)?.spec.subscription;
    if (name) enqueue(keyOf({ ...parseKey(revision), name }));
  };
  state.approvals.onChange((now) => now?.spec.stage && ownerOf(now.spec.revision));
  state.rolloutActions.onChange((now, before) => {
    const { metadata, spec } = now ?? before ?? {};
    if (spec) ownerOf(keyOf({ namespace: metadata?.namespace, name: spec.revision }));
  });
}

function newsForSharers(policy: RolloutPolicy | undefined): unknown {
  const { offers, phase = "Idle" } = policy?.status ?? {};
  return [offers, isWithdrawn(phase)];
}

/** Many apps share a Namespace, and must not all be planned again for each other's changes. */
function changedFeeds(before: Part | undefined, after: Part | undefined): string[] {
  const versionsIn = (part: Part | undefined): Map<string, string> =>
    new Map(part?.objects.map((each) => [each.key, versionOf(each.object, each)]));
  const [old, next] = [versionsIn(before), versionsIn(after)];
  return [...new Set([...old.keys(), ...next.keys()])].filter(
    (key) => old.get(key) !== next.get(key),
  );
}
