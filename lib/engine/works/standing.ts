import { oncePerObject } from "@/lib/model/collections";
import { conditionOf } from "@/lib/model/conditions";
import { describe, type Feed, feedOf, isKubeObject, objectIdentity } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { WORK_FINALIZER } from "@/lib/model/labels";
import type { AnyObject } from "@/lib/model/object";
import { isPaused } from "@/lib/model/pause";
import type { ManagedCluster, ManifestCondition, ManifestWork } from "@/lib/model/resources";
import { checkWork } from "@/lib/model/work-check";
import { AWAITING_REPORT, failed, progressing, type State, worst } from "../delivery/health";
import { clusterOf } from "../placement/cluster";
import type { Problem } from "../problem";
import { manifestStatusesOf } from "./status";

/** How one manifest stands on the work's cluster. */
export interface ManifestStanding extends State {
  feed: Feed;
  object: AnyObject;
  /** The last report, which may be about an earlier generation. */
  status?: ManifestCondition;
}

/** A work's spec, set against what has been reported. */
export interface WorkStanding extends State {
  /** Why it is not ready, as one word for grouping. */
  reason: string;
  cluster?: ManagedCluster;
  paused?: "ManifestWork" | "cluster";
  /** The status is about the present spec. */
  current: boolean;
  /** The cluster reports, so the status can be believed. */
  heard: boolean;
}

export function clusterFor(
  state: HubState,
  { metadata }: ManifestWork,
): ManagedCluster | undefined {
  return state.clusters.by("namespace", metadata.namespace ?? "")[0];
}

export function noCluster({ metadata: { namespace } }: ManifestWork): Problem {
  const message = `No cluster is in the hub namespace ${namespace}, so the work goes nowhere. Put it in its cluster's namespace.`;
  return { code: "NoCluster", message };
}

/** What is wrong with a work that no reader has checked, as one stored with kubectl. */
export const mistakesIn = oncePerObject((work: ManifestWork): Problem[] =>
  checkWork(work).map(({ message }) => ({ code: "InvalidWork", message })),
);

export function feedOfStatus({
  resourceMeta,
}: {
  resourceMeta: Omit<ManifestCondition["resourceMeta"], "ordinal">;
}): Feed {
  const { group, version = "", kind = "", name = "", namespace } = resourceMeta;
  const apiVersion = group ? `${group}/${version}` : version;
  return feedOf({ apiVersion, kind, metadata: { name, namespace } });
}

/** By object identity. Ordinals would mislead while the status is about an earlier spec. */
export const reportsOf = oncePerObject(
  (work: ManifestWork) =>
    new Map(manifestStatusesOf(work).map((each) => [objectIdentity(feedOfStatus(each)), each])),
);

export function workStanding(state: HubState, work: ManifestWork): WorkStanding {
  const cluster = clusterFor(state, work);
  const { generation, deletionTimestamp } = work.metadata;
  const facts = {
    cluster,
    paused: isPaused(work) ? "ManifestWork" : isPaused(cluster) ? "cluster" : undefined,
    current: conditionOf(work.status, "Applied")?.observedGeneration === generation,
    heard: cluster !== undefined && clusterOf(cluster).health === "Ready",
  } as const;
  const judged = (reason: string, verdict: State): WorkStanding => ({
    ...facts,
    ...verdict,
    reason,
  });

  const [mistake] = deletionTimestamp ? [] : mistakesIn(work);
  if (!cluster) return judged("NoCluster", failed(noCluster(work).message));
  if (mistake) return judged("InvalidWork", failed(mistake.message));
  if (!facts.heard) return judged("ClusterUnknown", silence(cluster));
  if (deletionTimestamp) return judged("Deleting", whileDeleting(work, facts));
  const verdict = facts.current ? reported(work) : waiting(facts);
  const calm = facts.paused ? "Paused" : "Progressing";
  return judged(verdict.health === "Failed" ? "DeliveryFailed" : calm, verdict);
}

function silence(cluster: ManagedCluster): State {
  const { name, message } = clusterOf(cluster);
  return { health: "Unknown", message: `${name} is not reporting. ${message}` };
}

function waiting({ paused }: Pick<WorkStanding, "paused">): State {
  return paused ? progressing(`The ${paused} is paused, so the change waits.`) : AWAITING_REPORT;
}

const reported = oncePerObject((work: ManifestWork): State => {
  const manifests = [...reportsOf(work).values()].map((status) => {
    const { health, message } = stateOf(status);
    return { health, message: `${describe(feedOfStatus(status))}: ${message}` };
  });
  // The work's own conditions also cover the objects that it is removing.
  const [busy, degraded, pruning] = ["Progressing", "Degraded", "Pruning"].map((type) =>
    conditionOf(work.status, type),
  );
  return worst([
    ...manifests,
    ...(pruning?.reason === "InTransit" ? [progressing(pruning.message)] : []),
    ...(busy?.status === "True" ? [progressing(busy.message)] : []),
    ...(degraded?.status === "True" && degraded.reason === "Failed"
      ? [failed(degraded.message)]
      : []),
  ]);
});

/** Another system's agent reports no health, and Available says only that the object exists. */
function stateOf(status: ManifestCondition): State {
  const applied = conditionOf(status, "Applied");
  if (status.health) return { health: status.health, message: status.message ?? "" };
  if (applied?.status === "False") return failed(applied.message);
  return { health: "Unknown", message: "Its health has not been reported." };
}

function whileDeleting(work: ManifestWork, { paused }: Pick<WorkStanding, "paused">): State {
  const { finalizers = [] } = work.metadata;
  if (!finalizers.includes(WORK_FINALIZER))
    return progressing(`Its deletion waits for the finalizer ${finalizers.join(", ")}.`);
  if (paused) return progressing(`The ${paused} is paused, so the deletion waits.`);
  const said = conditionOf(work.status, "Deleting")?.message;
  return progressing(said || "Its deletion waits for the cluster to remove its objects.");
}

export function manifestStandings(work: ManifestWork, standing: WorkStanding): ManifestStanding[] {
  const { cluster, heard, current } = standing;
  return work.spec.workload.manifests.filter(isKubeObject).map((object) => {
    const feed = feedOf(object);
    // Only the member knows that a custom kind is cluster-scoped, and reports it without a namespace.
    const status =
      reportsOf(work).get(objectIdentity(feed)) ??
      reportsOf(work).get(objectIdentity({ ...feed, namespace: undefined }));
    const unheard: State = cluster ? silence(cluster) : { health: "Unknown", message: "" };
    const pending = work.metadata.deletionTimestamp
      ? progressing("The work is being deleted.")
      : waiting(standing);
    const known = current && status ? stateOf(status) : pending;
    return { ...(heard ? known : unheard), feed, object, status };
  });
}
