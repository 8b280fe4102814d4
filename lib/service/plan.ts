import type { Change, Preview } from "@/lib/contract/changes";
import { ridingAlong } from "@/lib/engine/intent/forecast";
import { writesToApply } from "@/lib/engine/intent/writes";
import { draftOf, type HubState } from "@/lib/model/hub-state";
import { HUB_KEY_SECRET, RESERVED_NAMESPACE } from "@/lib/model/labels";
import { overrideKey } from "@/lib/model/names";
import type { KubeObject } from "@/lib/model/object";
import { type ManagedCluster, managedClusters } from "@/lib/model/resources";
import type { InputObject } from "@/lib/model/source";
import type { Context } from "./context";
import { type PlanReport, subscriptionReport } from "./plan-report";
import { readChange, type Rehearsal, rehearse } from "./preview";
import { workReport } from "./work-impact";

interface Planned {
  /** Worked out when it is read, since it has a line for each app on each cluster. */
  readonly report: PlanReport;
  /** The same without objects and charts. */
  readonly summary: PlanReport;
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
  const reportOf = (isWhole: boolean): PlanReport => ({
    subscriptions: forecast.subscriptions.map((each) =>
      subscriptionReport(rehearsal, each, ridersOf, isWhole),
    ),
    works: forecast.works
      .map((each) => workReport(forecast.settled, each))
      .map((work) => (isWhole ? work : { ...work, objects: undefined })),
    groups: preview.impact.groups,
    waiting: preview.waiting.items.map(({ override }) => overrideKey(override)),
    warnings: preview.warnings,
    blockers: preview.blockers,
  });
  return {
    preview,
    get report(): PlanReport {
      return reportOf(true);
    },
    get summary(): PlanReport {
      return reportOf(false);
    },
  };
}

export function hasProblems({ blockers, impact }: Preview): boolean {
  return blockers.length + impact.problems > 0;
}
