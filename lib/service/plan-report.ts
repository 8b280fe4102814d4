import type { Preview } from "@/lib/contract/changes";
import type { Problem } from "@/lib/contract/common";
import type { RolloutOutlook } from "@/lib/contract/rollouts";
import type { ClusterDiff } from "@/lib/engine/diff/changes";
import { warningsOf } from "@/lib/engine/intent/findings";
import { ridingAlong, type SubscriptionForecast } from "@/lib/engine/intent/forecast";
import { Explainer } from "@/lib/engine/placement/explain";
import { isChart, splitChart } from "@/lib/model/chart";
import type { Feed } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { overrideKey } from "@/lib/model/names";
import { type AnyObject, parseKey } from "@/lib/model/object";
import { replicasIn } from "@/lib/model/workload";
import { named } from "./lookups";
import type { Rehearsal } from "./preview";
import { exclusionView } from "./problem-views";
import { outlookOf } from "./rollout-views";
import { maskedFeed } from "./shown";
import type { WorkReport } from "./work-impact";

interface ClusterReport {
  name: string;
  namespace: string;
  change: ClusterDiff["change"];
  /** Why it has these replicas. */
  message: string;
  replicas: Record<string, number>;
  objects?: AnyObject[];
  charts?: ReturnType<typeof splitChart>[];
}

interface SubscriptionReport {
  namespace: string;
  name: string;
  deletions: (Feed & { cluster: string })[];
  clusters: ClusterReport[];
  excluded: { name: string; namespace: string; reason: string; message: string }[];
  unplaced: Record<string, number>;
  ridingAlong: string[];
  rollout?: RolloutOutlook;
  problems: Problem[];
  warnings: Problem[];
}

/** What `berth plan -o json` prints. Unlike a preview, it leaves nothing out. */
export interface PlanReport {
  subscriptions: SubscriptionReport[];
  works: WorkReport[];
  /** Only if a NodeAssignmentGroup changes. */
  groups?: Preview["impact"]["groups"];
  /** Overrides that would wait for an approval. */
  waiting: string[];
  warnings: Problem[];
  blockers: Preview["blockers"];
}

export function subscriptionReport(
  { forecast, locator }: Rehearsal,
  { plan, clusters }: SubscriptionForecast,
  ridersOf: typeof ridingAlong,
  isWhole: boolean,
): SubscriptionReport {
  const explainer = new Explainer(forecast.settled, plan);
  return {
    ...named(plan.subscription),
    deletions: clusters.flatMap(({ name, objects }) =>
      objects
        .filter(({ action }) => action === "Delete")
        .map(({ feed }) => ({ cluster: name, ...feed })),
    ),
    clusters: clusters.flatMap((diff) =>
      diff.target
        ? clusterReport(forecast.settled, diff, explainer.summaryOf(diff.target.cluster), isWhole)
        : [],
    ),
    excluded: plan.excluded.map(exclusionView),
    unplaced: Object.fromEntries(plan.unplaced),
    ridingAlong: ridersOf(forecast.state, plan).map(({ spec }) => overrideKey(spec.override)),
    rollout: outlookOf(forecast.state, { plan, clusters }, Infinity),
    problems: plan.problems.map((problem) => locator.view(problem, plan)),
    warnings: warningsOf(forecast.settled, plan).map((warning) => locator.view(warning, plan)),
  };
}

/** A cluster that is held shows what it keeps. */
function clusterReport(
  state: HubState,
  { key, name, change, target, delivery }: ClusterDiff,
  message: string,
  isWhole: boolean,
): ClusterReport {
  const { namespace = "" } = parseKey(key);
  const objects = target?.objects ?? [...(delivery?.objects.values() ?? [])];
  const replicas = Object.fromEntries([...(target?.replicas ?? []), ...replicasIn(objects)]);
  const summary = { name, namespace, change, message, replicas };
  if (!isWhole) return summary;
  return {
    ...summary,
    objects: objects
      .filter(({ feed }) => !isChart(feed))
      .map(({ key: feed, object }) =>
        maskedFeed(state, namespace, object, delivery?.objects.get(feed)?.object),
      ),
    charts: objects.filter(({ feed }) => isChart(feed)).map(({ object }) => splitChart(object)),
  };
}
