import type { Change, Preview } from "@/lib/contract/changes";
import type { Problem } from "@/lib/contract/common";
import type { RolloutOutlook } from "@/lib/contract/rollouts";
import type { ClusterDiff } from "@/lib/engine/diff/changes";
import { warningsOf } from "@/lib/engine/intent/findings";
import { Explainer } from "@/lib/engine/placement/explain";
import { ridingAlong, type SubscriptionForecast } from "@/lib/engine/intent/forecast";
import { writesToApply } from "@/lib/engine/intent/writes";
import { isChart, splitChart } from "@/lib/model/chart";
import type { Feed } from "@/lib/model/feed";
import { draftOf, type HubState } from "@/lib/model/hub-state";
import { HUB_KEY_SECRET, RESERVED_NAMESPACE } from "@/lib/model/labels";
import { overrideKey } from "@/lib/model/names";
import { type AnyObject, type KubeObject, parseKey } from "@/lib/model/object";
import { type ManagedCluster, managedClusters } from "@/lib/model/resources";
import type { InputObject } from "@/lib/model/source";
import { replicasIn } from "@/lib/model/workload";
import type { Context } from "./context";
import { readChange, type Rehearsal, rehearse } from "./preview";
import { outlookOf } from "./rollout-views";
import { maskedFeed } from "./shown";
import { exclusionView, named } from "./standings";
import { type WorkReport, workReport } from "./work-impact";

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

interface Planned {
  /** Worked out when it is read, since it has a line for each app on each cluster. */
  readonly report: PlanReport;
  preview: Preview;
}

export async function planOnline(context: Context, change: Change): Promise<Planned> {
  // Loaded here, since an offline plan has no use for the HTTP client.
  const { rehearseOnFleet } = await import("./changes");
  return planned(await rehearseOnFleet(context, change));
}

/** The files' ManagedClusters are the fleet, and nothing has been delivered to it. */
export function planOffline(change: Change): Planned {
  const inputs = readChange(change);
  const isCluster = ({ object }: InputObject): boolean =>
    object.apiVersion === managedClusters.apiVersion && object.kind === managedClusters.kind;
  const hub = offlineHub(
    inputs.filter(isCluster).map(({ object }) => object as KubeObject as ManagedCluster),
  );
  const writes = writesToApply(
    hub,
    inputs.filter((input) => !isCluster(input)),
  );
  const rehearsal = rehearse(hub, writes);
  // Every override counts as released here, so none rides along.
  for (const each of rehearsal.preview.impact.subscriptions.items)
    each.ridingAlong = { items: [], total: 0 };
  return planned(rehearsal, () => []);
}

const READY = {
  type: "Ready",
  status: "True",
  reason: "Offline",
  message: "",
  lastTransitionTime: "",
} as const;

function offlineHub(clusters: ManagedCluster[]): HubState {
  const hub = draftOf();
  // Sealed Secrets stay in memory here, so any key will do.
  hub.secrets.put({
    apiVersion: "v1",
    kind: "Secret",
    metadata: { namespace: RESERVED_NAMESPACE, name: HUB_KEY_SECRET },
    data: { key: "offline" },
  });
  for (const cluster of clusters) {
    const conditions = cluster.status?.conditions?.length ? cluster.status.conditions : [READY];
    hub.clusters.put({ ...cluster, status: { ...cluster.status, conditions } });
  }
  return hub;
}

function planned(rehearsal: Rehearsal, ridersOf = ridingAlong): Planned {
  const { forecast, preview } = rehearsal;
  return {
    preview,
    get report(): PlanReport {
      return {
        subscriptions: forecast.subscriptions.map((each) =>
          subscriptionReport(rehearsal, each, ridersOf),
        ),
        works: forecast.works.map((each) => workReport(forecast.settled, each)),
        groups: preview.impact.groups,
        waiting: preview.waiting.items.map(({ override }) => overrideKey(override)),
        warnings: preview.warnings,
        blockers: preview.blockers,
      };
    },
  };
}

function subscriptionReport(
  { forecast, locator }: Rehearsal,
  { plan, clusters }: SubscriptionForecast,
  ridersOf: typeof ridingAlong,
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
        ? clusterReport(forecast.settled, diff, explainer.summaryOf(diff.target.cluster))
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
): ClusterReport {
  const { namespace = "" } = parseKey(key);
  const objects = target?.objects ?? [...(delivery?.objects.values() ?? [])];
  return {
    name,
    namespace,
    change,
    message,
    replicas: Object.fromEntries([...(target?.replicas ?? []), ...replicasIn(objects)]),
    objects: objects
      .filter(({ feed }) => !isChart(feed))
      .map(({ key: feed, object }) =>
        maskedFeed(state, namespace, object, delivery?.objects.get(feed)?.object),
      ),
    charts: objects.filter(({ feed }) => isChart(feed)).map(({ object }) => splitChart(object)),
  };
}

export function summarize(report: PlanReport): PlanReport {
  const subscriptions = report.subscriptions.map((subscription) => ({
    ...subscription,
    clusters: subscription.clusters.map(({ objects, charts, ...summary }) => summary),
  }));
  return {
    ...report,
    subscriptions,
    works: report.works.map(({ objects, ...summary }) => summary),
  };
}

export function hasProblems({ blockers, impact }: Preview): boolean {
  return blockers.length + impact.problems > 0;
}
