import { oncePerObject } from "@/lib/model/collections";
import { conditionOf } from "@/lib/model/conditions";
import type { HubState } from "@/lib/model/hub-state";
import type { Health, Taint } from "@/lib/model/kinds/fields";
import { LABEL, TAINT } from "@/lib/model/labels";
import { maintenanceOf, maintenanceTaints } from "@/lib/model/maintenance";
import { validLabels } from "@/lib/model/names";
import { compareText, keyOf } from "@/lib/model/object";
import { isPaused } from "@/lib/model/pause";
import type { ManagedCluster } from "@/lib/model/resources";
import { isVacating } from "../membership";

/** A ManagedCluster as placement sees it. */
export interface Cluster {
  /** `namespace/name`, as in `bindingClusters`. */
  key: string;
  namespace: string;
  name: string;
  id: string;
  labels: Record<string, string>;
  /** Those of its spec, and those that follow from maintenance and from not being ready. */
  taints: Taint[];
  health: Health;
  /** Why it is not ready. */
  message: string;
  deleting: boolean;
  /** It is leaving the fleet, and its workloads are to go first. */
  vacating?: boolean;
  paused: boolean;
  /** Summed over its nodes. It stands in for an inventory that is missing. */
  allocatable?: Record<string, unknown>;
}

const NO_TAINTS: Taint[] = [];
const HEALTH_OF = { True: "Ready", False: "Failed", Unknown: "Unknown" } as const;

export const clusterOf = oncePerObject((stored: ManagedCluster): Cluster => {
  const { metadata, spec, status } = stored;
  const ready = conditionOf(status, "Ready");
  const health = HEALTH_OF[ready?.status ?? "Unknown"];
  let taints = spec.taints ?? NO_TAINTS;
  if (maintenanceOf(stored)) taints = [...taints, ...maintenanceTaints(stored)];
  if (health !== "Ready" && !taints.some((taint) => taint.key === TAINT.unschedulable)) {
    taints = [...taints, { key: TAINT.unschedulable, effect: "NoSchedule" }];
  }
  return {
    key: keyOf(metadata),
    namespace: metadata.namespace ?? "",
    name: metadata.name,
    id: spec.clusterId,
    labels: labelsOf({ metadata, spec }),
    taints,
    health,
    message: health === "Ready" ? "" : ready?.message || "It has not reported yet.",
    deleting: metadata.deletionTimestamp !== undefined,
    paused: isPaused({ metadata }),
    vacating: isVacating(stored),
    allocatable: status?.allocatable,
  };
});

export function byClusterName(
  a: Pick<Cluster, "name" | "key">,
  b: Pick<Cluster, "name" | "key">,
): number {
  return compareText(a.name, b.name) || compareText(a.key, b.key);
}

/** Selectors rely on the two identity labels, so a cluster that lacks them is given them. */
export function labelsOf({
  metadata,
  spec,
}: Pick<ManagedCluster, "metadata" | "spec">): Record<string, string> {
  const identity = validLabels({
    [LABEL.clusterId]: spec.clusterId,
    [LABEL.clusterName]: metadata.name,
  });
  // Unlike a spread, this gives clusters with the same keys one shape, which V8 reads much faster.
  return Object.fromEntries([
    ...Object.entries(identity),
    ...Object.entries(metadata.labels ?? {}),
  ]);
}

function inNameOrder(stored: ManagedCluster[]): Cluster[] {
  return stored.map(clusterOf).sort(byClusterName);
}

/** All clusters, by name. */
export function fleetOf({ clusters }: HubState): readonly Cluster[] {
  return clusters.derived(inNameOrder);
}
