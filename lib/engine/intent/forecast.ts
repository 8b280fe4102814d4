import { uniqueBy } from "@/lib/model/collections";
import { draftOf, type HubState } from "@/lib/model/hub-state";
import { byText } from "@/lib/model/object";
import type { OverrideRevision, Subscription } from "@/lib/model/resources";
import { type ClusterDiff, diffPlan } from "../diff/changes";
import { feedsOf } from "../feeds";
import { releaseConflicts } from "../helm/conflicts";
import { unreleasedIn } from "../overrides/placements";
import { inTurn } from "../placement/turns";
import { type Plan, planSubscription } from "../plan";
import { type Changed, outcomeOf } from "../rollout/outlook";
import { sharingWarnings } from "../rollout/sharing-warnings";
import type { WorkForecast } from "../works/forecast";
import { feedsOfOverride, overridesOfFeeds, usersOf } from "./affected";
import { afterApprovals, recorded, settle } from "./draft";
import { conflictsOf } from "./findings";
import { waitsIn } from "./pause-findings";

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
  /** The ManifestWorks that the same change is about. */
  works: WorkForecast[];
}

export function forecast(
  hub: HubState,
  subscriptions: Subscription[],
  changed: Changed = "Apps",
): Forecast {
  const state = recorded(hub, overridesOfFeeds(hub, subscriptions.flatMap(feedsOf)));
  const settled = draftOf(state);
  // Each plan sees the room that the earlier ones have taken.
  const plans = subscriptions.toSorted(inTurn).map((subscription) => {
    const plan = outcomeOf(settled, planSubscription(settled, subscription), changed);
    settle(settled, plan);
    return plan;
  });
  for (const plan of plans)
    plan.problems.push(...conflictsOf(settled, plan), ...releaseConflicts(settled, plan));
  plans.sort(byText(({ key }) => key));
  return {
    state,
    settled,
    subscriptions: plans.map((plan) => {
      const clusters = diffPlan(plan, settled);
      plan.warnings.unshift(...waitsIn(settled, plan, clusters), ...sharingWarnings(state, plan));
      return { plan, clusters };
    }),
    works: [],
  };
}

function usersOfOverrides(state: HubState, revisions: OverrideRevision[]): Subscription[] {
  return usersOf(
    state,
    revisions.flatMap(({ spec }) => feedsOfOverride(state, spec.override)),
  );
}

/** What approving, for all clusters or some, would add to whatever is under way already. */
export function forecastApproval(
  state: HubState,
  revisions: OverrideRevision[],
  clusters?: string[],
): Forecast {
  const { settled } = forecast(state, usersOfOverrides(state, revisions));
  return forecast(
    afterApprovals(settled, revisions, clusters),
    usersOfOverrides(settled, revisions),
  );
}

/** The waiting revisions that a plan ships: with an update, or with a newly placed object. */
export function ridingAlong(state: HubState, plan: Plan): OverrideRevision[] {
  const shipped = unreleasedIn(state, plan).map(({ revision }) => revision);
  return uniqueBy([...(plan.revision?.riders ?? []), ...shipped], ({ metadata }) => metadata.name);
}
