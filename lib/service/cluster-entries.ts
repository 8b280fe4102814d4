import type { ClusterRow } from "@/lib/contract/clusters";
import { conditionOf } from "@/lib/model/conditions";
import { CONDITION, maintenanceOf } from "@/lib/model/maintenance";
import type { ManagedCluster } from "@/lib/model/resources";
import { named } from "./lookups";
import type { Entry } from "./triage";

export function failoverOf({ status }: ManagedCluster): ClusterRow["failover"] {
  const condition = conditionOf(status, CONDITION.failedOver);
  if (!condition) return undefined;
  return {
    begun: condition.status === "True",
    reason: condition.reason,
    message: condition.message,
  };
}

const FAILOVER_CAUSES = new Map<string, Pick<Entry, "state" | "cause">>([
  ["ManySilent", { state: "Failed", cause: "Failover is held: many clusters are silent" }],
  ["HubWasAway", { state: "Unknown", cause: "Failover waits: the hub was down" }],
  ["Waiting", { state: "Unknown", cause: "A failover is pending" }],
  ["Unreachable", { state: "Unknown", cause: "A cluster has been failed over" }],
  ["Returning", { state: "Progressing", cause: "A cluster is back from a failover" }],
]);

/** For the overview. Like a pause, a cordon is easily forgotten. */
export function maintenanceEntries(cluster: ManagedCluster): Entry[] {
  const subject = { type: "cluster", ...named(cluster) } as const;
  const entries: Entry[] = [];
  const { reason = "", message = "" } = failoverOf(cluster) ?? {};
  const failover = FAILOVER_CAUSES.get(reason);
  if (failover) entries.push({ ...failover, subject, message });
  const maintenance = maintenanceOf(cluster);
  if (maintenance) {
    const how = maintenance === "draining" ? ", and gives up its divided replicas" : "";
    const message = `It takes nothing new${how}.`;
    entries.push({ state: "Paused", cause: "A cluster is under maintenance", subject, message });
  }
  return entries;
}
