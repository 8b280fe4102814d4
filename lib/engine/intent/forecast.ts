import { uniqueBy } from "@/lib/model/collections";
import { type HubState, reserved } from "@/lib/model/hub-state";
import type { OverrideRevision, Subscription } from "@/lib/model/resources";
import { type ClusterDiff, diffPlan } from "../diff/changes";
import { feedsOf } from "../feeds";
import { isReleased } from "../overrides/release";
import { type Plan, planSubscription } from "../plan";
import {
  afterApprovals,
  afterPlans,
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
  const plans = subscriptions.map((subscription) => planSubscription(state, subscription));
  const settled = afterPlans(state, plans);
  return {
    state,
    settled,
    subscriptions: plans.map((plan) => ({ plan, clusters: diffPlan(plan, settled) })),
  };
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
