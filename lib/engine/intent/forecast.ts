import { uniqueBy } from "@/lib/model/collections";
import { feedKey } from "@/lib/model/feed";
import { draftOf, type HubState, reserved } from "@/lib/model/hub-state";
import { byText, writeOrder } from "@/lib/model/object";
import { isDivisible } from "@/lib/model/workload";
import type { OverrideRevision, Subscription } from "@/lib/model/resources";
import { type ClusterDiff, diffPlan } from "../diff/changes";
import { feedsOf } from "../feeds";
import { isReleased } from "../overrides/release";
import { inTurn } from "../placement/turns";
import { type Plan, planSubscription } from "../plan";
import {
  afterApprovals,
  FUTURE,
  settle,
  feedsOfOverride,
  overridesOfFeeds,
  recorded,
  usersOf,
} from "./draft";

export interface SubscriptionForecast {
  plan: Plan;
  clusters: ClusterDiff[];
}

/** What the controllers would do with a hub, for some of its Subscriptions. */
export interface Forecast {
  /** The hub that was planned on, and the hub afterwards. */
  state: HubState;
  settled: HubState;
  subscriptions: SubscriptionForecast[];
}

export function forecast(hub: HubState, subscriptions: Subscription[]): Forecast {
  const state = recorded(hub, overridesOfFeeds(hub, subscriptions.flatMap(feedsOf)));
  const settled = draftOf(state);
  // Each plan sees the room that the earlier ones have taken.
  const plans = inOrderOfPlacement(state, subscriptions).map((subscription) => {
    const plan = planSubscription(settled, subscription);
    settle(settled, plan);
    return plan;
  });
  plans.sort(byText(({ key }) => key));
  return {
    state,
    settled,
    subscriptions: plans.map((plan) => ({ plan, clusters: diffPlan(plan, settled) })),
  };
}

/** As the controllers will meet them: by the drafted write that sets each one off, then in turn. */
function inOrderOfPlacement(state: HubState, subscriptions: Subscription[]): Subscription[] {
  const triggerOf = (subscription: Subscription): number => {
    const workloads = subscription.spec.feeds
      .filter(isDivisible)
      .flatMap((feed) => state.manifests.by("feed", feedKey(feed)));
    return Math.max(FUTURE - 1, ...[subscription, ...workloads].map(writeOrder));
  };
  const triggers = new Map(subscriptions.map((each) => [each, triggerOf(each)]));
  return subscriptions.toSorted(
    (a, b) => (triggers.get(a) ?? 0) - (triggers.get(b) ?? 0) || inTurn(a, b),
  );
}

function usersOfOverrides(state: HubState, revisions: OverrideRevision[]): Subscription[] {
  return usersOf(
    state,
    revisions.flatMap(({ spec }) => feedsOfOverride(state, spec.override)),
  );
}

/** What approving would add to whatever is under way already. */
export function forecastApproval(state: HubState, revisions: OverrideRevision[]): Forecast {
  const { settled } = forecast(state, usersOfOverrides(state, revisions));
  return forecast(afterApprovals(settled, revisions), usersOfOverrides(settled, revisions));
}

/** The waiting revisions that a plan ships: with an update, or with a newly placed object. */
export function ridingAlong(
  state: HubState,
  { key, revision: planned, targets, deliveries }: Plan,
): OverrideRevision[] {
  const shipped = targets.flatMap(({ cluster, objects = [] }) =>
    objects.flatMap(({ key: feed, sources }) => {
      const running = deliveries.get(cluster.key)?.objects.get(feed)?.overrides ?? [];
      return (sources.overrides ?? [])
        .filter((name) => !running.includes(name))
        .flatMap((name) => state.overrideRevisions.get(reserved(name)) ?? [])
        .filter(
          (revision) => !isReleased(state, revision, { subscription: key, cluster: cluster.key }),
        );
    }),
  );
  return uniqueBy([...(planned?.riders ?? []), ...shipped], ({ metadata }) => metadata.name);
}
