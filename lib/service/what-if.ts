import type { ClusterImpact, Impact } from "@/lib/contract/changes";
import type { InputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/placement";
import type { ClusterDiff } from "@/lib/engine/diff/changes";
import { overCapacity } from "@/lib/engine/intent/findings";
import type { Forecast, SubscriptionForecast } from "@/lib/engine/intent/forecast";
import { SuppositionError, whatIf as suppose } from "@/lib/engine/intent/what-if";
import type { Plan } from "@/lib/engine/plan";
import type { Problem } from "@/lib/engine/problem";
import { keyOf, parseKey } from "@/lib/model/object";
import type { Context } from "./context";
import { refusal } from "./failures";
import { currentState } from "./hub-view";
import { impactOf } from "./impact";
import { some } from "./lists";
import { named } from "./lookups";
import { problemView } from "./problem-views";

const SHORTFALLS_SHOWN = 50;

export function whatIf(
  { fleet }: Context,
  { suppositions }: InputOf<typeof contract.whatIf>,
): contract.Outlook {
  try {
    const { before, after } = suppose(currentState(fleet), suppositions);
    const earlier = new Map(before.subscriptions.map(({ plan }) => [plan.key, plan]));
    const shortfalls = after.subscriptions.flatMap(({ plan }) =>
      [...plan.problems, ...overCapacity(after.settled, plan)]
        .filter((problem) => isWorse(problem, plan, earlier.get(plan.key)))
        .map((problem) => ({ plan, problem })),
    );
    const short = new Set(shortfalls.map(({ plan }) => plan));
    const isAffected = ({ plan, clusters }: SubscriptionForecast): boolean =>
      short.has(plan) || clusters.some(({ change }) => change !== "Unchanged" && change !== "Held");
    const affected = after.subscriptions.filter(isAffected);
    return {
      impact: supposedImpact({ ...after, subscriptions: affected }),
      shortfalls: some(shortfalls, SHORTFALLS_SHOWN, ({ plan, problem }) => ({
        ...named(plan.subscription),
        problem: problemView(problem),
      })),
      unaffected: after.subscriptions.length - affected.length,
    };
  } catch (error) {
    throw error instanceof SuppositionError ? refusal("BadRequest", error.message) : error;
  }
}

/** A problem that is there already counts only if it leaves more replicas without a place. */
function isWorse({ code, cluster, feed = "" }: Problem, plan: Plan, before?: Plan): boolean {
  const isKnown = before?.problems.some(
    (old) => old.code === code && old.cluster === cluster && (old.feed ?? "") === feed,
  );
  return !isKnown || (plan.unplaced.get(feed) ?? 0) > (before?.unplaced.get(feed) ?? 0);
}

/** A cluster that is supposed away is lost. Unlike one that is deleted, it keeps nothing running. */
function supposedImpact(forecast: Forecast): Impact {
  const isLost = (key: string): boolean => !forecast.settled.clusters.get(key);
  const losses = ({ deliveries }: Plan): ClusterDiff[] =>
    [...deliveries]
      .filter(([key]) => isLost(key))
      .map(([key, delivery]) => ({
        key,
        name: parseKey(key).name,
        change: "Removed",
        delivery,
        objects: [],
      }));
  const impact = impactOf({
    ...forecast,
    subscriptions: forecast.subscriptions.map(({ plan, clusters }) => ({
      plan,
      clusters: [...losses(plan), ...clusters.filter(({ key }) => !isLost(key))],
    })),
  });
  const noted = (cluster: ClusterImpact): ClusterImpact =>
    isLost(keyOf(cluster)) ? { ...cluster, note: "The cluster is lost." } : cluster;
  for (const { clusters } of impact.subscriptions.items) clusters.items = clusters.items.map(noted);
  return impact;
}
