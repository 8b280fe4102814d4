import { conditionOf } from "./conditions";
import type { Taint } from "./kinds/fields";
import { ANNOTATION, TAINT } from "./labels";
import type { KubeObject } from "./object";
import type { ManagedCluster } from "./resources";

export const MAINTENANCES = ["cordoned", "draining"] as const;
export type Maintenance = (typeof MAINTENANCES)[number];

/** The types of the conditions that the hub keeps on a ManagedCluster. */
export const CONDITION = { failedOver: "FailedOver", draining: "Draining" } as const;

export const UNREACHABLE: Taint = { key: TAINT.unreachable, effect: "NoExecute" };

export function maintenanceOf({ metadata }: Pick<KubeObject, "metadata">): Maintenance | undefined {
  return MAINTENANCES.find((each) => each === metadata.annotations?.[ANNOTATION.maintenance]);
}

/** The taints that follow from a cordon or a drain. They are in no spec, so no file undoes them. */
export function maintenanceTaints(cluster: ManagedCluster): Taint[] {
  const maintenance = maintenanceOf(cluster);
  if (!maintenance) return [];
  const cordon: Taint = { key: TAINT.cordoned, effect: "NoSchedule" };
  if (maintenance === "cordoned") return [cordon];
  const began = conditionOf(cluster.status, CONDITION.draining);
  const timeAdded = began?.lastTransitionTime;
  return [{ key: TAINT.draining, effect: "NoExecute", timeAdded }, cordon];
}

export function isUnreachable({ key, effect }: Pick<Taint, "key" | "effect">): boolean {
  return key === TAINT.unreachable && effect === "NoExecute";
}

/** Unlike other NoExecute taints, Berth's own two move divided replicas, and remove no app. */
export function evacuates(taint: Taint): boolean {
  return isUnreachable(taint) || (taint.key === TAINT.draining && taint.effect === "NoExecute");
}
